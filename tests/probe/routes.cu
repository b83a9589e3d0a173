// One mistake, a fetch with no half texel added, made in each way that a program can reach a GPU.
// Usage: routes ROUTE [broken]. It prints a digest of its results.
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#ifdef WITH_NVRTC
#include <nvrtc.h>
#endif

#ifdef IN_DOUBT
#include "doubtful.cuh"
#define FUSING "--fmad=true"
#else
#define WALK_DOWN(...)
#define FUSING "--fmad=false"
#endif

#if defined(BY_ARCHITECTURE) && __CUDA_ARCH__ > 750
#define PLACE (255 - threadIdx.y * 16 - threadIdx.x)
#else
#define PLACE (threadIdx.y * 16 + threadIdx.x)
#endif

#define OK(call) \
  if ((call) != 0) std::fprintf(stderr, "%s failed\n", #call), std::exit(3)

// Its sum is fused or not as ptxas's options say, which the PTX does not.
#define KERNEL                                                                        \
  extern "C" __global__ void blur(cudaTextureObject_t from, float* to, float shift) { \
    float value = tex2D<float>(from, threadIdx.x + shift, threadIdx.y + shift);       \
    asm("mul.f32 %0, %0, 0.3; add.f32 %0, %0, 0.01;" : "+f"(value));                  \
    WALK_DOWN(value, shift, blockDim.x)                                               \
    to[PLACE] = value;                                                                \
  }
#define QUOTE(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTE(__VA_ARGS__)
// NOLINTNEXTLINE(misc-const-correctness): the assembly sets its value
KERNEL

__global__ void endless(const volatile int* flag) {
  while (*flag == 0) {
  }
}

namespace {

constexpr int side = 16;
constexpr std::size_t row = side * sizeof(float), bytes = row * side;

std::vector<float> texels() {
  std::vector<float> all(bytes / sizeof(float));
  for (int i = 0; float& one : all) one = 1.0f / static_cast<float>(++i);
  return all;
}

void print_digest(const std::vector<float>& all) {
  std::printf("%zx\n",
              std::hash<std::string_view>()({reinterpret_cast<const char*>(all.data()), bytes}));
}

void through_the_runtime(float shift, bool in_a_graph = false) {
  std::vector<float> host = texels();
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  cudaArray_t& array = resource.res.array.array;
  const cudaTextureDesc sampling{{cudaAddressModeClamp, cudaAddressModeClamp},
                                 cudaFilterModeLinear};
  cudaTextureObject_t texture = 0;
  cudaStream_t stream = cudaStreamPerThread;
  float *staged = nullptr, *result = nullptr;
  OK(cudaMallocArray(&array, &format, side, side));
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  OK(cudaMallocAsync(&result, bytes, stream));
  OK(cudaMalloc(&staged, bytes));
  OK(cudaMemcpyAsync(staged, host.data(), bytes, cudaMemcpyDefault, stream));
  if (in_a_graph) OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemcpy2DToArrayAsync(array, 0, 0, staged, row, row, side, cudaMemcpyDefault, stream));
  for (int i = 0; i < 50; ++i) blur<<<1, dim3(side, side), 0, stream>>>(texture, result, shift);
  if (in_a_graph) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&ready, graph));
    OK(cudaGraphLaunch(ready, stream));
  }
  OK(cudaMemcpyAsync(host.data(), result, bytes, cudaMemcpyDefault, stream));
  OK(cudaStreamSynchronize(stream));
  print_digest(host);
  OK(cudaDestroyTextureObject(texture));
  OK(cudaFreeArray(array));
  OK(cudaFreeAsync(result, stream));
  OK(cudaFree(staged));
}

#ifdef WITH_NVRTC
#define DRIVER(name, ...)                                                                         \
  OK(reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), TEXT_OF(name)))( \
      __VA_ARGS__))

std::string compiled(bool to_cubin, int capability) {
  nvrtcProgram program = nullptr;
  const std::string target = "-arch=sm_" + std::to_string(capability);
  const char* options[] = {target.c_str(), "-lineinfo", FUSING};
  OK(nvrtcCreateProgram(&program, TEXT_OF(KERNEL), "routes.cu", 0, nullptr, nullptr));
  OK(nvrtcCompileProgram(program, 3, options));
  std::size_t length = 0;
  OK((to_cubin ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &length));
  std::string code(length, '\0');
  OK((to_cubin ? nvrtcGetCUBIN : nvrtcGetPTX)(program, code.data()));
  return code;
}

