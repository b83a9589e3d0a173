// A handle works wherever the kernel can read it: in an argument, in constant memory or in device
// memory. What fails is a pointer to a struct on the host.
// texcheck: finds host-pointer
#include <texcheck/case.hpp>

constexpr int width = 4;

struct scene {
  cudaTextureObject_t ramp;
  float gain;
};

__constant__ scene constant_scene;

__device__ float shade(const scene& s) { return s.gain * tex1Dfetch<float>(s.ramp, threadIdx.x); }

__global__ void by_value(scene s, float* out) { out[threadIdx.x] = shade(s); }
__global__ void by_constant(float* out) { out[threadIdx.x] = shade(constant_scene); }
__global__ void by_pointer(const scene* s, float* out) { out[threadIdx.x] = shade(*s); }

int main() {
  const std::vector<float> texels = {1, 2, 3, 4}, want = {10, 20, 30, 40};
  float* buffer = nullptr;
  CUDA_CHECK(cudaMalloc(&buffer, width * sizeof(float)));
  CUDA_CHECK(cudaMemcpy(buffer, texels.data(), width * sizeof(float), cudaMemcpyHostToDevice));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = buffer;
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  resource.res.linear.sizeInBytes = width * sizeof(float);
  const cudaTextureDesc sampling{};
  scene host_scene{0, 10};
  CUDA_CHECK(cudaCreateTextureObject(&host_scene.ramp, &resource, &sampling, nullptr));

  scene* device_scene = nullptr;
  CUDA_CHECK(cudaMalloc(&device_scene, sizeof(scene)));
  CUDA_CHECK(cudaMemcpy(device_scene, &host_scene, sizeof(scene), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpyToSymbol(constant_scene, &host_scene, sizeof(scene)));

  const texcheck::output first(width), second(width), third(width);
  by_value<<<1, width>>>(host_scene, first.data());
  texcheck::expect("by value", first.download(), want);
  by_constant<<<1, width>>>(second.data());
  texcheck::expect("in constant memory", second.download(), want);

#ifdef FIXED
  by_pointer<<<1, width>>>(device_scene, third.data());
#else
  texcheck::undefined("a kernel reads pageable host memory");
  by_pointer<<<1, width>>>(&host_scene, third.data());
#endif
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("by pointer", third.download(), want);

  CUDA_CHECK(cudaDestroyTextureObject(host_scene.ramp));
  CUDA_CHECK(cudaFree(device_scene));
  CUDA_CHECK(cudaFree(buffer));
  return texcheck::finish();
}
