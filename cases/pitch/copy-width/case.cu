// cudaMemcpy2D knows nothing of the element type. Its width counts bytes; its height counts rows.
// texcheck: finds width-in-elements
#include <texcheck/case.hpp>

constexpr int width = 8, height = 3;
constexpr size_t row_bytes = width * sizeof(float);

__global__ void read_image(cudaTextureObject_t image, float* out) {
  const int x = threadIdx.x, y = threadIdx.y;
  out[y * width + x] = tex2D<float>(image, x + 0.5f, y + 0.5f);
}

int main() {
  float* pixels = nullptr;
  size_t pitch = 0;
  CUDA_CHECK(cudaMallocPitch(&pixels, &pitch, row_bytes, height));
  CUDA_CHECK(cudaMemset2D(pixels, pitch, 0, row_bytes, height));  // what is not copied reads as 0

#ifdef FIXED
  const size_t copy_width = width * sizeof(float);
#else
  const size_t copy_width = width;
#endif
  const std::vector<float> texels = texcheck::numbered(width, height);
  CUDA_CHECK(cudaMemcpy2D(pixels, pitch, texels.data(), row_bytes, copy_width, height,
                          cudaMemcpyHostToDevice));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = pixels;
  resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
  resource.res.pitch2D.width = width;  // this width does count elements
  resource.res.pitch2D.height = height;
  resource.res.pitch2D.pitchInBytes = pitch;
  const cudaTextureDesc sampling{};
  cudaTextureObject_t image = 0;
  CUDA_CHECK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));

  const texcheck::output out(texels.size());
  read_image<<<1, dim3(width, height)>>>(image, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("image", out.download(), texels, width);

  CUDA_CHECK(cudaDestroyTextureObject(image));
  CUDA_CHECK(cudaFree(pixels));
  return texcheck::finish();
}
