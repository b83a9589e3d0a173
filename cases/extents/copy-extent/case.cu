// When an array takes part in cudaMemcpy3D, the extent's width counts that array's elements.
// texcheck: finds copy-out-of-bounds
#include <texcheck/case.hpp>

constexpr int width = 4, height = 2, depth = 2;

__global__ void read_volume(cudaTextureObject_t volume, float* out) {
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  out[(z * height + y) * width + x] = tex3D<float>(volume, x + 0.5f, y + 0.5f, z + 0.5f);
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMalloc3DArray(&array, &format, make_cudaExtent(width, height, depth)));

  std::vector<float> voxels = texcheck::numbered(width, height, depth);
  cudaMemcpy3DParms upload{};
  // A pitch counts bytes, whatever takes part in the copy.
  upload.srcPtr = make_cudaPitchedPtr(voxels.data(), width * sizeof(float), width, height);
  upload.dstArray = array;
#ifdef FIXED
  upload.extent = make_cudaExtent(width, height, depth);
#else
  upload.extent = make_cudaExtent(width * sizeof(float), height, depth);
#endif
  upload.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&upload));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  const cudaTextureDesc sampling{};
  cudaTextureObject_t volume = 0;
  CUDA_CHECK(cudaCreateTextureObject(&volume, &resource, &sampling, nullptr));

  const texcheck::output out(voxels.size());
  read_volume<<<1, dim3(width, height, depth)>>>(volume, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("voxels", out.download(), voxels, width);

  CUDA_CHECK(cudaDestroyTextureObject(volume));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
