// Control flow, calls, and what threads do together.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <numeric>

#include "support.cuh"

using namespace texcheck::test;

namespace {

constexpr unsigned every_lane = ~0U;

struct triple {
  char tag;
  double weight;
  int parts[3];
};

// NOLINTNEXTLINE(misc-no-recursion)
__host__ __device__ __attribute__((noinline)) triple fold(triple value, int depth, int* outer) {
  if (depth == 0) return value;
  int own = depth;
  value.parts[depth % 3] += *outer;
  const triple left = fold(value, depth - 1, &own), right = fold(left, depth / 2, outer);
  *outer += own;
  return {static_cast<char>(left.tag + 1), right.weight / 2, {right.parts[1], left.parts[0], own}};
}

__host__ __device__ int folded(int i) {
  int outer = i;
  const triple result = fold({1, 4096, {i, 2, 3}}, i % 6, &outer);
  return result.tag + static_cast<int>(result.weight) + result.parts[0] + 3 * result.parts[1] +
         outer;
}

__host__ __device__ int wander(int i) {
  int steps = 0, seen[7] = {};
  for (unsigned n = i + 1; n != 1; ++steps) {
    ++seen[n % 7];
    switch (n % 8) {
      case 0:
        n /= 8;
        continue;
      case 2:
      case 6:
        n /= 2;
        break;
      case 4:
        n /= 4;
        break;
      case 5:
        if (steps > 20) return -seen[i % 7];
        [[fallthrough]];
      default:
        n = 3 * n + 1;
    }
  }
  return 100 * steps + seen[i % 7];
}

__device__ int doubled(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = {doubled, negated};
__constant__ int primes[4] = {2, 3, 5, 7};
__device__ const int* third_prime = &primes[2];
__managed__ int managed_total = 10;

__device__ __attribute__((noinline)) int block_sum(int value) {
  extern __shared__ int partial[];
  partial[threadIdx.x] = value;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  __syncthreads();
  return partial[0];
}

__global__ void sum_blocks(int* out) {
  __shared__ char flags[3];
  flags[2] = 1;
  out[blockIdx.x] = block_sum(static_cast<int>(blockIdx.x + threadIdx.x)) * flags[2];
}

__global__ void name_threads(int* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[block * 105 + thread] =
      static_cast<int>(block * 105) + __shfl_sync(__activemask(), static_cast<int>(thread), 0);
}

}  // namespace

TEST_CASE("threads that branch apart, with arrays in local memory") {
  CHECK(results_of<int>(3, 70, [] __device__(int i) { return wander(i); }) ==
        on_host<int>(210, wander));
}

TEST_CASE("recursion, structs by value, and pointers into a caller's frame") {
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  CHECK(results_of<int>(2, 48, [] __device__(int i) { return folded(i); }) ==
        on_host<int>(96, folded));
}

TEST_CASE("function pointers, and variables of every kind") {
  const int eleven = 11;
  OK(cudaMemcpyToSymbol(primes, &eleven, sizeof eleven, sizeof(int)));
  CHECK(results_of<int>(1, 4, [] __device__(int i) {
          atomicAdd(&managed_total, i);
          return operations[i % 2](primes[i]) + *third_prime;
        }) == std::vector{9, -6, 15, -2});
  CHECK(managed_total == 16);
}

TEST_CASE("threads are numbered x first, and fill warps in that order") {
  const device_vector<int> out(24 * 105);
  name_threads<<<dim3(2, 3, 4), dim3(7, 5, 3)>>>(out.data());
  CHECK(out.values() == on_host<int>(24 * 105, [](int i) { return i - i % 105 % 32; }));
}

TEST_CASE("barriers in a called function, with static and dynamic shared memory") {
  const device_vector<int> out(5);
  sum_blocks<<<5, 256, 256 * sizeof(int)>>>(out.data());
  CHECK(out.values() == on_host<int>(5, [](int block) { return 256 * block + 255 * 128; }));
  CHECK(results_of<int>(1, 100, [] __device__(int i) {
          if (i >= 90) return 0;
          return __syncthreads_count(i % 3 == 0) + 100 * __syncthreads_or(i == 70) +
                 1000 * __syncthreads_and(i != 5);
        }) == on_host<int>(100, [](int i) { return i < 90 ? 130 : 0; }));
}

TEST_CASE("shuffles and votes") {
  CHECK(results_of<int>(1, 32, [] __device__(int i) {
          return __shfl_up_sync(every_lane, i, 3, 8) +
                 100 * __shfl_down_sync(every_lane, i, 5, 16) +
                 10000 * __shfl_xor_sync(every_lane, i, 6) +
                 1000000 * __shfl_sync(every_lane, i, 9, 4);
        }) == on_host<int>(32, [](int i) {
          return (i % 8 < 3 ? i : i - 3) + 100 * (i % 16 > 10 ? i : i + 5) + 10000 * (i ^ 6) +
                 1000000 * (i / 4 * 4 + 1);
        }));
  CHECK(results_of<unsigned>(1, 32, [] __device__(int i) {
          const unsigned half = i < 16 ? 0xffff : 0xffff0000;
          return __ballot_sync(half, i % 4 == 0) ^ __match_any_sync(every_lane, i / 8) ^
                 __all_sync(half, i != 20);
        }) == on_host<unsigned>(32, [](int i) {
          return (i < 16 ? 0x1110 : 0x11110000) ^ 0xffU << (i / 8 * 8);
        }));
  CHECK(results_of<double>(1, 64, [] __device__(int i) {
          return cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block())
              .shfl(i + 0.5, 2);
        }) == on_host<double>(64, [](int i) { return i - i % 16 + 2.5; }));
}

