// Mistakes in a call's arguments.
#include <thread>

#include "scenario.cuh"

using namespace scenario;

namespace {

constexpr auto up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;

__global__ void idle() {}

void upload_first_layer(cudaArray_t to) { cudaMemcpy2DToArray(to, 0, 0, host(), 64, 64, 16, up); }

void download(cudaPitchedPtr from, cudaPos at, cudaExtent extent) {
  const cudaMemcpy3DParms copy{nullptr, at, from, nullptr, {}, {host(), 64, 0, 16}, extent, down};
  cudaMemcpy3D(&copy);
}

}  // namespace

SCENARIO("channel-format/three") {
  broken ? empty_array<float3>({4, 4, 0}) : empty_array<float4>({4, 4, 0});
}
SCENARIO("channel-format/double") {
  broken ? empty_array<double>({4, 4, 0}) : empty_array<int2>({4, 4, 0});
}
SCENARIO("array-shape") { empty_array({4, 4, broken ? 1U : 6U}, cudaArrayCubemap); }
SCENARIO("size-limit") { empty_array({4, 4, broken ? 2049U : 2048U}, cudaArrayLayered); }
SCENARIO("copy-arguments") { cudaMemcpy(memory(), host(), 4, broken ? down : up); }
SCENARIO("copy-out-of-bounds/array") { fill(array(), {broken ? 64U : 16U, 16, 1}); }
SCENARIO("copy-out-of-bounds/memory") { cudaMemcpy(memory(broken ? 16 : 64), host(), 64, up); }
SCENARIO("copy-out-of-bounds/in-a-lambda-that-the-standard-library-calls") {
  void* to = memory(broken ? 16 : 64);
  std::thread([=] { cudaMemcpy2D(to, 32, host(), 32, 32, 2, up); }).join();
}
SCENARIO("pitch-too-small") {
  cudaMemcpy2DToArray(array(), 0, 0, host(), broken ? 16 : 64, 64, 16, up);
}
SCENARIO("pitch-too-small/texture") { texture(over(memory(), 16, 4, broken ? 32 : 64)); }
SCENARIO("size-limit/no-texels") { texture(over(memory(), broken ? 0 : 64)); }
SCENARIO("offset-in-elements/array") {
  cudaMemcpy2DFromArray(host(), 64, array(), broken ? 2 : 8, 0, 8, 2, down);
}
SCENARIO("pitch-alignment") { texture(over(memory(), 10, 4, broken ? 40 : 64)); }
SCENARIO("base-alignment") { texture(over(memory() + (broken ? 8 : 128), 64)); }
SCENARIO("integer-filtering") {
  cudaTextureDesc how = sampling(cudaFilterModeLinear);
  how.readMode = broken ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  texture(over(array<short>()), how);
}
SCENARIO("normalized-read") {
  cudaTextureDesc how = sampling();
  how.readMode = cudaReadModeNormalizedFloat;
  texture(over(broken ? array<int>() : array<short>()), how);
}
SCENARIO("descriptor-field") {
  cudaTextureDesc how = sampling();
  how.seamlessCubemap = broken ? 1 : 0;
  texture(over(array()), how);
}
SCENARIO("array-as-pointer/copy") { cudaMemcpy(broken ? array() : memory<void>(), host(), 64, up); }
SCENARIO("launch-configuration") { idle<<<1, dim3(32, broken ? 33 : 32)>>>(); }

