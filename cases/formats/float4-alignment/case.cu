// A float4 load needs an address that is a multiple of 16. A struct of four floats promises only 4.
// texcheck: finds misaligned-access
#include <texcheck/case.hpp>

#ifdef FIXED
struct alignas(16) colour {
#else
struct colour {
#endif
  float r, g, b, a;
};

struct material {
  int id;
  colour tint;
};

__global__ void brighten(const float4* tint, float* out) {
  const float4 value = *tint;  // one 16-byte load
  *reinterpret_cast<float4*>(out) = make_float4(2 * value.x, 2 * value.y, 2 * value.z, value.w);
}

int main() {
  std::printf("colour: size %zu, alignment %zu, at offset %zu of material\n", sizeof(colour),
              alignof(colour), offsetof(material, tint));
  std::printf("float4: size %zu, alignment %zu\n", sizeof(float4), alignof(float4));

  const material paint{7, {1, 2, 3, 4}};
  material* device_paint = nullptr;
  CUDA_CHECK(cudaMalloc(&device_paint, sizeof(material)));
  CUDA_CHECK(cudaMemcpy(device_paint, &paint, sizeof(material), cudaMemcpyHostToDevice));

#ifndef FIXED
  texcheck::undefined("a 16-byte load from an address that is 4 past a multiple of 16");
#endif
  const texcheck::output out(4);
  brighten<<<1, 1>>>(reinterpret_cast<const float4*>(&device_paint->tint), out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  texcheck::expect("brightened", out.download(), {2, 4, 6, 4});

  CUDA_CHECK(cudaFree(device_paint));
  return texcheck::finish();
}
