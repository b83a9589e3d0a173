// Each side of a 2D copy has its own pitch. That of a packed host buffer is its row size.
// texcheck: finds host-pitch
#include <texcheck/case.hpp>

#include <algorithm>

constexpr int width = 4, height = 3;
constexpr size_t row_bytes = width * sizeof(float);

__global__ void draw(float* image, size_t pitch) {
  const int x = threadIdx.x, y = threadIdx.y;
  reinterpret_cast<float*>(reinterpret_cast<char*>(image) + y * pitch)[x] = 10 * y + x;
}

int main() {
  float* image = nullptr;
  size_t device_pitch = 0;
  CUDA_CHECK(cudaMallocPitch(&image, &device_pitch, row_bytes, height));
  draw<<<1, dim3(width, height)>>>(image, device_pitch);
  CUDA_CHECK(cudaDeviceSynchronize());

  // The packed image is the first width * height floats. The rest stands for whatever follows it on
  // the heap, so that an overrun can be counted here and does no harm.
  std::vector<float> heap(device_pitch * height / sizeof(float), -1);
  const auto image_end = heap.begin() + width * height;

#ifdef FIXED
  const size_t host_pitch = row_bytes;
#else
  const size_t host_pitch = device_pitch;
#endif
  CUDA_CHECK(cudaMemcpy2D(heap.data(), host_pitch, image, device_pitch, row_bytes, height,
                          cudaMemcpyDeviceToHost));

  texcheck::expect("host image", {heap.begin(), image_end}, texcheck::numbered(width, height),
                   width);
  texcheck::expect("floats written past its end",
                   std::count_if(image_end, heap.end(), [](float value) { return value != -1; }),
                   0);

  CUDA_CHECK(cudaFree(image));
  return texcheck::finish();
}
