// A 2D copy reaches layer 0 of a layered array and no further. Layers are filled by cudaMemcpy3D.
// texcheck: finds first-layer-only
#include <texcheck/case.hpp>

constexpr int side = 2;
constexpr size_t row_bytes = side * sizeof(float);

// A new array's contents are arbitrary, so -1 marks what the upload does not reach.
__global__ void mark_empty(cudaSurfaceObject_t stack) {
  surf2DLayeredwrite(-1.0f, stack, threadIdx.x * sizeof(float), threadIdx.y, threadIdx.z);
}

__global__ void read_stack(cudaSurfaceObject_t stack, float* out) {
  const int x = threadIdx.x, y = threadIdx.y, layer = threadIdx.z;
  out[(layer * side + y) * side + x] = surf2DLayeredread<float>(stack, x * sizeof(float), y, layer);
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaExtent extent = make_cudaExtent(side, side, side);
  cudaArray_t array = nullptr;
  CUDA_CHECK(
      cudaMalloc3DArray(&array, &format, extent, cudaArrayLayered | cudaArraySurfaceLoadStore));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaSurfaceObject_t stack = 0;
  CUDA_CHECK(cudaCreateSurfaceObject(&stack, &resource));
  const dim3 threads(side, side, side);
  mark_empty<<<1, threads>>>(stack);

  std::vector<float> texels = texcheck::numbered(side, side, side);
#ifdef FIXED
  cudaMemcpy3DParms upload{};
  upload.srcPtr = make_cudaPitchedPtr(texels.data(), row_bytes, side, side);
  upload.dstArray = array;
  upload.extent = extent;
  upload.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&upload));
#else
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), row_bytes, row_bytes, side,
                                 cudaMemcpyHostToDevice));
#endif

  const texcheck::output out(texels.size());
  read_stack<<<1, threads>>>(stack, out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("one layer to a line", out.download(), texels, side * side);

  CUDA_CHECK(cudaDestroySurfaceObject(stack));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
