#include "sim/runtime/properties.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>

#include "rules/calls/object.hpp"

namespace texcheck::sim {
namespace {

void set(int* field, std::initializer_list<int> values) { std::ranges::copy(values, field); }

void set_texture_limits(cudaDeviceProp& p) {
  p.textureAlignment = p.surfaceAlignment = 512;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = 131072;
  p.maxTexture1DMipmap = p.maxSurface1D = p.maxTextureCubemap = p.maxSurfaceCubemap = 32768;
  set(p.maxTexture2DLinear, {131072, 65000, 2097120});
  set(p.maxTexture3DAlt, {8192, 8192, 32768});
  for (int* field : {p.maxTexture2D, p.maxSurface2D}) set(field, {131072, 65536});
  for (int* field : {p.maxTexture2DMipmap, p.maxTexture2DGather}) set(field, {32768, 32768});
  for (int* field : {p.maxTexture3D, p.maxSurface3D}) set(field, {16384, 16384, 16384});
  for (int* field : {p.maxTexture1DLayered, p.maxSurface1DLayered}) set(field, {32768, 2048});
  for (int* field : {p.maxTexture2DLayered, p.maxSurface2DLayered})
    set(field, {32768, 32768, 2048});
  for (int* field : {p.maxTextureCubemapLayered, p.maxSurfaceCubemapLayered})
    set(field, {32768, 2046});
}

void set_launch_limits(cudaDeviceProp& p) {
  p.multiProcessorCount = 132;
  p.warpSize = 32;
  p.maxThreadsPerBlock = 1024;
  p.maxThreadsPerMultiProcessor = 2048;
  p.maxBlocksPerMultiProcessor = 32;
  set(p.maxThreadsDim, {1024, 1024, 64});
  set(p.maxGridSize, {2147483647, 65535, 65535});
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.sharedMemPerBlock = 48 << 10;
  p.sharedMemPerBlockOptin = 227 << 10;
  p.sharedMemPerMultiprocessor = 228 << 10;
  p.reservedSharedMemPerBlock = 1 << 10;
}

using attribute_map = std::map<int, std::size_t>;

template <class T, std::size_t Count>
void add(attribute_map& to, const std::array<cudaDeviceAttr, Count>& names,
         const T (&values)[Count]) {
  for (std::size_t i = 0; i < Count; ++i) to[names[i]] = values[i];
}

// clang-format off
#define ONE(attribute, value) all[cudaDevAttr##attribute] = value
#define TWO(kind, a, b) add(all, std::array{cudaDevAttrMax##kind##a, cudaDevAttrMax##kind##b}, p.max##kind)
#define THREE(kind, c) add(all, std::array{cudaDevAttrMax##kind##Width, cudaDevAttrMax##kind##Height, cudaDevAttrMax##kind##c}, p.max##kind)
// clang-format on

void add_texture_limits(attribute_map& all, const cudaDeviceProp& p) {
  ONE(TextureAlignment, p.textureAlignment);
  ONE(TexturePitchAlignment, p.texturePitchAlignment);
  ONE(SurfaceAlignment, p.surfaceAlignment);
  ONE(MaxTexture1DWidth, p.maxTexture1D);
  ONE(MaxTexture1DLinearWidth, rules::widest_linear_texture);
  ONE(MaxTexture1DMipmappedWidth, p.maxTexture1DMipmap);
  ONE(MaxTexture2DMipmappedWidth, p.maxTexture2DMipmap[0]);
  ONE(MaxTexture2DMipmappedHeight, p.maxTexture2DMipmap[1]);
  ONE(MaxTexture3DWidthAlt, p.maxTexture3DAlt[0]);
  ONE(MaxTexture3DHeightAlt, p.maxTexture3DAlt[1]);
  ONE(MaxTexture3DDepthAlt, p.maxTexture3DAlt[2]);
  ONE(MaxTextureCubemapWidth, p.maxTextureCubemap);
  ONE(MaxSurface1DWidth, p.maxSurface1D);
  ONE(MaxSurfaceCubemapWidth, p.maxSurfaceCubemap);
  TWO(Texture2D, Width, Height);
  TWO(Surface2D, Width, Height);
  TWO(Texture2DGather, Width, Height);
  TWO(Texture1DLayered, Width, Layers);
  TWO(Surface1DLayered, Width, Layers);
  TWO(TextureCubemapLayered, Width, Layers);
  TWO(SurfaceCubemapLayered, Width, Layers);
  THREE(Texture2DLinear, Pitch);
  THREE(Texture3D, Depth);
  THREE(Surface3D, Depth);
  THREE(Texture2DLayered, Layers);
  THREE(Surface2DLayered, Layers);
}

void add_launch_limits(attribute_map& all, const cudaDeviceProp& p) {
  add(all, std::array{cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ},
      p.maxThreadsDim);
  add(all, std::array{cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ},
      p.maxGridSize);
  ONE(MultiProcessorCount, p.multiProcessorCount);
  ONE(WarpSize, p.warpSize);
  ONE(MaxThreadsPerBlock, p.maxThreadsPerBlock);
  ONE(MaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor);
  ONE(MaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor);
  ONE(MaxRegistersPerBlock, p.regsPerBlock);
  ONE(MaxRegistersPerMultiprocessor, p.regsPerMultiprocessor);
  ONE(MaxSharedMemoryPerBlock, p.sharedMemPerBlock);
  ONE(MaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin);
  ONE(MaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor);
  ONE(ReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock);
}

void add_features(attribute_map& all, const cudaDeviceProp& p) {
  ONE(ComputeCapabilityMajor, p.major);
  ONE(ComputeCapabilityMinor, p.minor);
  ONE(ComputeMode, cudaComputeModeDefault);
  ONE(ClockRate, 1980000);
  ONE(MemoryClockRate, 2619000);
  ONE(KernelExecTimeout, 0);
  ONE(GpuOverlap, 1);
  ONE(SingleToDoublePrecisionPerfRatio, 2);
  ONE(TotalConstantMemory, p.totalConstMem);
  ONE(MaxPitch, p.memPitch);
  ONE(GlobalMemoryBusWidth, p.memoryBusWidth);
  ONE(L2CacheSize, p.l2CacheSize);
  ONE(Integrated, p.integrated);
  ONE(CanMapHostMemory, p.canMapHostMemory);
  ONE(ConcurrentKernels, p.concurrentKernels);
  ONE(EccEnabled, p.ECCEnabled);
  ONE(PciBusId, p.pciBusID);
  ONE(PciDeviceId, p.pciDeviceID);
  ONE(PciDomainId, p.pciDomainID);
  ONE(TccDriver, p.tccDriver);
  ONE(IsMultiGpuBoard, p.isMultiGpuBoard);
  ONE(AsyncEngineCount, p.asyncEngineCount);
  ONE(UnifiedAddressing, p.unifiedAddressing);
  ONE(StreamPrioritiesSupported, p.streamPrioritiesSupported);
  ONE(GlobalL1CacheSupported, p.globalL1CacheSupported);
  ONE(LocalL1CacheSupported, p.localL1CacheSupported);
  ONE(ManagedMemory, p.managedMemory);
  ONE(ConcurrentManagedAccess, p.concurrentManagedAccess);
  ONE(PageableMemoryAccess, p.pageableMemoryAccess);
  ONE(ComputePreemptionSupported, p.computePreemptionSupported);
  ONE(CanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem);
  ONE(HostRegisterSupported, p.hostRegisterSupported);
  ONE(CooperativeLaunch, p.cooperativeLaunch);
  ONE(MemoryPoolsSupported, p.memoryPoolsSupported);
}

}  // namespace

cudaDeviceProp properties_of(int device) {
  cudaDeviceProp p{};
  std::snprintf(p.name, sizeof p.name, "NVIDIA H100 80GB HBM3 (simulated)");
  p.uuid.bytes[0] = static_cast<char>(p.pciBusID = device + 1);
  p.major = 9;
  p.totalGlobalMem = std::size_t{81079} << 20;
  p.totalConstMem = 64 << 10;
  p.memPitch = 2147483647;
  p.memoryBusWidth = 5120;
  p.l2CacheSize = 50 << 20;
  p.asyncEngineCount = 3;
  p.canMapHostMemory = p.concurrentKernels = p.ECCEnabled = p.unifiedAddressing = 1;
  p.streamPrioritiesSupported = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.managedMemory = p.concurrentManagedAccess = p.computePreemptionSupported = 1;
  p.canUseHostPointerForRegisteredMem = p.hostRegisterSupported = 1;
  p.cooperativeLaunch = p.memoryPoolsSupported = 1;
  set_texture_limits(p);
  set_launch_limits(p);
  return p;
}

std::optional<int> attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr which) {
  attribute_map all;
  add_texture_limits(all, properties);
  add_launch_limits(all, properties);
  add_features(all, properties);
  const auto found = all.find(which);
  return found == all.end() ? std::nullopt : std::optional(static_cast<int>(found->second));
}

}  // namespace texcheck::sim
