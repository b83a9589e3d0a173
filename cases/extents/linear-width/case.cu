// With no array in sight, an extent's width counts bytes: in cudaMalloc3D and in cudaMemcpy3D.
// texcheck: finds pitch-padding
#include <texcheck/case.hpp>

constexpr int width = 8, height = 2, depth = 2;

__global__ void read_volume(cudaPitchedPtr volume, float* out) {
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  const char* row = static_cast<const char*>(volume.ptr) + (z * volume.ysize + y) * volume.pitch;
  out[(z * height + y) * width + x] = reinterpret_cast<const float*>(row)[x];
}

int main() {
#ifdef FIXED
  const cudaExtent extent = make_cudaExtent(width * sizeof(float), height, depth);
#else
  const cudaExtent extent = make_cudaExtent(width, height, depth);
#endif
  cudaPitchedPtr volume{};
  CUDA_CHECK(cudaMalloc3D(&volume, extent));
  texcheck::expect("bytes allocated for a row", volume.xsize, width * sizeof(float));
  // Padding included, so that what the copy leaves out reads as 0.
  CUDA_CHECK(cudaMemset(volume.ptr, 0, volume.pitch * height * depth));

  std::vector<float> voxels = texcheck::numbered(width, height, depth);
  cudaMemcpy3DParms upload{};
  upload.srcPtr = make_cudaPitchedPtr(voxels.data(), width * sizeof(float), width, height);
  upload.dstPtr = volume;
  upload.extent = extent;
  upload.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&upload));

  const texcheck::output out(voxels.size());
  read_volume<<<1, dim3(width, height, depth)>>>(volume, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("voxels", out.download(), voxels, width);

  CUDA_CHECK(cudaFree(volume.ptr));
  return texcheck::finish();
}
