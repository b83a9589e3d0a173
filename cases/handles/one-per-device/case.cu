// An array and its texture belong to the device that was current when they were created.
// texcheck: all-devices
// texcheck: finds foreign-handle
#include <texcheck/case.hpp>

constexpr int width = 4, height = 2;
constexpr size_t row_bytes = width * sizeof(float);

struct device_image {
  cudaArray_t array = nullptr;
  cudaTextureObject_t texture = 0;
};

__global__ void read_image(cudaTextureObject_t image, float* out) {
  const int x = threadIdx.x, y = threadIdx.y;
  out[y * width + x] = tex2D<float>(image, x + 0.5f, y + 0.5f);
}

// Gives `device` an array and a texture of its own, filled from memory on device 0.
device_image create_on(int device, float* source) {
  CUDA_CHECK(cudaSetDevice(device));
  device_image image;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CUDA_CHECK(cudaMallocArray(&image.array, &format, width, height));

  cudaMemcpy3DPeerParms copy{};
  copy.srcDevice = 0;
  copy.srcPtr = make_cudaPitchedPtr(source, row_bytes, width, height);
  copy.dstDevice = device;
  copy.dstArray = image.array;
  copy.extent = make_cudaExtent(width, height, 1);
  CUDA_CHECK(cudaMemcpy3DPeer(&copy));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = image.array;
  const cudaTextureDesc sampling{};
  CUDA_CHECK(cudaCreateTextureObject(&image.texture, &resource, &sampling, nullptr));
  return image;
}

int main() {
  int devices = 0;
  CUDA_CHECK(cudaGetDeviceCount(&devices));
#ifndef FIXED
  texcheck::undefined("a handle is used on a device that did not create it");
  if (devices < 2) texcheck::skip("needs two GPUs");
#endif

  const std::vector<float> texels = texcheck::numbered(width, height);
  float* source = nullptr;
  CUDA_CHECK(cudaMalloc(&source, row_bytes * height));
  CUDA_CHECK(cudaMemcpy(source, texels.data(), row_bytes * height, cudaMemcpyHostToDevice));

  std::vector<device_image> images(devices);
#ifdef FIXED
  for (int device = 0; device < devices; ++device) images[device] = create_on(device, source);
#else
  images.assign(devices, create_on(0, source));
#endif

  // The output does not mention the number of devices, so one golden serves every machine.
  size_t wrong_devices = 0;
  for (int device = 0; device < devices; ++device) {
    CUDA_CHECK(cudaSetDevice(device));
    const texcheck::output out(texels.size());
    read_image<<<1, dim3(width, height)>>>(images[device].texture, out.data());
    CUDA_CHECK(cudaDeviceSynchronize());
    if (device == 0) texcheck::expect("image on device 0", out.download(), texels, width);
    if (out.download() != texels) ++wrong_devices;
  }
  texcheck::expect("devices that fetched something else", wrong_devices, 0);

#ifndef FIXED
  images.resize(1);  // there is just one to destroy
#endif
  for (int device = 0; device < static_cast<int>(images.size()); ++device) {
    CUDA_CHECK(cudaSetDevice(device));
    CUDA_CHECK(cudaDestroyTextureObject(images[device].texture));
    CUDA_CHECK(cudaFreeArray(images[device].array));
  }
  CUDA_CHECK(cudaFree(source));
  return texcheck::finish();
}
