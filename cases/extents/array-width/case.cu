// cudaMalloc3DArray takes its width in elements. Given bytes, it silently makes a wider array.
// texcheck: finds never-written
#include <texcheck/case.hpp>

constexpr int width = 4, height = 2, depth = 2;

// Samples the centre of each voxel, in normalized coordinates.
__global__ void read_volume(cudaTextureObject_t volume, float* out) {
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  out[(z * height + y) * width + x] =
      tex3D<float>(volume, (x + 0.5f) / width, (y + 0.5f) / height, (z + 0.5f) / depth);
}

int main() {
#ifdef FIXED
  const cudaExtent array_extent = make_cudaExtent(width, height, depth);
#else
  const cudaExtent array_extent = make_cudaExtent(width * sizeof(float), height, depth);
#endif
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMalloc3DArray(&array, &format, array_extent));

  cudaExtent allocated{};
  CUDA_CHECK(cudaArrayGetInfo(nullptr, &allocated, nullptr, array));
  texcheck::expect("texels in a row of the array", allocated.width, width);

  // This copy is right in both programs, and fits in both arrays.
  std::vector<float> voxels = texcheck::numbered(width, height, depth);
  cudaMemcpy3DParms upload{};
  upload.srcPtr = make_cudaPitchedPtr(voxels.data(), width * sizeof(float), width, height);
  upload.dstArray = array;
  upload.extent = make_cudaExtent(width, height, depth);
  upload.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&upload));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  cudaTextureObject_t volume = 0;
  CUDA_CHECK(cudaCreateTextureObject(&volume, &resource, &sampling, nullptr));

#ifndef FIXED
  texcheck::undefined("fetches of texels that nothing has written");
#endif
  const texcheck::output out(voxels.size());
  read_volume<<<1, dim3(width, height, depth)>>>(volume, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("voxel centres", out.download(), voxels, width);

  CUDA_CHECK(cudaDestroyTextureObject(volume));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
