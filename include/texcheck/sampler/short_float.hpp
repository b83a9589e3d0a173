// The 10-bit floating point in which the texture unit measures gradients. Every step truncates.
#pragma once

#include "basics.hpp"

namespace texcheck::detail {

/// mantissa * 2^(exponent - 9), where the mantissa's magnitude is 0 or from 512 to 1023.
struct short_float {
  int mantissa = 0, exponent = -1000;

  /// value * 2^scale
  TEXCHECK_HD static short_float of(int value, int scale = 0) {
    if (value == 0) return {};
    const int magnitude = value < 0 ? -value : value;
    const int excess = bit_width(magnitude) - 10;
    const int kept = excess > 0 ? magnitude >> excess : magnitude << -excess;
    return {value < 0 ? -kept : kept, scale + excess + 9};
  }

  /// NaN and subnormals are 0, and infinity is merely large.
  TEXCHECK_HD static short_float of_float(float value) {
    const std::uint32_t bits = bits_of(tamed(value, 0x1p127f));
    if (bits == 0) return {};
    const int magnitude = magnitude_of(bits), kept = 512 | (magnitude >> 14 & 511);
    return {(bits & sign_bit) != 0 ? -kept : kept, (magnitude >> fraction_bits) - exponent_bias};
  }

  [[nodiscard]] TEXCHECK_HD short_float magnitude() const {
    return {mantissa < 0 ? -mantissa : mantissa, exponent};
  }
  TEXCHECK_HD short_float operator-() const { return {-mantissa, exponent}; }

  /// For magnitudes.
  TEXCHECK_HD bool operator<(short_float other) const {
    return exponent != other.exponent ? exponent < other.exponent : mantissa < other.mantissa;
  }

  /// The smaller term keeps one guard bit.
  TEXCHECK_HD short_float operator+(short_float other) const {
    const int top = greater(exponent, other.exponent);
    const auto aligned = [top](short_float v) {
      return 2 * v.mantissa / (1 << lesser(top - v.exponent, 11));
    };
    return of(aligned(*this) + aligned(other), top - 10);
  }

  /// Each partial product is cut to 12 fraction bits, and `compensation` makes up for the loss.
  [[nodiscard]] TEXCHECK_HD short_float times(short_float positive, int compensation) const {
    if (mantissa == 0) return {};
    int sum = compensation;
    for (int shift = 0; shift <= 9; ++shift) {
      if ((positive.mantissa >> (9 - shift) & 1) != 0) sum += (magnitude().mantissa << 3) >> shift;
    }
    return of(mantissa < 0 ? -sum : sum, exponent + positive.exponent - 12);
  }

  /// In 1/256. The table is measured; it is within 1 of the logarithm at the middle of each step.
  [[nodiscard]] TEXCHECK_HD int log2() const {
    static constexpr std::uint8_t table[256] = {
        0,   2,   4,   5,   6,   8,   9,   11,  12,  13,  15,  16,  18,  19,  20,  22,  23,  24,
        26,  27,  28,  30,  31,  32,  34,  35,  36,  38,  39,  40,  42,  43,  44,  45,  47,  48,
        49,  50,  52,  53,  54,  55,  57,  58,  59,  60,  62,  63,  64,  65,  66,  68,  69,  70,
        71,  72,  74,  75,  76,  77,  78,  79,  81,  82,  83,  84,  85,  86,  88,  89,  90,  91,
        92,  93,  94,  95,  97,  98,  99,  100, 101, 102, 103, 104, 105, 106, 107, 109, 110, 111,
        112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129,
        130, 131, 132, 133, 135, 136, 137, 137, 138, 139, 140, 141, 142, 143, 144, 145, 146, 147,
        148, 149, 150, 151, 152, 153, 154, 155, 156, 157, 158, 159, 160, 161, 162, 162, 163, 164,
        165, 166, 167, 168, 169, 170, 171, 172, 173, 173, 174, 175, 176, 177, 178, 179, 180, 181,
        181, 182, 183, 184, 185, 186, 187, 188, 188, 189, 190, 191, 192, 193, 194, 195, 195, 196,
        197, 198, 199, 200, 200, 201, 202, 203, 204, 205, 205, 206, 207, 208, 209, 210, 210, 211,
        212, 213, 214, 214, 215, 216, 217, 218, 218, 219, 220, 221, 222, 222, 223, 224, 225, 226,
        226, 227, 228, 229, 229, 230, 231, 232, 233, 233, 234, 235, 236, 236, 237, 238, 239, 239,
        240, 241, 242, 242, 243, 244, 245, 245, 246, 247, 248, 248, 249, 250, 251, 251, 252, 253,
        253, 254, 255, 255};
    return exponent * 256 + table[mantissa >> 1 & 255];
  }
};

}  // namespace texcheck::detail
