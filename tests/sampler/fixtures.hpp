#pragma once

#include <texcheck/sampler.hpp>

namespace texcheck::test {

inline constexpr cudaChannelFormatDesc one_float{32, 0, 0, 0, cudaChannelFormatKindFloat};

inline cudaTextureDesc linear_filter(cudaTextureAddressMode mode = cudaAddressModeClamp) {
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  for (auto& axis : sampling.addressMode) axis = mode;
  return sampling;
}

}  // namespace texcheck::test
