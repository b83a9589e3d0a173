// The source file that creates the texture.
#include <texcheck/case.hpp>

#include "ramp.cuh"

cudaTextureObject_t load_ramp(float* buffer, size_t count) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = buffer;
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  resource.res.linear.sizeInBytes = count * sizeof(float);
  const cudaTextureDesc sampling{};
  cudaTextureObject_t ramp = 0;
  CUDA_CHECK(cudaCreateTextureObject(&ramp, &resource, &sampling, nullptr));
  CUDA_CHECK(cudaMemcpyToSymbol(header_ramp, &ramp, sizeof ramp));
  return ramp;
}
