// A fence orders one thread's own accesses. Only a barrier makes the other threads wait for them.
// texcheck: finds nothing
#include <texcheck/case.hpp>

constexpr int warps = 8, warp_size = 32;

struct scene {
  cudaTextureObject_t image;
};

// In a real kernel, thread 0 is late now and then. Here it is late every time.
__device__ void fall_behind() {
  for (int i = 0; i < 100; ++i) __nanosleep(10000);
}

__global__ void next_frame(scene previous, scene current, float* out) {
  __shared__ scene staged;
  if (threadIdx.x == 0) staged = previous;
  __syncthreads();

  if (threadIdx.x == 0) {
    fall_behind();
    staged = current;
  }
#ifdef FIXED
  __syncthreads();
#else
  __threadfence_block();
#endif
  const float frame = tex1Dfetch<float>(staged.image, 0);
  if (threadIdx.x % warp_size == 0) out[threadIdx.x / warp_size] = frame;
}

// A texture of one texel, which holds the frame's number.
scene create_frame(float number, float*& texel) {
  CUDA_CHECK(cudaMalloc(&texel, sizeof(float)));
  CUDA_CHECK(cudaMemcpy(texel, &number, sizeof(float), cudaMemcpyHostToDevice));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = texel;
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  resource.res.linear.sizeInBytes = sizeof(float);
  const cudaTextureDesc sampling{};
  scene frame{};
  CUDA_CHECK(cudaCreateTextureObject(&frame.image, &resource, &sampling, nullptr));
  return frame;
}

int main() {
  float* texels[2] = {};
  const scene previous = create_frame(1, texels[0]);
  const scene current = create_frame(2, texels[1]);

#ifndef FIXED
  texcheck::undefined("a data race on shared memory");
#endif
  const texcheck::output out(warps);
  next_frame<<<1, warps * warp_size>>>(previous, current, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("frame that each warp fetched", out.download(), std::vector<float>(warps, 2));

  CUDA_CHECK(cudaDestroyTextureObject(previous.image));
  CUDA_CHECK(cudaDestroyTextureObject(current.image));
  for (float* texel : texels) CUDA_CHECK(cudaFree(texel));
  return texcheck::finish();
}
