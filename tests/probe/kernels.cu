// Kernels whose accesses the probe and the simulator must sum up alike. Each takes plain memory,
// pitched memory, and two handles that work as textures and as surfaces.
#include <cassert>
#include <cstdint>
#include <cstdio>

#include "doubtful.cuh"

#define KERNEL(name)                                                                      \
  extern "C" __global__ void name(float* plain, char* pitched, cudaTextureObject_t first, \
                                  cudaTextureObject_t second)

namespace {

__device__ int own() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

/// From -8 to 8, in steps of `1 / parts`. The memory is filled with seeded noise.
__device__ float noise(const float* plain, int which, int parts) {
  const std::uint32_t word = __float_as_uint(plain[256 + (own() * 7 + which * 31) % 512]);
  return static_cast<float>(static_cast<int>(word % (16 * parts)) - 8 * parts) /
         static_cast<float>(parts);
}

__device__ __noinline__ float twice(cudaTextureObject_t from, float x) {
  return 2 * tex1D<float>(from, x);
}

}  // namespace

KERNEL(scattered) {
  float sum = 0;
  for (int i = 0; i < 6; ++i)
    sum += 0.3f * tex2D<float>((own() + i) % 3 == 0 ? first : second, noise(plain, i, 64),
                               noise(plain, i + 9, 2));
  plain[own()] = sum;
}

// One thread, late in the launch, is the one that is off the grid.
KERNEL(on_grids) {
  const int i = own();
  const auto x = static_cast<float>(i % 8);
  const float late = i == 100 ? 1 : 0;
  float sum = tex2D<float>(first, x + 0.5f, 2 * x) / 2;
  sum += tex2D<float>(first, x + 0.5f - late / 2, 2 * x + late);
  sum += tex2D<float>(first, 2 * x + 1 + late, x + late / 2);
  sum += tex2D<float>(second, x / 7 + late / 64, x / 2 + late / 4);
  for (int tap = -3; tap <= 3; ++tap) sum += tex2D<float>(first, x + static_cast<float>(tap), 1);
  plain[i] = sum;
}

KERNEL(other_functions) {
  const int i = own();
  plain[i] = tex1Dfetch<float>(first, 90 - i) +
             tex2DLayered<float2>(second, 1, noise(plain, 0, 1), i % 5).y +
             tex2DLod<float>(first, 0, 0, noise(plain, 1, 4)) +
             tex2Dgather<float4>(first, 3, noise(plain, 2, 8), 2).x +
             tex3D<float>(second, i == 77 ? NAN : 1, -0.0f, noise(plain, 3, 16)) +
             twice(second, noise(plain, 4, 4));
}

// Fetches that depend on each other, among arithmetic and stores that must keep their order.
KERNEL(chained) {
  float x = noise(plain, 0, 8), sum = 0;
#pragma unroll 3
  for (int i = 0; i < 7; ++i) {
    const auto one = tex2D<float>(first, x, 1),
               other = tex2D<float>(second, 2, x + plain[own()] * 1e-9f);
    x = tex2D<float>(first, one < other ? x + 1 : x - 1, 3) < one ? x + 0.5f : -x;
    sum = sum / 2 + one;
    if (i % 2 == 0) plain[own()] = sum;
  }
}

KERNEL(surfaces) {
  const int i = own();
  if (i % 3 != 0)
    plain[i] = surf2Dread<float>(first, (i % 11 - 1) * 4, i / 11, cudaBoundaryModeZero);
  if (i < 64) surf2Dwrite(i * 3, second, i % 8 * 4, i / 8);
}

// A first warp has been to both ends of each axis, and a late thread goes past one of them.
KERNEL(rising_surfaces) {
  const int i = own(), x = i % 4 * 4 + 8, y = i / 4 % 4 + 2;
  surf2Dwrite(1.0f, first, i == 100 ? 28 : x, y);
  surf2Dwrite(2.0f, first, x, i == 90 ? 7 : y);
  surf2Dwrite(3.0f, first, i == 110 ? 4 : x, i == 70 ? 1 : y);
  plain[i] = surf2Dread<float>(i % 3 == 0 ? second : first, 0, i / 16);
}

KERNEL(pointers) {
  const int i = own();
  auto* row = reinterpret_cast<float*>(pitched + i / 20 * 512);
  const float* some = plain + 256 + i;
  row[i % 20 + 40] = row[i % 20] * some[0] + some[1] - some[-2];
  if (i > 30) atomicAdd(reinterpret_cast<int*>(i % 2 == 0 ? plain : row + 80), 1);
}

// Most of these go upward, after a first warp that has been to both ends of a row.
KERNEL(sweeps) {
  const int i = own();
  plain[i + 3] = 1;
  plain[250 - i] = 2;
  plain[i ^ 5] = 3;
  if (i % 7 < 3) plain[i * 2] = 4;
  auto* row = reinterpret_cast<float*>(pitched + i / 16 * 512);
  row[i == 110 ? 30 : i % 16 + 1] = row[i == 115 ? 50 : 60 + i % 16];
}

// Late in the launch, each axis goes a step higher or lower, or leaves a range of 0 alone.
KERNEL(rising_fetches) {
  const int i = own();
  const float row = floorf(static_cast<float>(i) / 32);
  auto sum = tex2D<float>(first, 0.3f * static_cast<float>(i), row + 0.5f);
  sum += tex2D<float>(first, -row, i < 64 ? 0.0f : static_cast<float>(250 - 2 * i));
  sum += tex3D<float>(second, 1, row * 0.1f, i == 110 ? INFINITY : 0.7f);
  plain[i] = sum + tex2DLayered<float>(second, row, 1, i / 50);
}

// Its generic pointer leads now to shared memory, whose contents it needs, and now to global.
KERNEL(generic) {
  __shared__ float tile[40];
  const int i = own();
  float* const to = i % 2 == 0 ? tile + threadIdx.x : plain + i;
  *to = static_cast<float>(i);
  if (i % 2 == 0) plain[i] = tex1D<float>(first, static_cast<volatile float*>(tile)[threadIdx.x]);
}

extern "C" __global__ void doubtful(float* plain, float dividend, int steps) {
  float value = plain[own()];
  WALK_DOWN(value, dividend, steps)
  plain[own()] = value;
}

KERNEL(speaks) {
  std::printf("thread %d\n", own());
  assert(own() < 0);
}

KERNEL(faults_by_misalignment) { plain[own()] = surf2Dread<float>(first, own() == 70 ? 2 : 4, 0); }
KERNEL(faults_outside_a_surface) { surf2Dwrite(1.0f, first, 0, own() / 14); }
KERNEL(faults_by_straying) {
  const float* some = plain + (own() == 90 ? 1022 : 300);
  plain[own()] = some[0] + some[2];
}
KERNEL(faults_in_shared_memory) {
  __shared__ volatile float tile[40];
  tile[own() == 41 ? 1 << 20 : threadIdx.x] = 1;  // NOLINT(clang-analyzer-security.ArrayBound)
}
KERNEL(faults_by_trapping) {
  if (own() == 50) __trap();
}
