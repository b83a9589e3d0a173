// Rows of a pitched allocation are `pitch` bytes apart, which is more than the width asked for.
// texcheck: finds pitch-padding
#include <texcheck/case.hpp>

constexpr int width = 6, height = 2;
constexpr size_t row_bytes = width * sizeof(float4);  // 96

__global__ void read_red(const float4* image, [[maybe_unused]] size_t pitch, float* out) {
  const int x = threadIdx.x, y = threadIdx.y;
#ifdef FIXED
  const auto* row =
      reinterpret_cast<const float4*>(reinterpret_cast<const char*>(image) + y * pitch);
#else
  const float4* row = image + y * width;
#endif
  out[y * width + x] = row[x].x;
}

int main() {
  const std::vector<float> reds = texcheck::numbered(width, height);
  std::vector<float4> pixels(reds.size());
  for (size_t i = 0; i < reds.size(); ++i) pixels[i] = make_float4(reds[i], 0, 0, 1);

  float4* image = nullptr;
  size_t pitch = 0;
  CUDA_CHECK(cudaMallocPitch(&image, &pitch, row_bytes, height));
  // The pitch itself depends on the device, so it is not printed.
  std::printf("a row is %zu bytes, and the pitch is %s\n", row_bytes,
              pitch > row_bytes ? "larger" : "the same");
  CUDA_CHECK(cudaMemset(image, 0, pitch * height));  // padding reads as 0
  CUDA_CHECK(cudaMemcpy2D(image, pitch, pixels.data(), row_bytes, row_bytes, height,
                          cudaMemcpyHostToDevice));

  const texcheck::output out(reds.size());
  read_red<<<1, dim3(width, height)>>>(image, pitch, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("red channel", out.download(), reds, width);

  CUDA_CHECK(cudaFree(image));
  return texcheck::finish();
}
