// The two 16-bit float formats. Half has 10 fraction bits, and bfloat has 7.
#pragma once

#include <algorithm>
#include <cmath>
#include <texcheck/sampler/channel.hpp>

#include "sim/kernel/lanes.hpp"

namespace texcheck::sim {

inline double from_half(u16 bits) { return from_bits<float>(detail::widen_half(bits)); }
inline double from_bfloat(u16 bits) { return from_bits<float>(u32{bits} << 16); }

/// In the current rounding mode.
template <int Fraction>
u16 narrowed(double value) {
  constexpr int lowest_exponent = 2 - (1 << (14 - Fraction));
  constexpr u32 infinity = 0x7fff >> Fraction << Fraction;
  if (std::isnan(value)) return 0x7fff;
  const u32 sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return static_cast<u16>(sign | infinity);

  const int exponent =
      std::max(static_cast<int>(bits_of(value) >> 52 & 0x7ff) - 1023, lowest_exponent);
  const double units = std::nearbyint(value * detail::double_power(Fraction - exponent));
  // The leading bit of a normal number adds the last 1 to the exponent field.
  const u32 magnitude =
      ((exponent - lowest_exponent) << Fraction) + static_cast<u32>(std::fabs(units));
  const bool rounds_outward = std::nearbyint(std::copysign(0.75, value)) != 0;
  return static_cast<u16>(sign | std::min(magnitude, rounds_outward ? infinity : infinity - 1));
}

inline u16 to_half(double value) { return narrowed<10>(value); }
inline u16 to_bfloat(double value) { return narrowed<7>(value); }

}  // namespace texcheck::sim
