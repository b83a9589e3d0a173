// CUDA 12 removed texture references. A texture object holds the same settings, and is an argument.
// texcheck: broken-does-not-compile
#include <texcheck/case.hpp>

constexpr int width = 4, height = 2;

#ifdef FIXED
__global__ void read_image(cudaTextureObject_t image, float* out) {
  const int x = threadIdx.x, y = threadIdx.y;
  out[y * width + x] = tex2D<float>(image, x + 0.5f, y + 0.5f);
}
#else
texture<float, cudaTextureType2D, cudaReadModeElementType> image;

__global__ void read_image(float* out) {
  const int x = threadIdx.x, y = threadIdx.y;
  out[y * width + x] = tex2D(image, x + 0.5f, y + 0.5f);
}
#endif

int main() {
  const std::vector<float> texels = texcheck::numbered(width, height);
  const size_t row_bytes = width * sizeof(float);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, width, height));
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), row_bytes, row_bytes, height,
                                 cudaMemcpyHostToDevice));
  const texcheck::output out(texels.size());

#ifdef FIXED
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode = cudaReadModeElementType;
  cudaTextureObject_t image = 0;
  CUDA_CHECK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
  read_image<<<1, dim3(width, height)>>>(image, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaDestroyTextureObject(image));
#else
  image.filterMode = cudaFilterModeLinear;
  CUDA_CHECK(cudaBindTextureToArray(image, array, format));
  read_image<<<1, dim3(width, height)>>>(out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaUnbindTexture(image));
#endif

  texcheck::expect("image", out.download(), texels, width);
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
