// Small tools that work on the host and on the device. The model is made of integer and exact
// floating-point steps, so that no optimization or fast-math flag can change its results.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#ifdef __CUDACC__
#define TEXCHECK_HD __host__ __device__
#else
#define TEXCHECK_HD
#endif

/// For the inner steps of a fetch, which batch.hpp also turns into vector code.
#define TEXCHECK_INLINE TEXCHECK_HD inline __attribute__((always_inline))

namespace texcheck {

/// CUDA would reject this, or the model does not cover it. The message says which, and why.
struct refusal : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

namespace detail {

/// Throws on the host. On the device it prints the reason and ends the kernel.
TEXCHECK_HD inline void refuse_if(bool condition, const char* why) {
  if (!condition) return;
#ifdef __CUDA_ARCH__
  printf("texcheck: %s\n", why);
  __trap();
#else
  throw refusal(why);
#endif
}

template <class To, class From>
TEXCHECK_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
TEXCHECK_INLINE T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
TEXCHECK_INLINE T greater(T a, T b) {
  return a < b ? b : a;
}
template <class T>
TEXCHECK_INLINE T within(T value, T low, T high) {
  return greater(lesser(value, high), low);
}

/// `condition ? bits : 0`, in a form that a compiler does not turn into a branch.
TEXCHECK_INLINE std::uint32_t only_if(bool condition, std::uint32_t bits) {
  return bits & (0U - static_cast<std::uint32_t>(condition));
}

constexpr std::uint32_t sign_bit = 0x80000000, infinity_bits = 0x7f800000;
constexpr int fraction_bits = 23, exponent_bias = 127;

TEXCHECK_INLINE std::uint32_t bits_of(float value) { return bit_cast<std::uint32_t>(value); }
TEXCHECK_INLINE float float_of(std::uint32_t bits) { return bit_cast<float>(bits); }
/// The bits without the sign, which order as the magnitudes do.
TEXCHECK_INLINE int magnitude_of(std::uint32_t bits) { return static_cast<int>(bits & ~sign_bit); }
TEXCHECK_INLINE bool is_nan(float value) {
  return magnitude_of(bits_of(value)) > static_cast<int>(infinity_bits);
}

TEXCHECK_INLINE float float_power(int exponent) {
  return float_of((exponent + exponent_bias) << fraction_bits);
}
TEXCHECK_INLINE double double_power(int exponent) {
  return bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// An input as the texture unit reads it: NaN and subnormals are 0. Beyond `limit` it saturates.
TEXCHECK_INLINE float tamed(float value, float limit) {
  const std::uint32_t bits = bits_of(value);
  const int magnitude = magnitude_of(bits);
  const std::uint32_t kept = (bits & sign_bit) | lesser(magnitude, magnitude_of(bits_of(limit)));
  constexpr int lowest_normal = 1 << fraction_bits;
  const bool ordinary =
      static_cast<unsigned>(magnitude - lowest_normal) <= infinity_bits - lowest_normal;
  return float_of(only_if(ordinary, kept));
}

TEXCHECK_INLINE int floor_to_int(float value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(static_cast<float>(truncated) > value);
}

TEXCHECK_HD inline int bit_width(std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return 32 - __clz(static_cast<int>(value));
#else
  return value == 0 ? 0 : 32 - __builtin_clz(value);
#endif
}

}  // namespace detail
}  // namespace texcheck
