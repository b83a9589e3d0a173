// The weighted sum of floating-point texels. The hardware aligns four texels at a time to their
// largest exponent, drops the bits that fall off, and rounds once at the end.
#pragma once

#include "basics.hpp"

namespace texcheck::detail {

struct float_kind {
  int result_bits;      ///< significant bits of a result
  int aligned_bits;     ///< bits kept of each texel, counted from the top of the largest
  int lowest_exponent;  ///< biased as a float's; nothing is aligned below it
  std::uint32_t nan;
};

TEXCHECK_INLINE float_kind single_kind() { return {24, 28, 1, 0x7fffffff}; }
TEXCHECK_INLINE float_kind half_kind() { return {11, 15, 113, 0x7fffe000}; }
TEXCHECK_INLINE float_kind srgb_kind() { return {11, 8, 1, 0}; }

/// A sum so far, and what it needs to know of signs, infinities and NaN.
struct partial_sum {
  /// In 1/256 of the last aligned bit. It is exact, as it never has more than 42 significant bits.
  double units = 0;
  int exponent = 0;  ///< of the first aligned bit, biased as a float's
  /// The largest texel bits, compared as signed and as unsigned integers.
  int most_positive = INT32_MIN;
  std::uint32_t most_negative = 0;
};

TEXCHECK_INLINE partial_sum sum_quad(const std::uint32_t (&texels)[4], const int (&weights)[4],
                                     float_kind kind) {
  partial_sum sum;
  int magnitudes[4], largest = kind.lowest_exponent << fraction_bits;
  for (int i = 0; i < 4; ++i) {
    sum.most_positive = greater(sum.most_positive, static_cast<int>(texels[i]));
    sum.most_negative = greater(sum.most_negative, texels[i]);
    magnitudes[i] = magnitude_of(only_if(weights[i] != 0, texels[i]));
    largest = greater(largest, magnitudes[i]);
  }
  sum.exponent = largest >> fraction_bits;

  // Texels become integers that count the last aligned bit. Those below it, and subnormals, are 0.
  const int last_bit = sum.exponent - (kind.aligned_bits - 1);
  const int too_small = (greater(last_bit, 1) << fraction_bits) - 1;
  const std::uint32_t rescale = static_cast<std::uint32_t>(exponent_bias - last_bit)
                                << fraction_bits;
  for (int i = 0; i < 4; ++i) {
    const float aligned = float_of(only_if(magnitudes[i] > too_small, texels[i] + rescale));
    sum.units += static_cast<double>(static_cast<int>(aligned)) * weights[i];
  }
  return sum;
}

/// A term in eighths of a unit of the accumulator, rounded down.
TEXCHECK_INLINE double in_eighths(const partial_sum& term, int exponent) {
  const double exact = term.units * float_power(greater(3 + term.exponent - exponent, -64));
  // Unlike floor(), these two steps become vector code under a compiler's default flags.
  const double near = nearbyint(exact);
  return near - bit_cast<double>(bit_cast<std::uint64_t>(1.0) &
                                 (0 - static_cast<std::uint64_t>(near > exact)));
}

/// Adds a mip level's one or two slices to the sum so far. The accumulator's exponent moves in
/// steps of four.
TEXCHECK_INLINE partial_sum accumulate(const partial_sum& a, const partial_sum& b,
                                       const partial_sum& c) {
  const int exponent = greater(a.exponent, greater(b.exponent, c.exponent)) | 3;
  const double so_far = a.units == 0 ? 0 : in_eighths(a, exponent);
  return {(so_far + in_eighths(b, exponent) + in_eighths(c, exponent)) / 8, exponent,
          greater(a.most_positive, greater(b.most_positive, c.most_positive)),
          greater(a.most_negative, greater(b.most_negative, c.most_negative))};
}

/// The sum as the bits of a float, rounded to the kind's precision with ties away from zero.
TEXCHECK_INLINE std::uint32_t rounded(const partial_sum& sum, float_kind kind) {
  const int scale = sum.exponent - exponent_bias - (kind.aligned_bits - 1) - 8;
  double units = sum.units;
  if (kind.result_bits == half_kind().result_bits && fabs(units) * double_power(scale) < 0x1p-14) {
    units =
        round(units * double_power(scale + 24)) * double_power(-scale - 24);  // a subnormal half
  }
  const std::uint64_t half_step = std::uint64_t{1} << (52 - kind.result_bits);
  const auto shortened = [&](std::uint64_t increment) {
    const std::uint64_t kept = (bit_cast<std::uint64_t>(units) + increment) & ~(2 * half_step - 1);
    return bits_of(static_cast<float>(bit_cast<double>(kept)));
  };
  const std::uint32_t unscaled = shortened(half_step);

  // A result below the normal range is rounded as a subnormal, and is 0 if it still is one.
  const bool normal = ((magnitude_of(shortened(0)) + 1) >> fraction_bits) + lesser(scale, 0) > 0;
  const int magnitude =
      magnitude_of(unscaled + (static_cast<std::uint32_t>(scale) << fraction_bits));
  const std::uint32_t scaled = only_if(normal, greater(magnitude, 1 << fraction_bits));
  // A sum of 0 is -0 only if every texel is, or is a negative subnormal.
  const bool all_tiny = sum.most_negative < (sign_bit | 1 << fraction_bits);
  const std::uint32_t finite =
      scaled | ((unscaled | only_if(all_tiny, sum.most_positive)) & sign_bit);

  // Each is 1 for an infinity of its sign and more for a NaN, so opposite infinities add up to NaN.
  constexpr std::uint32_t largest_finite = infinity_bits - 1;
  const std::uint32_t above = greater<int>(sum.most_positive, largest_finite) - largest_finite;
  const std::uint32_t below =
      greater(sum.most_negative, sign_bit | largest_finite) - (sign_bit | largest_finite);
  const auto excess = static_cast<int>(above + below);
  const std::uint32_t infinite = excess > 1 ? kind.nan : infinity_bits | below << 31;
  return only_if(excess == 0, finite) | only_if(excess != 0, infinite);
}

}  // namespace texcheck::detail
