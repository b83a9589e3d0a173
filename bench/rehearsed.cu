// The same jobs, in a module with one more kernel, for whose sake every launch is rehearsed.
#include "../tests/probe/doubtful.cuh"
#include "checker.cu"  // NOLINT(bugprone-suspicious-include)

extern "C" __global__ void doubtful(float* values, float dividend, int steps) {
  float value = values[threadIdx.x];
  WALK_DOWN(value, dividend, steps)
  values[threadIdx.x] = value;
}