SCENARIO("width-in-elements/array") {
  cudaMemcpy2DFromArray(host(), 64, array(), 0, 0, broken ? 16 : 64, 16, down);
}
SCENARIO("width-in-elements/after-a-note") {
  cudaArray_t texels = array();
  cudaMemcpy2DToArray(texels, 0, 0, host(), 16, 16, 16, up);
  cudaMemcpy2DFromArray(host(), 64, texels, 0, 0, broken ? 16 : 64, 16, down);
}
SCENARIO("width-in-elements/after-clearing") {
  cudaArray_t texels = empty_array({16, 16, 0});
  upload_first_layer(texels);
  cudaMemcpy2DToArray(texels, 0, 0, host(), 64, broken ? 16 : 64, 16, up);
}
SCENARIO("width-in-elements/pitched") {
  download(pitched(64, 16, 2), {}, {broken ? 16U : 64U, 16, 2});
}
SCENARIO("width-in-elements/level-of-a-freed-chain") {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t chain = nullptr;
  cudaMallocMipmappedArray(&chain, &format, {32, 32, 0}, 2);
  cudaArray_t level = nullptr;
  cudaGetMipmappedArrayLevel(&level, chain, 1);
  cudaMemcpy2DToArray(level, 0, 0, host(), 64, broken ? 16 : 64, 16, up);
  cudaFreeMipmappedArray(chain);
}
SCENARIO("offset-in-elements") {
  const cudaPitchedPtr image = pitched(64, 16);
  launch([=] __device__(int x, int y) {
    static_cast<float*>(image.ptr)[y * image.pitch / 4 + x] = 1;
  });
  download(image, {broken ? 3U : 12U, 0, 0}, {8, 2, 1});
}
SCENARIO("empty-copy") { fill(array(), {16, 16, broken ? 0U : 1U}); }
SCENARIO("first-layer-only") {
  cudaArray_t layers = empty_array({16, 16, 2}, cudaArrayLayered);
  upload_first_layer(layers);
  if (!broken) fill(layers, {16, 16, 1}, {0, 0, 1});
}
SCENARIO("first-layer-only/the-others-come-first") {
  cudaArray_t layers = empty_array({16, 16, 2}, cudaArrayLayered);
  fill(layers, {16, 16, 1}, {0, 0, broken ? 0U : 1U});
  upload_first_layer(layers);
}
SCENARIO("first-layer-only/filled-by-a-kernel") {
  cudaArray_t volume = empty_array({16, 16, 2});
  const cudaSurfaceObject_t both = surface(volume);
  launch([=] __device__(int x, int y) {
    for (int z = 0; z < 2; ++z) surf3Dwrite(1.0f, both, 4 * x, y, z);
  });
  if (!broken)
    launch([=] __device__(int x, int y) { return surf3Dread<float>(both, 4 * x, y, 1); });
  upload_first_layer(volume);
}
SCENARIO("first-layer-only/a-kernel-writes-the-others") {
  cudaArray_t layers = empty_array({16, 16, 2}, cudaArrayLayered | cudaArraySurfaceLoadStore);
  const cudaSurfaceObject_t to = surface(layers);
  launch([=] __device__(int x, int y) { surf2DLayeredwrite(1.0f, to, 4 * x, y, broken ? 0 : 1); });
  for (int y = 0; y < 16; ++y) cudaMemcpy2DToArray(layers, 0, y, host(), 64, 64, 1, up);
}
SCENARIO("wrong-pitch/copy") {
  const cudaPitchedPtr image = pitched(64, 16);
  cudaMemcpy2D(image.ptr, broken ? 64 : image.pitch, host(), 64, 64, 16, up);
}
SCENARIO("wrong-pitch/flat") {
  const cudaPitchedPtr image = pitched(64, 16);
  cudaMemset(image.ptr, 0, 16 * (broken ? 64 : image.pitch));
}
SCENARIO("wrong-pitch/texture") {
  const cudaPitchedPtr image = pitched(64, 16);
  texture(over(image.ptr, 16, 16, broken ? 64 : image.pitch));
}
SCENARIO("host-pitch") {
  const cudaPitchedPtr image = pitched(64, 16);
  cudaMemcpy2D(image.ptr, image.pitch, host(), broken ? image.pitch : 64, 64, 16, up);
}
SCENARIO("slice-height") {
  cudaPitchedPtr volume = pitched(64, 16, 3);
  if (broken) volume.ysize = 5;
  download(volume, {}, {64, 5, 3});
}
SCENARIO("pitch-padding/copy") { download(pitched(broken ? 16 : 64, 16, 2), {}, {64, 16, 2}); }
SCENARIO("resource-too-large/linear") { texture(over(memory(64), broken ? 256 : 64)); }
SCENARIO("resource-too-large/pitched") {
  const cudaPitchedPtr image = pitched(64, 16);
  texture(over(image.ptr, broken ? 64 : 16, 16, image.pitch));
}
SCENARIO("unzeroed-descriptor") {
  cudaTextureDesc how = sampling();
  how.normalizedCoords = broken ? 32767 : 1;
  texture(over(array()), how);
}
SCENARIO("missing-array-flag/surface") {
  surface(array({4, 4, 0}, broken ? 0 : cudaArraySurfaceLoadStore));
}
SCENARIO("double-destroy/object") {
  const cudaTextureObject_t one = texture(over(array()));
  cudaDestroyTextureObject(one);
  cudaDestroyTextureObject(broken ? one : 0);
}
SCENARIO("double-destroy/memory") {
  float* one = memory();
  cudaFree(one);
  cudaFree(broken ? one : nullptr);
}
SCENARIO("leak/array", needs::own_process) {
  cudaArray_t one = array();
  cudaDestroyTextureObject(texture(over(one)));
  if (!broken) cudaFreeArray(one);
}
SCENARIO("leak/destroyed-at-exit", needs::own_process) {
  static const struct owner {
    cudaTextureObject_t handle;
    ~owner() { cudaDestroyTextureObject(handle); }
  } one{texture(over(memory(), 64))};
  if (broken) texture(over(memory(), 64));
}

