// An array is a copy. Writing to the memory that it was filled from does not change it.
// texcheck: finds stale-copy
#include <texcheck/case.hpp>

constexpr int width = 4, height = 2, steps = 3;
constexpr size_t row_bytes = width * sizeof(float);

// One step of an iteration: reads the state through the texture, writes it to linear memory.
__global__ void add_hundred(cudaTextureObject_t previous, float* state) {
  const int x = threadIdx.x, y = threadIdx.y;
  state[y * width + x] = tex2D<float>(previous, x + 0.5f, y + 0.5f) + 100;
}

void copy_to_array(cudaArray_t array, const float* state) {
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, state, row_bytes, row_bytes, height,
                                 cudaMemcpyDeviceToDevice));
}

int main() {
  std::vector<float> want = texcheck::numbered(width, height);
  const texcheck::output state(want.size());
  CUDA_CHECK(cudaMemcpy(state.data(), want.data(), row_bytes * height, cudaMemcpyHostToDevice));

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, width, height));
  copy_to_array(array, state.data());

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  const cudaTextureDesc sampling{};
  cudaTextureObject_t previous = 0;
  CUDA_CHECK(cudaCreateTextureObject(&previous, &resource, &sampling, nullptr));

  for (int step = 0; step < steps; ++step) {
    add_hundred<<<1, dim3(width, height)>>>(previous, state.data());
#ifdef FIXED
    copy_to_array(array, state.data());
#endif
    for (float& value : want) value += 100;
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("state after three steps", state.download(), want, width);

  CUDA_CHECK(cudaDestroyTextureObject(previous));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
