// A user's program, for the tests of `texcheck check`. Its argument says what it does.
#include <cuda_runtime.h>

#include <csignal>
#include <cstdio>
#include <string>

#undef NDEBUG
#include <cassert>

#ifdef LINKED
extern __device__ int tripled(int value);
#else
__device__ int tripled(int value) { return 3 * value; }
#endif

__global__ void greet(const char* who) {
  printf("%s %-4d|%05.1f|%lld|%#x|%c|%hd|%%\n", who, tripled(threadIdx.x), 2.25f, -1LL << 40, 255,
         'z', 65535);
}

__global__ void insist(int most) { assert(static_cast<int>(threadIdx.x) < most); }

__global__ void signal_event(bool wanted) {
  if (wanted) asm volatile("pmevent 1;");  // the unsupported instruction
}

int main(int argc, char** argv) {
  const std::string task = argc > 1 ? argv[1] : "";
  char* who = nullptr;
  cudaMallocManaged(&who, 16);
  if (task != "echo" || std::scanf("%15s", who) != 1) std::snprintf(who, 16, "thread");
  greet<<<1, 2>>>(who);
  signal_event<<<1, 1>>>(task == "instruction");
  if (task == "assert") insist<<<1, 3>>>(2);
  cudaGraph_t graph = nullptr;
  if (task == "graph") cudaGraphCreate(&graph, 0);  // the unsupported call
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaFree(who);
  if (task == "crash") std::raise(SIGSEGV);
  return task == "seven" ? 7 : 0;
}
