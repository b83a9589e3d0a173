#include "conform/resource.hpp"

#include <fmt/format.h>

#include "runner/error.hpp"

namespace texcheck::conform {
namespace {

void upload(const trial& what, unsigned char* texels, int level, cudaArray_t array) {
  const dimensions size = image::level_size(what.shape, what.size, level);
  const std::size_t width = size.width, height = size.height, depth = size.depth;
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {texels + what.level_offset(level), width * what.texel_bytes(), width, height};
  copy.dstArray = array;
  copy.extent = {width, height, depth};
  copy.kind = cudaMemcpyDeviceToDevice;
  check(cudaMemcpy3D(&copy), "filling an array");
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw no_room("the GPU is out of memory");
  throw runner::error(fmt::format("{} while {}", cudaGetErrorName(status), doing));
}

device_memory allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating memory");
  return device_memory(static_cast<unsigned char*>(memory));
}

resource::resource(const trial& what, unsigned char* texels) : is_surface_(what.is_surface()) {
  const cudaResourceDesc stored = store(what, texels);
  check(is_surface_ ? cudaCreateSurfaceObject(&handle_, &stored)
                    : cudaCreateTextureObject(&handle_, &stored, &what.sampling, nullptr),
        "creating the object");
}

resource::~resource() {
  (is_surface_ ? cudaDestroySurfaceObject : cudaDestroyTextureObject)(handle_);
}

cudaResourceDesc resource::store(const trial& what, unsigned char* texels) {
  cudaResourceDesc stored{};
  if (what.shape == geometry::linear) {
    stored.resType = cudaResourceTypeLinear;
    stored.res.linear = {texels, what.format, what.bytes()};
  } else if (what.shape == geometry::pitch2d) {
    stored.resType = cudaResourceTypePitch2D;
    stored.res.pitch2D = {texels, what.format, what.extent().width, what.extent().height,
                          what.pitch()};
  } else if (what.levels == 0) {
    stored.resType = cudaResourceTypeArray;
    check(
        cudaMalloc3DArray(&stored.res.array.array, &what.format, what.extent(), what.array_flags()),
        "allocating an array");
    array_.reset(stored.res.array.array);
    upload(what, texels, 0, array_.get());
  } else {
    stored.resType = cudaResourceTypeMipmappedArray;
    check(cudaMallocMipmappedArray(&stored.res.mipmap.mipmap, &what.format, what.extent(),
                                   what.levels, what.array_flags()),
          "allocating a mipmapped array");
    chain_.reset(stored.res.mipmap.mipmap);
    for (int level = 0; level < what.levels; ++level) {
      cudaArray_t array = nullptr;
      check(cudaGetMipmappedArrayLevel(&array, chain_.get(), level), "getting a mip level");
      upload(what, texels, level, array);
    }
  }
  return stored;
}

}  // namespace texcheck::conform
