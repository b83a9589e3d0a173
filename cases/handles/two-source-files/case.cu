// A `static` handle in a header is one variable for each source file. loader.cu sets only its own.
// texcheck: finds invalid-handle
#include <texcheck/case.hpp>

#include "ramp.cuh"

// The suite compiles loader.cu apart and links it. So that this file also builds alone, a namespace
// can stand in for that: it too gives loader.cu a copy of the header's variable.
#ifndef TEXCHECK_LINKED
namespace loader_cu {
#include "loader.cu"  // NOLINT(bugprone-suspicious-include)
}
cudaTextureObject_t load_ramp(float* buffer, size_t count) {
  return loader_cu::load_ramp(buffer, count);
}
#endif

constexpr int width = 8;

__global__ void read_ramp([[maybe_unused]] cudaTextureObject_t ramp, float* out) {
#ifdef FIXED
  out[threadIdx.x] = tex1Dfetch<float>(ramp, threadIdx.x);
#else
  out[threadIdx.x] = tex1Dfetch<float>(header_ramp, threadIdx.x);
#endif
}

int main() {
  const std::vector<float> texels = {1, 2, 3, 4, 5, 6, 7, 8};
  float* buffer = nullptr;
  CUDA_CHECK(cudaMalloc(&buffer, width * sizeof(float)));
  CUDA_CHECK(cudaMemcpy(buffer, texels.data(), width * sizeof(float), cudaMemcpyHostToDevice));
  const cudaTextureObject_t ramp = load_ramp(buffer, width);

  cudaTextureObject_t seen_here = 0;
  CUDA_CHECK(cudaMemcpyFromSymbol(&seen_here, header_ramp, sizeof seen_here));
  std::printf("header_ramp in case.cu is %s\n", seen_here == ramp ? "set" : "not set");

#ifndef FIXED
  texcheck::undefined("a fetch through a handle that was never set");
#endif
  const texcheck::output out(width);
  read_ramp<<<1, width>>>(ramp, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("ramp", out.download(), texels);

  CUDA_CHECK(cudaDestroyTextureObject(ramp));
  CUDA_CHECK(cudaFree(buffer));
  return texcheck::finish();
}