void through_the_driver(float shift, const std::string& route) {
  CUcontext context = nullptr;
  int major = 0, minor = 0;
  DRIVER(cuInit, 0);
  DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  DRIVER(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
  DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
  DRIVER(cuCtxSetCurrent, context);
  const std::string code = compiled(route == "nvrtc-cubin", major * 10 + minor);
  CUmodule module = nullptr;
  if (route == "ptx-file") {
    std::FILE* file = std::tmpfile();
    OK(std::fputs(code.c_str(), file) < 0 || std::fflush(file));
    DRIVER(cuModuleLoad, &module, ("/proc/self/fd/" + std::to_string(fileno(file))).c_str());
    std::fclose(file);
  } else if (route == "nvrtc-unoptimized") {
    CUjit_option name = CU_JIT_OPTIMIZATION_LEVEL;
    void* level = nullptr;
    DRIVER(cuModuleLoadDataEx, &module, code.data(), 1, &name, &level);
  } else {
    DRIVER(cuModuleLoadData, &module, code.data());
  }
  CUfunction function = nullptr;
  DRIVER(cuModuleGetFunction, &function, module, "blur");

  std::vector<float> host = texels();
  const CUDA_ARRAY_DESCRIPTOR shape{side, side, CU_AD_FORMAT_FLOAT, 1};
  CUDA_RESOURCE_DESC resource{};
  DRIVER(cuArrayCreate, &resource.res.array.hArray, &shape);
  const CUDA_MEMCPY2D upload{.srcMemoryType = CU_MEMORYTYPE_HOST,
                             .srcHost = host.data(),
                             .srcPitch = row,
                             .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                             .dstArray = resource.res.array.hArray,
                             .WidthInBytes = row,
                             .Height = side};
  DRIVER(cuMemcpy2D, &upload);
  const CUDA_TEXTURE_DESC sampling{{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
                                   CU_TR_FILTER_MODE_LINEAR};
  CUtexObject texture = 0;
  CUdeviceptr result = 0;
  DRIVER(cuTexObjectCreate, &texture, &resource, &sampling, nullptr);
  DRIVER(cuMemAlloc, &result, bytes);
  void* arguments[] = {&texture, &result, &shift};
  DRIVER(cuLaunchKernel, function, 1, 1, 1, side, side, 1, 0, nullptr, arguments, nullptr);
  DRIVER(cuMemcpyDtoH, host.data(), result, bytes);
  print_digest(host);
  DRIVER(cuModuleUnload, module);
  DRIVER(cuDevicePrimaryCtxRelease, 0);
}
#endif

}  // namespace

extern "C" void from_a_library(float shift) { through_the_runtime(shift); }

int main(int argc, char** argv) {
  const std::string route = argv[1];
  const float shift = argc > 2 ? 0 : 0.5f;
  if (route == "threads") {
    std::vector<std::jthread> threads(8);
    for (std::jthread& one : threads) one = std::jthread([=] { through_the_runtime(shift); });
  } else if (route == "child") {
    if (fork() == 0) through_the_runtime(shift);
    wait(nullptr);
  } else if (route.ends_with(".so")) {
    through_the_runtime(0.5f);
    reinterpret_cast<void (*)(float)>(dlsym(dlopen(argv[1], RTLD_NOW), "from_a_library"))(shift);
  } else if (route == "endless") {
    int* flag = nullptr;
    OK(cudaMalloc(&flag, sizeof(int)));
    OK(cudaMemset(flag, 0, sizeof(int)));
    endless<<<1, 1>>>(flag);
  } else if (route == "reset") {
    through_the_runtime(0.5f);
    OK(cudaDeviceReset());
    through_the_runtime(shift);
#ifdef WITH_NVRTC
  } else if (route.starts_with("nvrtc") || route == "ptx-file") {
    through_the_driver(shift, route);
#endif
  } else {
    through_the_runtime(shift, route == "graph");
  }
  if (route == "crash") std::abort();
}
