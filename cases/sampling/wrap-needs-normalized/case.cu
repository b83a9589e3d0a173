// Wrap and mirror work on normalized coordinates only. With texel coordinates, both clamp.
// texcheck: finds wrap-needs-normalized
#include <texcheck/case.hpp>

constexpr int width = 4;
constexpr int first_x = -3, samples = 10;  // three texels past each end

#ifdef FIXED
constexpr bool normalized = true;
#else
constexpr bool normalized = false;
#endif

__global__ void read_past_the_ends(cudaTextureObject_t ramp, float* out) {
  const float x = first_x + static_cast<int>(threadIdx.x) + 0.5f;
  out[threadIdx.x] = tex1D<float>(ramp, normalized ? x / width : x);
}

std::vector<float> sample(cudaArray_t array, cudaTextureAddressMode mode) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = mode;
  sampling.normalizedCoords = normalized ? 1 : 0;
  cudaTextureObject_t ramp = 0;
  CUDA_CHECK(cudaCreateTextureObject(&ramp, &resource, &sampling, nullptr));

  const texcheck::output out(samples);
  read_past_the_ends<<<1, samples>>>(ramp, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaDestroyTextureObject(ramp));
  return out.download();
}

int main() {
  const float texels[width] = {1, 2, 3, 4};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, width));
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels, sizeof texels, sizeof texels, 1,
                                 cudaMemcpyHostToDevice));

  texcheck::expect("clamp", sample(array, cudaAddressModeClamp), {1, 1, 1, 1, 2, 3, 4, 4, 4, 4},
                   samples);
  texcheck::expect("border", sample(array, cudaAddressModeBorder), {0, 0, 0, 1, 2, 3, 4, 0, 0, 0},
                   samples);
  texcheck::expect("wrap", sample(array, cudaAddressModeWrap), {2, 3, 4, 1, 2, 3, 4, 1, 2, 3},
                   samples);
  texcheck::expect("mirror", sample(array, cudaAddressModeMirror), {3, 2, 1, 1, 2, 3, 4, 4, 3, 2},
                   samples);

  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
