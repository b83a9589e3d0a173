// For tests that are CUDA programs. They run in the simulator, and all but those tagged [simulator]
// should pass on a GPU too.
#pragma once

#include <cuda_runtime.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#define OK(call) REQUIRE((call) == cudaSuccess)

namespace texcheck::test {

inline constexpr std::uint32_t poison_word = 0xcdcdcdcd;

template <class To, class From>
__host__ __device__ To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

template <class T>
class device_vector {
 public:
  explicit device_vector(const std::vector<T>& values) : count_(values.size()) {
    OK(cudaMalloc(&data_, count_ * sizeof(T)));
    OK(cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  explicit device_vector(std::size_t count) : device_vector(std::vector<T>(count)) {}
  device_vector(const device_vector&) = delete;
  device_vector& operator=(const device_vector&) = delete;
  ~device_vector() { cudaFree(data_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::vector<T> values() const {
    std::vector<T> copy(count_);
    OK(cudaGetLastError());
    OK(cudaMemcpy(copy.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
  }

 private:
  std::size_t count_;
  T* data_ = nullptr;
};

template <class Function>
__global__ void each_thread(Function function) {
  function(static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x));
}

/// Launches `function(i)` for each thread.
template <class Function>
void launch(int blocks, int threads, Function function, cudaStream_t stream = nullptr) {
  each_thread<<<blocks, threads, 0, stream>>>(function);
}

template <class Out, class Function>
__global__ void each_result(Out* out, Function function) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = function(i);
}

/// What `function(i)` returns in each thread.
template <class Out, class Function>
std::vector<Out> results_of(int blocks, int threads, Function function) {
  const device_vector<Out> out(blocks * threads);
  each_result<<<blocks, threads>>>(out.data(), function);
  return out.values();
}

template <class Out, class Function>
std::vector<Out> on_host(int count, const Function& function) {
  std::vector<Out> out(count);
  for (int i = 0; i < count; ++i) out[i] = static_cast<Out>(function(i));
  return out;
}

inline cudaTextureObject_t texture_over(void* memory, std::size_t bytes) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, cudaCreateChannelDesc<int>(), bytes};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

}  // namespace texcheck::test
