// A cudaArray_t names an array. It is not the address of its texels.
// texcheck: finds array-as-pointer
#include <texcheck/case.hpp>

constexpr int width = 4, height = 2;
constexpr size_t row_bytes = width * sizeof(float);

__global__ void read_image([[maybe_unused]] cudaArray_t array,
                           [[maybe_unused]] cudaTextureObject_t image, float* out) {
  const int x = threadIdx.x, y = threadIdx.y;
#ifdef FIXED
  out[y * width + x] = tex2D<float>(image, x + 0.5f, y + 0.5f);
#else
  out[y * width + x] = reinterpret_cast<const float*>(array)[y * width + x];
#endif
}

int main() {
  const std::vector<float> texels = texcheck::numbered(width, height);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, width, height));
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), row_bytes, row_bytes, height,
                                 cudaMemcpyHostToDevice));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  const cudaTextureDesc sampling{};
  cudaTextureObject_t image = 0;
  CUDA_CHECK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));

  cudaPointerAttributes attributes{};
  CUDA_CHECK(cudaPointerGetAttributes(&attributes, array));
  std::printf("the cudaArray_t %s device memory\n",
              attributes.type == cudaMemoryTypeDevice ? "points at" : "does not point at");

  std::vector<float> copy(texels.size(), -1);
#ifdef FIXED
  const cudaError_t copied = cudaMemcpy2DFromArray(copy.data(), row_bytes, array, 0, 0, row_bytes,
                                                   height, cudaMemcpyDeviceToHost);
#else
  texcheck::undefined("an array's handle is used as an address");
  const cudaError_t copied =
      cudaMemcpy(copy.data(), array, row_bytes * height, cudaMemcpyDeviceToHost);
#endif
  texcheck::show("copy to the host", copied);
  texcheck::expect("on the host", copy, texels, width);

  const texcheck::output out(texels.size());
  read_image<<<1, dim3(width, height)>>>(array, image, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("in a kernel", out.download(), texels, width);

  CUDA_CHECK(cudaDestroyTextureObject(image));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
