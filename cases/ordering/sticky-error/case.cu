// A kernel's fault is reported by whichever call waits for the kernel, and by every call after it.
// texcheck: finds surface-out-of-range
#include <texcheck/case.hpp>

constexpr int width = 4, threads = 8;

__global__ void read_row(cudaSurfaceObject_t row, float* out) {
  __nanosleep(1000000);  // stands for real work, so that the launch returns before the fault
#ifdef FIXED
  if (threadIdx.x >= width) return;
#endif
  out[threadIdx.x] = surf1Dread<float>(row, threadIdx.x * sizeof(float));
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
  const std::vector<float> texels = texcheck::numbered(width);
  const size_t row_bytes = width * sizeof(float);
  CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), row_bytes, row_bytes, 1,
                                 cudaMemcpyHostToDevice));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaSurfaceObject_t row = 0;
  CUDA_CHECK(cudaCreateSurfaceObject(&row, &resource));

  const texcheck::output out(width);
  read_row<<<1, threads>>>(row, out.data());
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
    std::exit(texcheck::finish(freed));  // there is no context left to clean up in
  }

  texcheck::expect("row", out.download(), texels);
  CUDA_CHECK(cudaDestroySurfaceObject(row));
  CUDA_CHECK(cudaFreeArray(array));
  return texcheck::finish();
}
