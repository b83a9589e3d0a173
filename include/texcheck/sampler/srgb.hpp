// sRGB texels, which are decoded by a table before they are filtered.
#pragma once

#include "basics.hpp"

namespace texcheck::detail {

/// Measured. It is the sRGB curve rounded to 8 bits, with one exponent for each run of 8 codes.
TEXCHECK_HD inline float srgb_decode(std::uint32_t code) {
  static constexpr std::uint16_t table[256] = {
      0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,
      66,    72,    78,    85,    92,    99,    107,   115,   123,   131,   140,   150,   159,
      169,   180,   190,   201,   213,   224,   236,   250,   262,   276,   290,   304,   318,
      332,   348,   364,   380,   396,   412,   430,   448,   466,   484,   504,   524,   544,
      564,   584,   604,   624,   648,   672,   692,   716,   740,   764,   788,   816,   840,
      864,   896,   920,   944,   976,   1000,  1032,  1064,  1088,  1120,  1152,  1184,  1216,
      1248,  1280,  1312,  1352,  1384,  1416,  1456,  1488,  1528,  1560,  1600,  1640,  1672,
      1712,  1752,  1792,  1832,  1872,  1920,  1952,  2000,  2048,  2080,  2128,  2176,  2224,
      2272,  2320,  2368,  2416,  2464,  2512,  2560,  2608,  2656,  2704,  2752,  2816,  2864,
      2912,  2976,  3024,  3072,  3136,  3184,  3248,  3296,  3360,  3424,  3472,  3536,  3600,
      3664,  3712,  3776,  3840,  3904,  3968,  4032,  4096,  4160,  4224,  4288,  4352,  4416,
      4512,  4576,  4640,  4704,  4768,  4864,  4928,  4992,  5056,  5152,  5216,  5280,  5376,
      5440,  5536,  5600,  5696,  5760,  5824,  5920,  6016,  6080,  6176,  6240,  6336,  6400,
      6496,  6592,  6688,  6752,  6848,  6944,  7008,  7104,  7200,  7296,  7392,  7488,  7584,
      7680,  7744,  7872,  7936,  8064,  8128,  8256,  8320,  8448,  8512,  8640,  8768,  8832,
      8960,  9024,  9152,  9280,  9344,  9472,  9600,  9664,  9792,  9920,  9984,  10112, 10240,
      10304, 10432, 10560, 10688, 10816, 10880, 11008, 11136, 11264, 11392, 11456, 11584, 11712,
      11840, 11968, 12096, 12224, 12352, 12480, 12608, 12736, 12864, 12992, 13120, 13248, 13376,
      13504, 13632, 13760, 13888, 14016, 14144, 14272, 14400, 14528, 14656, 14848, 14976, 15104,
      15232, 15360, 15488, 15616, 15744, 16000, 16128, 16256, 16384};
  return static_cast<float>(table[code]) * 0x1p-14f;
}

/// The exponent that the table stores with a code, biased as a float's.
TEXCHECK_HD inline int srgb_exponent(std::uint32_t code) {
  return magnitude_of(bits_of(srgb_decode(greater(code | 7, 31U)))) >> fraction_bits;
}

/// The driver stores a border colour as the nearest code, by a curve with a rounded exponent. Each
/// step is taken in double and rounded to float, so that a compiler cannot fuse two of them.
inline std::uint32_t srgb_encode(float colour) {
  const auto single = [](double value) -> double {
    const volatile auto kept = static_cast<float>(value);
    return kept;
  };
  const double linear = greater(tamed(colour, 1), 0.0f);
  const double encoded = linear < 0.0031308
                             ? single(linear * 12.92f)
                             : single(1.055f * single(std::pow(linear, 0.41666f))) - 0.055f;
  return static_cast<std::uint32_t>(std::nearbyint(single(single(encoded) * 255)));
}

}  // namespace texcheck::detail
