#pragma once

#include <cstdint>
#include <texcheck/sampler/basics.hpp>

namespace texcheck::conform {

/// Random numbers that depend only on their two keys, alike on the host and the device. The
/// generator is SplitMix64.
class dice {
 public:
  TEXCHECK_HD dice(std::uint64_t seed, std::uint64_t index) : state_(mixed(mixed(seed) + index)) {}

  TEXCHECK_HD static std::uint64_t mixed(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
  }

  TEXCHECK_HD std::uint64_t wide() { return mixed(state_ += 0x9e3779b97f4a7c15); }
  TEXCHECK_HD std::uint32_t word() { return static_cast<std::uint32_t>(wide() >> 32); }

  /// From `low` to `high`, both included.
  TEXCHECK_HD int between(int low, int high) {
    return low +
           static_cast<int>(std::uint64_t{word()} * static_cast<unsigned>(high - low + 1) >> 32);
  }
  TEXCHECK_HD bool one_in(int count) { return between(1, count) == 1; }

  template <class T, class... Rest>
  TEXCHECK_HD T pick(T first, Rest... rest) {
    const T choices[] = {first, static_cast<T>(rest)...};
    return choices[between(0, sizeof...(rest))];
  }

  /// A float of either sign, from 2^low up to 2^(high + 1), uniform in its exponent.
  TEXCHECK_HD float of_magnitude(int low, int high) {
    const int exponent = between(low, high) + detail::exponent_bias;
    return detail::float_of((word() & 0x807fffff) | exponent << detail::fraction_bits);
  }

  /// From `low` up to `high`, in steps of 2^-24 of that range.
  TEXCHECK_HD double uniform(int low, int high) {
    return static_cast<double>(std::int64_t{between(0, (1 << 24) - 1)} * (high - low) +
                               std::int64_t{low} * (1 << 24)) *
           0x1p-24;
  }

  /// Zero, a subnormal, a limit, an infinity, a NaN or a round number, of either sign.
  TEXCHECK_HD float special() {
    const std::uint32_t magnitude =
        pick(0U, 1, 0x7fffff, 0x800000, 0x7f7fffff, 0x7f800000, 0x7fc00000, 0x7f800001, 0x3f000000,
             0x3f7fffff, 0x3f800000, 0x40000000);
    return detail::float_of(magnitude | (word() & detail::sign_bit));
  }

 private:
  std::uint64_t state_;
};

}  // namespace texcheck::conform
