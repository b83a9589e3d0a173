// A kernel's fault is reported by whichever call waits for the kernel, and by every call after it.
#include <texcheck/case.hpp>

constexpr int width = 4, threads = 8;

__global__ void fill(cudaSurfaceObject_t row) {
  // Stands for real work, so that the launch returns before the kernel faults.
  for (int i = 0; i < 50; ++i) __nanosleep(1000000);
#ifdef FIXED
  if (threadIdx.x >= width) return;
#endif
  surf1Dwrite(static_cast<float>(threadIdx.x), row, threadIdx.x * sizeof(float));
}

int main() {
  void* memory = nullptr;
#ifndef FIXED
  // For contrast, an error that clears: the call is refused, and the context is unharmed.
  texcheck::show("cudaMalloc of a petabyte", cudaMalloc(&memory, size_t{1} << 50));
  texcheck::show("cudaGetLastError", cudaGetLastError());
  texcheck::show("cudaGetLastError again", cudaGetLastError());
#endif

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr, unrelated = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, width, 0, cudaArraySurfaceLoadStore));
  CUDA_CHECK(cudaMallocArray(&unrelated, &format, width));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaSurfaceObject_t row = 0;
  CUDA_CHECK(cudaCreateSurfaceObject(&row, &resource));

  fill<<<1, threads>>>(row);
  texcheck::show("launch", cudaGetLastError());
#ifdef FIXED
  texcheck::show("kernel", cudaDeviceSynchronize());
#else
  texcheck::undefined("which call notices a fault, and what a reset does after it");
#endif

  const cudaError_t freed = cudaFreeArray(unrelated);
  texcheck::show("cudaFreeArray of an unrelated array", freed);
  if (freed != cudaSuccess) {
    texcheck::show("cudaGetLastError", cudaGetLastError());
    texcheck::show("cudaMalloc of one byte", cudaMalloc(&memory, 1));
    texcheck::show("cudaDeviceReset", cudaDeviceReset());
    texcheck::show("cudaMalloc of one byte", cudaMalloc(&memory, 1));
    return texcheck::finish(freed);
  }

  std::vector<float> texels(width);
  const size_t row_bytes = width * sizeof(float);
  CUDA_CHECK(cudaMemcpy2DFromArray(texels.data(), row_bytes, array, 0, 0, row_bytes, 1,
                                   cudaMemcpyDeviceToHost));
  texcheck::expect("row", texels, texcheck::numbered(width));
  CUDA_CHECK(cudaDestroySurfaceObject(row));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
