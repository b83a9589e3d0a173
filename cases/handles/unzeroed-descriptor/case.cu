// CUDA reads every field of a descriptor, including those that the program never heard of.
// texcheck: finds unzeroed-descriptor coordinate-space
#include <texcheck/case.hpp>

constexpr int width = 8;

__global__ void read_ramp(cudaTextureObject_t ramp, float* out) {
  out[threadIdx.x] = tex2D<float>(ramp, threadIdx.x + 0.5f, 0.5f);
}

// `cudaTextureDesc sampling;` holds whatever was on the stack. This plays that part the same way in
// every run: each 32-bit word is 1, as a flag or a count might have left it.
cudaTextureDesc stack_leftovers() {
  const std::vector<int> ones(sizeof(cudaTextureDesc) / sizeof(int), 1);
  cudaTextureDesc garbage{};
  std::memcpy(&garbage, ones.data(), sizeof garbage);
  return garbage;
}

int main() {
  const std::vector<float> texels = texcheck::numbered(width);
  const size_t row_bytes = width * sizeof(float);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, width, 1));
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), row_bytes, row_bytes, 1,
                                 cudaMemcpyHostToDevice));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;

#ifdef FIXED
  cudaTextureDesc sampling{};
#else
  cudaTextureDesc sampling = stack_leftovers();
#endif
  sampling.addressMode[0] = cudaAddressModeClamp;
  sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModePoint;
  sampling.readMode = cudaReadModeElementType;
  sampling.seamlessCubemap = 0;  // garbage here would at least be refused
  cudaTextureObject_t ramp = 0;
  CUDA_CHECK(cudaCreateTextureObject(&ramp, &resource, &sampling, nullptr));

  cudaTextureDesc in_use{};
  CUDA_CHECK(cudaGetTextureObjectTextureDesc(&in_use, ramp));
  texcheck::expect("normalizedCoords of the texture", in_use.normalizedCoords, 0);

  const texcheck::output out(width);
  read_ramp<<<1, width>>>(ramp, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("ramp", out.download(), texels);

  CUDA_CHECK(cudaDestroyTextureObject(ramp));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
