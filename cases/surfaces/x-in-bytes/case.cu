// A surface's x coordinate counts bytes. Its y and its layer count elements.
// texcheck: finds surface-x-in-bytes
#include <texcheck/case.hpp>

constexpr int side = 2;

__global__ void read_cube(cudaSurfaceObject_t cube, float* out) {
  const int x = threadIdx.x, y = threadIdx.y, layer = threadIdx.z;
#ifdef FIXED
  const int surface_x = x * sizeof(float);
#else
  const int surface_x = x;
#endif
  out[(layer * side + y) * side + x] = surf2DLayeredread<float>(cube, surface_x, y, layer);
}

int main() {
  std::vector<float> texels = texcheck::numbered(side, side, side);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaExtent extent = make_cudaExtent(side, side, side);
  cudaArray_t array = nullptr;
  CUDA_CHECK(
      cudaMalloc3DArray(&array, &format, extent, cudaArrayLayered | cudaArraySurfaceLoadStore));

  cudaMemcpy3DParms upload{};
  upload.srcPtr = make_cudaPitchedPtr(texels.data(), side * sizeof(float), side, side);
  upload.dstArray = array;
  upload.extent = extent;
  upload.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&upload));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaSurfaceObject_t cube = 0;
  CUDA_CHECK(cudaCreateSurfaceObject(&cube, &resource));

#ifndef FIXED
  texcheck::undefined("a surface access that is not aligned to its size");
#endif
  const texcheck::output out(texels.size());
  read_cube<<<1, dim3(side, side, side)>>>(cube, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("one layer to a line", out.download(), texels, side * side);

  CUDA_CHECK(cudaDestroySurfaceObject(cube));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
