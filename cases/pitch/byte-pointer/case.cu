// A pitch counts bytes, so add it to a pointer to bytes. Two ways of avoiding that cast go wrong.
// texcheck: finds pitch-padding
#include <texcheck/case.hpp>

constexpr int width = 4, height = 12;
constexpr int rows_read = 3;  // few enough that even the wrong rows lie inside the image

#ifdef FIXED
template <class T>
__device__ const T* row_of(const T* image, size_t pitch, int y) {
  return reinterpret_cast<const T*>(reinterpret_cast<const char*>(image) + y * pitch);
}
#else
// Pointer arithmetic multiplies the pitch by sizeof(float).
__device__ const float* row_of(const float* image, size_t pitch, int y) {
  return image + y * pitch;
}

// The division drops a remainder, since 12 does not divide the pitch.
__device__ const float3* row_of(const float3* image, size_t pitch, int y) {
  return image + y * (pitch / sizeof(float3));
}
#endif

__global__ void read_grey(const float* image, size_t pitch, float* out) {
  out[threadIdx.y * width + threadIdx.x] = row_of(image, pitch, threadIdx.y)[threadIdx.x];
}

// Which wrong floats a shifted row holds depends on the pitch, so this only says if it is shifted.
__global__ void check_colour(const float3* image, size_t pitch, float* intact) {
  const int y = threadIdx.x;
  const float3 first = row_of(image, pitch, y)[0];
  intact[y] = first.x == 10 * y && first.y == 10 * y + 1 && first.z == 10 * y + 2 ? 1 : 0;
}

template <class T>
T* upload_numbered(size_t& pitch) {
  const size_t row_bytes = width * sizeof(T);
  const std::vector<float> values = texcheck::numbered(row_bytes / sizeof(float), height);
  T* image = nullptr;
  CUDA_CHECK(cudaMallocPitch(&image, &pitch, row_bytes, height));
  CUDA_CHECK(cudaMemset(image, 0, pitch * height));
  CUDA_CHECK(cudaMemcpy2D(image, pitch, values.data(), row_bytes, row_bytes, height,
                          cudaMemcpyHostToDevice));
  return image;
}

int main() {
  size_t grey_pitch = 0, colour_pitch = 0;
  float* grey = upload_numbered<float>(grey_pitch);
  float3* colour = upload_numbered<float3>(colour_pitch);

  const texcheck::output rows(width * rows_read), intact(rows_read);
  read_grey<<<1, dim3(width, rows_read)>>>(grey, grey_pitch, rows.data());
  check_colour<<<1, rows_read>>>(colour, colour_pitch, intact.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("float rows 0 to 2", rows.download(), texcheck::numbered(width, rows_read),
                   width);
  texcheck::expect("float3 rows 0 to 2 start at their first pixel", intact.download(), {1, 1, 1});

  CUDA_CHECK(cudaFree(grey));
  CUDA_CHECK(cudaFree(colour));
  return texcheck::finish();
}
