#include <catch2/catch_test_macros.hpp>
#include <texcheck/matchers.hpp>

constexpr int side = 64;

// The kernel and the test share this. fmaf rounds alike on both sides, which a * b + c may not.
__host__ __device__ inline float2 source_of(int pixel) {
  const float x = static_cast<float>(pixel % side), y = static_cast<float>(pixel / side);
  return {fmaf(0.8f, x, fmaf(-0.6f, y, 25.5f)), fmaf(0.6f, x, fmaf(0.8f, y, -12.5f))};
}

__global__ void rotate(cudaTextureObject_t image, float* out) {
  const int pixel = blockIdx.x * side + threadIdx.x;
  const float2 at = source_of(pixel);
  out[pixel] = tex2D<float>(image, at.x, at.y);
}

TEST_CASE("rotate samples the image where it should") {
  if (cudaSetDevice(0) != cudaSuccess) SKIP("no GPU");
  std::vector<float> texels(side * side), got(side * side);
  for (int i = 0; i < side * side; ++i) texels[i] = std::sin(static_cast<float>(i));

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaExtent extent = make_cudaExtent(side, side, 0);
  const size_t row_bytes = side * sizeof(float);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  cudaArray_t& array = resource.res.array.array;
  REQUIRE(cudaMalloc3DArray(&array, &format, extent) == cudaSuccess);
  REQUIRE(cudaMemcpy2DToArray(array, 0, 0, texels.data(), row_bytes, row_bytes, side,
                              cudaMemcpyHostToDevice) == cudaSuccess);
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t image = 0;
  REQUIRE(cudaCreateTextureObject(&image, &resource, &sampling, nullptr) == cudaSuccess);

  float* out = nullptr;
  REQUIRE(cudaMalloc(&out, side * row_bytes) == cudaSuccess);
  rotate<<<side, side>>>(image, out);
  REQUIRE(cudaMemcpy(got.data(), out, side * row_bytes, cudaMemcpyDeviceToHost) == cudaSuccess);
  cudaDestroyTextureObject(image);
  cudaFreeArray(array);
  cudaFree(out);

  // The model takes the same texels, format, extent and descriptor.
  const texcheck::sampler model(texcheck::image::array(texels.data(), format, extent), sampling);
  const auto request_for = [](size_t pixel) {
    const float2 at = source_of(static_cast<int>(pixel));
    return texcheck::request::tex2D(at.x, at.y);
  };
  CHECK_THAT(texcheck::results(got), texcheck::fetched_from(model, got.size(), request_for));
}
