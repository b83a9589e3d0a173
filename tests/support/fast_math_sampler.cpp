#include "fast_math_sampler.hpp"

#include <cfenv>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace texcheck::test {

texel fast_math_fetch(const image& texels, const cudaTextureDesc& sampling, const request& what) {
  std::fenv_t before;
  std::fegetenv(&before);
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  const texel result = sampler(texels, sampling).fetch(what);
  std::fesetenv(&before);
  return result;
}

}  // namespace texcheck::test
