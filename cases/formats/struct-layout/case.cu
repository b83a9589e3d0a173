// An upload copies bytes. Structs are valid texels exactly when their bytes are laid out as texels.
// texcheck: finds nothing
#include <texcheck/case.hpp>

constexpr int count = 3;

struct colour {  // 16 bytes, as a float4 texel is
  float r, g, b, a;
};

struct particle {  // 20 bytes
  colour tint;
  float mass;
};

__global__ void read_texels(cudaTextureObject_t colours, float4* out) {
  out[threadIdx.x] = tex2D<float4>(colours, 0.5f, threadIdx.x + 0.5f);
}

// Uploads `count` texels that lie `stride` bytes apart, as a column, and fetches them again.
std::vector<float> through_texture(const void* first, size_t stride) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, 1, count));
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, first, stride, sizeof(float4), count,
                                 cudaMemcpyHostToDevice));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  const cudaTextureDesc sampling{};
  cudaTextureObject_t colours = 0;
  CUDA_CHECK(cudaCreateTextureObject(&colours, &resource, &sampling, nullptr));

  const texcheck::output out(4 * count);
  read_texels<<<1, count>>>(colours, reinterpret_cast<float4*>(out.data()));
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaDestroyTextureObject(colours));
  CUDA_CHECK(cudaFreeArray(array));
  return out.download();
}

int main() {
  const std::vector<float> want = texcheck::numbered(4, count);

  // Plain structs of the texel's size copy verbatim, even from 4 bytes past a multiple of 16.
  struct alignas(16) {
    int id;
    colour entries[count];
  } const palette{7, {{0, 1, 2, 3}, {10, 11, 12, 13}, {20, 21, 22, 23}}};
  texcheck::expect("16-byte structs, misaligned", through_texture(palette.entries, sizeof(float4)),
                   want, 4);

  const particle particles[count] = {
      {{0, 1, 2, 3}, 99}, {{10, 11, 12, 13}, 99}, {{20, 21, 22, 23}, 99}};
#ifdef FIXED
  const size_t stride = sizeof(particle);
#else
  const size_t stride = sizeof(float4);
#endif
  texcheck::expect("20-byte structs", through_texture(particles, stride), want, 4);
  return texcheck::finish();
}