TEST_CASE("lanes meet at a shuffle from different branches") {
  CHECK(results_of<int>(1, 32, [] __device__(int i) {
          int got = 0;  // NOLINT(misc-const-correctness)
          if (i % 2 == 0) {
            asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1; // even"
                         : "=r"(got)
                         : "r"(wander(i)));
          } else {
            asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1; // odd" : "=r"(got) : "r"(i));
          }
          return got;
        }) == on_host<int>(32, [](int i) { return i % 2 == 0 ? i + 1 : wander(i - 1); }));
}

TEST_CASE("atomics") {
  const device_vector<int> whole(std::vector{0, 0, 0, 0});
  const device_vector<float> real(1);
  const device_vector<__half> half(std::vector(2, __float2half(0)));
  std::vector<int> tickets = results_of<int>(
      9, 50, [w = whole.data(), r = real.data(), h = half.data()] __device__(int i) {
        atomicMin(w + 1, 7 - i);
        atomicXor(w + 2, 1 << i % 4);
        atomicInc(reinterpret_cast<unsigned*>(w + 3), 99);
        atomicAdd(r, 0.25f);
        atomicAdd(h + 1, __float2half(1));
        return atomicAdd(w, 1);
      });
  std::ranges::sort(tickets);
  CHECK(tickets == on_host<int>(450, [](int i) { return i; }));
  CHECK(whole.values() == std::vector{450, -442, 3, 50});
  CHECK(real.values()[0] == 112.5f);
  CHECK(__half2float(half.values()[1]) == 450);
}

TEST_CASE("a spin lock, a flag between warps and a timed wait all come to an end") {
  const device_vector<int> state(3);
  launch(2, 64, [at = state.data()] __device__(int i) {
    volatile int* shown = at;
    while (atomicCAS(at, 0, 1) != 0) continue;
    __threadfence();
    shown[1] = shown[1] + 1;
    __threadfence();
    atomicExch(at, 0);
    for (const long long start = clock64(); i == 3 && clock64() - start < 100000000;) continue;
    if (i == 3) shown[2] = 7;
    while (i == 40 && shown[2] == 0) continue;
  });
  CHECK(state.values() == std::vector{0, 128, 7});
}

TEST_CASE("a block reads back its own stores, of any size, while others run") {
  const device_vector<int4> memory(40 * 64);
  CHECK(results_of<int>(40, 64, [at = memory.data()] __device__(int i) {
          at[i] = {i, 1, 2, 3};
          __syncthreads();
          reinterpret_cast<char*>(at + (i ^ 63))[13] = 1;
          __syncthreads();
          return at[i ^ 33].x + at[i ^ 1].w;
        }) == on_host<int>(40 * 64, [](int i) { return (i ^ 33) + 259; }));
  CHECK(std::ranges::all_of(memory.values(), [](int4 one) { return one.y == 1 && one.w == 259; }));
}
