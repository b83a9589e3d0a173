// Creating an array or a texture into a variable does not release what the variable held.
// texcheck: finds leak
#include <texcheck/case.hpp>

#include <set>

constexpr int frames = 8, side = 64;

__global__ void read_corner(cudaTextureObject_t image, float* out) {
  *out = tex2D<float>(image, 0.5f, 0.5f);
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const size_t row_bytes = side * sizeof(float);
  const texcheck::output out(frames);
  // The driver hands out a destroyed handle again, so this grows only while old ones are alive.
  std::set<cudaTextureObject_t> handles_seen;

  cudaArray_t array = nullptr;
  cudaTextureObject_t image = 0;
  for (int frame = 0; frame < frames; ++frame) {
#ifdef FIXED
    if (frame > 0) {
      CUDA_CHECK(cudaDestroyTextureObject(image));
      CUDA_CHECK(cudaFreeArray(array));
    }
#endif
    const std::vector<float> pixels(side * side, frame);
    CUDA_CHECK(cudaMallocArray(&array, &format, side, side));
    CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, pixels.data(), row_bytes, row_bytes, side,
                                   cudaMemcpyHostToDevice));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    const cudaTextureDesc sampling{};
    CUDA_CHECK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
    handles_seen.insert(image);

    read_corner<<<1, 1>>>(image, out.data() + frame);
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  CUDA_CHECK(cudaDestroyTextureObject(image));
  CUDA_CHECK(cudaFreeArray(array));

  texcheck::expect("a pixel of each frame", out.download(), texcheck::numbered(frames));
  texcheck::expect("different handles needed", handles_seen.size(), 1);
  return texcheck::finish();
}
