// cudaMemcpy2D follows no pointers: it wants one block with evenly spaced rows, not a float4**.
// texcheck: finds nothing
#include <texcheck/case.hpp>

constexpr int width = 4, height = 3;
constexpr size_t row_bytes = width * sizeof(float4);

__global__ void draw(float4* image, size_t pitch) {
  const int x = threadIdx.x, y = threadIdx.y;
  auto* row = reinterpret_cast<float4*>(reinterpret_cast<char*>(image) + y * pitch);
  row[x] = make_float4(10 * y + x, 0, 0, 1);
}

int main() {
  float4* image = nullptr;
  size_t pitch = 0;
  CUDA_CHECK(cudaMallocPitch(&image, &pitch, row_bytes, height));
  draw<<<1, dim3(width, height)>>>(image, pitch);
  CUDA_CHECK(cudaDeviceSynchronize());

  // One allocation for each row. Each has slack behind its `width` pixels, so that an overrun can
  // be counted here and does not corrupt the heap.
  std::vector<float4> storage[height];
  float4* rows[height];
  for (int y = 0; y < height; ++y) {
    storage[y].assign(width * height, make_float4(-1, -1, -1, -1));
    rows[y] = storage[y].data();
  }

#ifdef FIXED
  for (int y = 0; y < height; ++y) {
    const char* device_row = reinterpret_cast<const char*>(image) + y * pitch;
    CUDA_CHECK(cudaMemcpy(rows[y], device_row, row_bytes, cudaMemcpyDeviceToHost));
  }
#else
  CUDA_CHECK(
      cudaMemcpy2D(rows[0], row_bytes, image, pitch, row_bytes, height, cudaMemcpyDeviceToHost));
#endif

  std::vector<float> reds;
  for (const float4* row : rows) {
    for (int x = 0; x < width; ++x) reds.push_back(row[x].x);
  }
  texcheck::expect("rows[y][x].x", reds, texcheck::numbered(width, height), width);
  size_t overrun = 0;
  for (int x = width; x < width * height; ++x) overrun += rows[0][x].x != -1 ? 1 : 0;
  texcheck::expect("pixels written past the end of row 0", overrun, 0);

  CUDA_CHECK(cudaFree(image));
  return texcheck::finish();
}
