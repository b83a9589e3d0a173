// A row of a host array decays to a host pointer. Wrapped in a struct, the row itself is copied.
// texcheck: finds host-pointer
#include <texcheck/case.hpp>

constexpr int streams = 2, stages = 3, width = 4;

#ifdef FIXED
struct stage_row {
  cudaTextureObject_t handles[stages];
  __host__ __device__ cudaTextureObject_t& operator[](int stage) { return handles[stage]; }
};
#else
using stage_row = cudaTextureObject_t[stages];
#endif

// Each voxel sums what every projection of this stream saw at its position.
__global__ void backproject(stage_row projections, float* slice) {
  float sum = 0;
  for (int stage = 0; stage < stages; ++stage) {
    sum += tex2D<float>(projections[stage], threadIdx.x + 0.5f, 0.5f);
  }
  slice[threadIdx.x] = sum;
}

int main() {
  // Row `stage` of layer `s` is the projection for that stage of stream s.
  const std::vector<float> projections = texcheck::numbered(width, stages, streams);
  const size_t row_bytes = width * sizeof(float);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const texcheck::output volume(streams * width);
  CUDA_CHECK(cudaDeviceSynchronize());

  cudaStream_t stream[streams];
  cudaArray_t arrays[streams][stages];
  stage_row table[streams];
  std::vector<float> want(streams * width);
  for (int s = 0; s < streams; ++s) {
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream[s], cudaStreamNonBlocking));
    for (int stage = 0; stage < stages; ++stage) {
      const float* projection = &projections[(s * stages + stage) * width];
      for (int x = 0; x < width; ++x) want[s * width + x] += projection[x];
      CUDA_CHECK(cudaMallocArray(&arrays[s][stage], &format, width, 1));
      CUDA_CHECK(cudaMemcpy2DToArrayAsync(arrays[s][stage], 0, 0, projection, row_bytes, row_bytes,
                                          1, cudaMemcpyHostToDevice, stream[s]));
      cudaResourceDesc resource{};
      resource.resType = cudaResourceTypeArray;
      resource.res.array.array = arrays[s][stage];
      const cudaTextureDesc sampling{};
      CUDA_CHECK(cudaCreateTextureObject(&table[s][stage], &resource, &sampling, nullptr));
    }
  }

#ifndef FIXED
  texcheck::undefined("a kernel reads pageable host memory");
#endif
  for (int s = 0; s < streams; ++s) {
    backproject<<<1, width, 0, stream[s]>>>(table[s], volume.data() + s * width);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("one stream's slice to a line", volume.download(), want, width);

  for (int s = 0; s < streams; ++s) {
    for (int stage = 0; stage < stages; ++stage) {
      CUDA_CHECK(cudaDestroyTextureObject(table[s][stage]));
      CUDA_CHECK(cudaFreeArray(arrays[s][stage]));
    }
    CUDA_CHECK(cudaStreamDestroy(stream[s]));
  }
  return texcheck::finish();
}
