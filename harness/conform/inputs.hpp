// A trial's texels and accesses, computed from their index. The host and the device get the same
// bits: no step here multiplies and adds inexactly, which a compiler could fuse. Each roll is a
// statement of its own, as compilers order a call's arguments differently.
#pragma once

#include <texcheck/sampler.hpp>
#include <texcheck/surface.hpp>

#include "conform/dice.hpp"
#include "conform/trial.hpp"

namespace texcheck::conform {

TEXCHECK_HD inline std::uint32_t float_texel(const trial& what, dice& roll) {
  const bool half = what.format.x == 16;
  const int fraction = half ? 10 : 23, top = half ? 31 : 255, one = top / 2;
  const std::uint32_t sign = 1U << (what.format.x - 1), ones = (1U << fraction) - 1,
                      bits = roll.word();
  const auto with_exponent = [&](int low, int high) {
    return (bits & (sign | ones)) | roll.between(low, high) << fraction;
  };
  const std::uint32_t infinity = top << fraction;
  switch (what.texels) {
    case texel_mix::narrow:
      return with_exponent(one - 3, one + 3);
    case texel_mix::wide:
      return half ? with_exponent(0, 30) : with_exponent(one - 25, one + 25);
    case texel_mix::tiny:
      return (bits & sign) | (bits & (8 * ones + 7)) >> roll.between(0, roll.pick(0, fraction));
    case texel_mix::huge:
      return with_exponent(top - 2, top - 1);
    case texel_mix::special:
      if (roll.one_in(12)) return (bits & sign) | infinity | roll.pick(0U, 0, 1, ones);
      return (bits & sign) | roll.pick(0U, 1, ones, ones + 1, infinity - 1, one << fraction);
    case texel_mix::threshold: {
      // With the right weight, and zeros beside it, this sums to about the least normal number.
      if (roll.one_in(2)) return 0;
      const std::uint32_t quotient =
          detail::bits_of(static_cast<float>(256.0 / roll.between(1, 255)));
      const std::uint32_t scaled = (quotient - (126 << detail::fraction_bits)) >> (23 - fraction);
      return (bits & sign) | (scaled + roll.between(-2, 2));
    }
    case texel_mix::zeros:
      return roll.pick(0U, sign, sign, sign, sign, sign, sign | 1, sign | (ones + 1), ones + 1);
    default:
      return bits;
  }
}

/// Channel `index` of the buffer that holds all levels. Only its low `format.x` bits count.
TEXCHECK_HD inline std::uint32_t texel_bits(const trial& what, std::size_t index) {
  dice roll(~what.seed, index);
  if (what.format.f == cudaChannelFormatKindFloat) return float_texel(what, roll);
  const std::uint32_t sign = 1U << (what.format.x - 1), bits = roll.word();
  if (what.texels == texel_mix::special) {
    return roll.pick(0U, 1, sign - 1, sign, sign + 1, ~1U, ~0U);
  }
  return what.texels == texel_mix::tiny ? bits >> (32 - roll.between(1, what.format.x)) : bits;
}

TEXCHECK_HD inline float nudged(double value, dice& roll) {
  const int steps = roll.between(-2, 2);
  return detail::float_of(detail::bits_of(static_cast<float>(value)) + (value == 0 ? 0 : steps));
}

/// An index that is often at or just past an end.
TEXCHECK_HD inline int edgy_index(int size, dice& roll) {
  if (roll.one_in(2)) return roll.between(0, size - 1);
  const int end = roll.pick(0, size);
  return end + roll.between(-2, 1);
}

/// For an axis of `size` texels that the coordinate spans from 0 to `extent`.
TEXCHECK_HD inline float coordinate(int size, int extent, dice& roll) {
  const int kind = roll.between(0, 31);
  if (kind < 12) return static_cast<float>(roll.uniform(0, 1) * extent);
  if (kind < 16) return static_cast<float>(roll.uniform(-3, 4) * extent);
  if (kind < 29) {
    // On a texel's edge or centre, or where a fraction is about to round the other way.
    std::int64_t place = std::int64_t{edgy_index(size, roll)} * 512;
    place += kind < 20 ? roll.pick(0, 256) : roll.between(0, 511);
    place += std::int64_t{roll.pick(0, 0, 0, 1, -1, -2)} * size * 512;
    const double exact = static_cast<double>(place * extent) / (512.0 * size);
    return nudged(exact + (extent == 1 ? roll.pick(0, 0, 1, 2, 4, -1) * 0x1p-23 : 0), roll);
  }
  if (kind == 29) return roll.of_magnitude(-32, 36);
  return kind == 30 ? detail::float_of(roll.word()) : roll.special();
}

TEXCHECK_HD inline float3 direction(int size, dice& roll) {
  float v[3];
  const int major = roll.between(0, 3);
  for (int i = 0; i < 3; ++i) {
    v[i] = i == major ? roll.pick(-1.0f, 1.0f)
                      : static_cast<float>(2.0 * coordinate(size, 1, roll) - 1);
    if (roll.one_in(50)) v[i] = roll.one_in(2) ? roll.special() : roll.of_magnitude(-60, -15);
  }
  const int reach = roll.pick(0, 2, 2, 126);
  const float scale = reach == 0 ? 1 : roll.of_magnitude(-reach, reach);
  return {v[0] * scale, v[1] * scale, v[2] * scale};
}

TEXCHECK_HD inline float3 gradient(dimensions size, int level, dice& roll) {
  const int sizes[] = {size.width, size.height, size.depth};
  float v[3];
  for (int i = 0; i < 3; ++i) {
    const int kind = roll.between(0, 63), exponent = level - detail::bit_width(sizes[i]);
    if (kind < 2) {
      v[i] = kind == 0 ? roll.special() : roll.of_magnitude(-126, 127);
    } else {
      v[i] = kind < 10 ? 0 : roll.of_magnitude(exponent - 3, exponent);
    }
  }
  return {v[0], v[1], v[2]};
}

TEXCHECK_HD inline int wild_index(int size, dice& roll) {
  if (!roll.one_in(16)) return edgy_index(size, roll);
  return roll.one_in(2) ? static_cast<int>(roll.word())
                        : roll.pick(INT32_MIN, INT32_MAX, 65535, 65536, 65537, -65536);
}

TEXCHECK_HD inline request request_at(const trial& what, std::uint64_t index) {
  const auto low = static_cast<std::uint32_t>(index);
  if (what.group == family::all_coordinates) return request::tex1D(detail::float_of(low));
  if (what.group == family::all_fractions) {
    const auto between_centres = [low](int shift) {
      return static_cast<float>((low >> shift & 255) + 128) * 0x1p-8f;
    };
    return request::tex3D(between_centres(0), between_centres(8), between_centres(16));
  }

  dice roll(what.seed, index);
  request one{what.function};
  one.form = what.form;
  const bool cube = what.shape >= geometry::cubemap;
  one.index = wild_index(
      what.shape == geometry::linear ? what.size.width : what.size.depth / (cube ? 6 : 1), roll);
  one.component = roll.between(0, 3);
  const int level = roll.between(0, detail::greater(what.levels - 1, 0));
  const dimensions size = image::level_size(what.shape, what.size, level);
  if (cube) {
    one.at = direction(size.width, roll);
  } else {
    const bool normalized = what.sampling.normalizedCoords != 0 || what.levels > 1;
    const auto along = [&](int length) {
      return coordinate(length, normalized ? 1 : length, roll);
    };
    one.at.x = along(size.width);
    one.at.y = along(size.height);
    one.at.z = along(size.depth);
  }
  if (what.form == request::kind::lod) {
    one.level = roll.one_in(2) ? static_cast<float>(level)
                               : coordinate(what.levels + 1, what.levels + 1, roll);
  } else if (what.form == request::kind::gradient) {
    const dimensions base =
        cube ? dimensions{what.size.width, what.size.width, what.size.width} : what.size;
    const int reach = roll.one_in(16) ? roll.between(-18, 30) : level + 1;
    one.dx = gradient(base, reach, roll);
    one.dy = gradient(base, reach, roll);
  }
  return one;
}

/// Write i goes to place i, and so the first reads look where the writes went.
TEXCHECK_HD inline surface_place place_at(const trial& what, std::uint64_t index) {
  dice roll(what.seed, index);
  const bool may_fault = what.group == family::surface_fault;
  const auto along = [&](int size) {
    if (what.boundary == cudaBoundaryModeTrap && !may_fault) return roll.between(0, size - 1);
    return wild_index(detail::greater(size, 1), roll);
  };
  surface_place place{.mode = what.boundary};
  place.x_bytes = static_cast<int>(
      static_cast<unsigned>(along(what.size.width * what.texel_bytes() / what.access_bytes)) *
      what.access_bytes);
  if (may_fault && roll.one_in(2)) place.x_bytes += roll.between(1, what.access_bytes - 1);
  place.y = along(what.size.height);
  place.z = along(what.size.depth);
  return place;
}

TEXCHECK_HD inline texel written_value(const trial& what, int index) {
  dice roll(what.seed + 1, index);
  texel value;
  for (std::uint32_t& word : value.bits) word = roll.word();
  return value;
}

}  // namespace texcheck::conform