SCENARIO("idiom/a-rectangle-of-an-image") {
  const cudaPitchedPtr image = pitched(64, 16);
  download(image, {8, 3, 0}, {16, 4, 1});
  cudaMemcpy2DToArray(array(), 16, 2, host(), 64, 16, 8, up);
}
SCENARIO("idiom/strips-that-make-up-an-image") {
  cudaArray_t whole = empty_array({16, 16, 0});
  for (std::size_t x = 0; x < 64; x += 16) cudaMemcpy2DToArray(whole, x, 0, host(), 64, 16, 16, up);
  fetch_all(texture(over(whole)));
}
SCENARIO("idiom/strips-from-right-to-left") {
  cudaArray_t whole = empty_array({16, 16, 0});
  for (int x = 48; x >= 0; x -= 16) cudaMemcpy2DToArray(whole, x, 0, host(), 64, 16, 16, up);
}
SCENARIO("idiom/updating-the-first-layer") {
  for (cudaArray_t filled : {array({16, 16, 2}, cudaArrayLayered), array({16, 16, 2}),
                             array({16, 16, 6}, cudaArrayCubemap)}) {
    // NOLINTNEXTLINE(clang-diagnostic-deprecated-declarations)
    broken ? upload_first_layer(filled) : void(cudaMemcpyToArray(filled, 0, 0, host(), 1024, up));
  }
}
SCENARIO("idiom/updating-the-left-edge") {
  cudaArray_t texels = empty_array({16, 16, 0});
  upload_first_layer(texels);
  fetch_all(texture(over(texels)));
  cudaMemcpy2DToArray(texels, 0, 0, host(), 64, 16, 16, up);
  const cudaPitchedPtr image = pitched(64, 16);
  for (const std::size_t width : {64, 4})
    cudaMemcpy2D(image.ptr, image.pitch, host(), 64, width, 16, up);
}
SCENARIO("idiom/a-volume-that-is-narrow-and-deep") { texture(over(empty_array({2, 2, 20000}, 0))); }
SCENARIO("idiom/every-other-row") {
  const cudaPitchedPtr image = pitched(64, 16);
  cudaMemcpy2D(host(), 64, image.ptr, 2 * image.pitch, 64, 8, down);
  texture(over(image.ptr, 16, 8, 2 * image.pitch));
}
