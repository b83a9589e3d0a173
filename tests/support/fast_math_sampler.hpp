#pragma once

#include <texcheck/sampler.hpp>

namespace texcheck::test {

/// The fetch as a program built with -ffast-math makes it, with subnormals flushed to zero.
[[gnu::visibility("default")]] texel fast_math_fetch(const image& texels,
                                                     const cudaTextureDesc& sampling,
                                                     const request& what);

}  // namespace texcheck::test
