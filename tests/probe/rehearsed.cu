// Kernels in a module that the probe may not replace. Usage: rehearsed JOB [broken]. It prints its
// results.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <texcheck/case.hpp>

#include "doubtful.cuh"

namespace {

constexpr int side = 16, count = side * side, spare_bytes = 60000;

__constant__ float shift;
__device__ int rounds, taken;

__device__ int own() { return static_cast<int>(threadIdx.y * side + threadIdx.x); }

__device__ float fetched(cudaTextureObject_t from, float by) {
  return tex2D<float>(from, threadIdx.x + by, threadIdx.y + by);
}

/// Each of its effects would show if it happened twice.
__global__ void accumulate(cudaTextureObject_t from, float* to, float scale, int steps) {
  extern __shared__ float spare[];
  float value = fetched(from, shift);
  WALK_DOWN(value, scale, steps)
  spare[spare_bytes / sizeof(float) - 1 - own()] = value;
  __syncthreads();
  to[own()] += spare[spare_bytes / sizeof(float) - count + own()];
  atomicAdd(&rounds, 1);
  if (own() == 0) std::printf("once\n");
}

__device__ void append(int* length, float* to, float value) {
  to[atomicAdd(length, 1) % 2] = value;
}

__global__ void by_argument(cudaTextureObject_t from, float* to, float by) {
  append(reinterpret_cast<int*>(to + 2), to, fminf(fetched(from, by), 0));
}

__global__ void by_variable(float* to) { append(&taken, to, 1); }

__global__ void misaligned(float* to) { *reinterpret_cast<float2*>(to + 1) = {1, 2}; }

__global__ void asserts(float* to) {
  assert(to == nullptr);
  to[1 << 30] = 1;
}

void put_in_a_graph(float* to) {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  void* arguments[] = {static_cast<void*>(&to)};  // NOLINT(misc-const-correctness)
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(misaligned), 1, 1, 0, arguments};
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  CUDA_CHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view job = argv[1];
  const float by = argc > 2 ? 0 : 0.5f;
  std::vector<float> host(count);
  for (int i = 0; float& one : host) one = 1.0f / static_cast<float>(++i);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  cudaArray_t& array = resource.res.array.array;
  const cudaTextureDesc sampling{{cudaAddressModeClamp, cudaAddressModeClamp},
                                 cudaFilterModeLinear};
  cudaTextureObject_t texture = 0;
  float* result = nullptr;
  constexpr std::size_t row = side * sizeof(float);
  CUDA_CHECK(cudaMallocArray(&array, &format, side, side));
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, host.data(), row, row, side, cudaMemcpyDefault));
  CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  CUDA_CHECK(cudaMalloc(&result, row * side));
  CUDA_CHECK(cudaMemset(result, 0, row * side));
  CUDA_CHECK(cudaMemcpyToSymbol(shift, &by, sizeof by));
  if (job != "refused") {
    CUDA_CHECK(
        cudaFuncSetAttribute(accumulate, cudaFuncAttributeMaxDynamicSharedMemorySize, spare_bytes));
  }

  const dim3 block(side, side);
  if (job == "effects" || job == "refused")
    accumulate<<<1, block, spare_bytes>>>(texture, result, 0.7f, 5);
  if (job == "stands-in") by_argument<<<1, block>>>(texture, result, by);
  if (job == "steered") by_variable<<<1, block>>>(result);
  if (job == "faults") misaligned<<<1, 1>>>(result);
  if (job == "asserts") asserts<<<1, 1>>>(result);
  if (job == "node") put_in_a_graph(result);
  const cudaError_t launched = cudaGetLastError(), ended = cudaDeviceSynchronize();
  std::printf("%s %s\n", cudaGetErrorName(launched), cudaGetErrorName(ended));
  if (ended != cudaSuccess) return 0;

  int times = 0;
  CUDA_CHECK(cudaMemcpyFromSymbol(&times, rounds, sizeof times));
  CUDA_CHECK(cudaMemcpy(host.data(), result, row * side, cudaMemcpyDefault));
  std::printf("%d %zx\n", times,
              std::hash<std::string_view>()({reinterpret_cast<char*>(host.data()), row * side}));
  CUDA_CHECK(cudaDestroyTextureObject(texture));
  CUDA_CHECK(cudaFreeArray(array));
  CUDA_CHECK(cudaFree(result));
}
