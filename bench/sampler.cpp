#include <texcheck/batch.hpp>

using namespace texcheck;

/// Filters a float image, or a volume if `z` is given, with clamping. `one_by_one` times the single
/// fetch instead of the batch.
extern "C" void sample(const float* texels, std::size_t side, const float* x, const float* y,
                       const float* z, std::size_t count, float* out, bool one_by_one) {
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  const sampler model(image::array(texels, format, {side, side, z != nullptr ? side : 0}),
                      sampling);
  if (one_by_one) {
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = model.fetch<float>(z != nullptr ? request::tex3D(x[i], y[i], z[i])
                                               : request::tex2D(x[i], y[i]));
    }
  } else if (z != nullptr) {
    tex3D_batch(model, x, y, z, count, out);
  } else {
    tex2D_batch(model, x, y, count, out);
  }
}
