// A texture object that was never created is just the integer 0. Nothing reports "not bound".
// texcheck: finds invalid-handle
#include <texcheck/case.hpp>

constexpr int width = 8;

__global__ void read_ramp(cudaTextureObject_t ramp, float* out) {
  out[threadIdx.x] = tex1Dfetch<float>(ramp, threadIdx.x);
}

int main() {
  const std::vector<float> texels = {1, 2, 3, 4, 5, 6, 7, 8};
  const size_t bytes = width * sizeof(float);
  float* buffer = nullptr;
  CUDA_CHECK(cudaMalloc(&buffer, bytes));
  CUDA_CHECK(cudaMemcpy(buffer, texels.data(), bytes, cudaMemcpyHostToDevice));

  // Descriptors are plain structs: filling them in tells CUDA nothing yet.
  [[maybe_unused]] cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = buffer;
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  resource.res.linear.sizeInBytes = bytes;
  [[maybe_unused]] cudaTextureDesc sampling{};
  sampling.readMode = cudaReadModeElementType;

  cudaTextureObject_t ramp = 0;  // NOLINT(misc-const-correctness): the mistake
#ifdef FIXED
  CUDA_CHECK(cudaCreateTextureObject(&ramp, &resource, &sampling, nullptr));
#else
  texcheck::undefined("a fetch through a handle that was never created");
#endif

  const texcheck::output out(width);
  read_ramp<<<1, width>>>(ramp, out.data());
  texcheck::show("launch", cudaGetLastError());
  texcheck::show("kernel", cudaDeviceSynchronize());
  texcheck::expect("ramp", out.download(), texels);

  texcheck::show("cudaDestroyTextureObject", cudaDestroyTextureObject(ramp));
  CUDA_CHECK(cudaFree(buffer));
  return texcheck::finish();
}
