// The two float operations that compiled code makes before a fetch. They are spelt out so that
// subnormals, infinities and NaN come out right under fast-math flags too.
#pragma once

#include "basics.hpp"

namespace texcheck::detail {

/// Exact. Infinity becomes a finite number far above the range of float.
TEXCHECK_HD inline double widened(float value) {
  const int magnitude = magnitude_of(bits_of(value));
  double wide = magnitude < 1 << fraction_bits ? magnitude * 0x1p-149 : float_of(magnitude);
  if (magnitude >= static_cast<int>(infinity_bits)) wide = 0x1p400;
  return (bits_of(value) & sign_bit) != 0 ? -wide : wide;
}

/// Rounds to the nearest float, or gives NaN if `invalid`.
TEXCHECK_HD inline float narrowed(double value, bool invalid) {
  const double wide = fabs(value);
  std::uint32_t magnitude =
      wide < 0x1p128 - 0x1p103 ? bits_of(static_cast<float>(wide)) : infinity_bits;
  if (wide < 0x1p-126) magnitude = static_cast<std::uint32_t>(nearbyint(wide * 0x1p149));
  return float_of(invalid ? ~sign_bit : magnitude | only_if(value < 0, sign_bit));
}

TEXCHECK_HD inline bool is_infinite(float value) {
  return (bits_of(value) & ~sign_bit) == infinity_bits;
}

TEXCHECK_HD inline float float_product(float a, float b) {
  const double product = widened(a) * widened(b);
  return narrowed(product,
                  is_nan(a) || is_nan(b) || (product == 0 && (is_infinite(a) || is_infinite(b))));
}

TEXCHECK_HD inline float float_sum(float a, float b) {
  const double sum = widened(a) + widened(b);
  return narrowed(sum, is_nan(a) || is_nan(b) || (sum == 0 && is_infinite(a)));
}

}  // namespace texcheck::detail
