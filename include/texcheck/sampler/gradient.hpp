// From gradients to a level of detail, in 1/256 of a mip level.
#pragma once

#include "cubemap.hpp"
#include "request.hpp"
#include "short_float.hpp"

namespace texcheck::detail {

/// A gradient: how far a coordinate moves from one pixel to the next.
struct stride {
  short_float along[3];

  [[nodiscard]] TEXCHECK_HD stride in_texels(short_float width, short_float height,
                                             short_float depth) const {
    return {{along[0].times(width, 7), along[1].times(height, 7), along[2].times(depth, 7)}};
  }
};

/// No square root: the largest component, 11/32 of the next and 1/4 of the least. A diagonal of the
/// pixel counts 11/16 of that, for 1 over the root of 2.
TEXCHECK_HD inline short_float length(const stride& v, bool diagonal = false) {
  const short_float a = v.along[0].magnitude(), b = v.along[1].magnitude(),
                    c = v.along[2].magnitude();
  const auto part = [diagonal](short_float component, int thirty_seconds) {
    return component.times(short_float::of(thirty_seconds * (diagonal ? 11 : 16), -9), 4);
  };
  const short_float high = greater(a, b), low = lesser(a, b);
  return part(greater(high, c), 32) + (part(within(c, low, high), 11) + part(lesser(low, c), 8));
}

/// The longest of a pixel's two sides and two diagonals.
TEXCHECK_HD inline short_float longest_extent(const stride& dx, const stride& dy) {
  stride sum, difference;
  for (int i = 0; i < 3; ++i) {
    sum.along[i] = dx.along[i] + dy.along[i];
    difference.along[i] = dx.along[i] + -dy.along[i];
  }
  return greater(greater(length(dx), length(dy)),
                 greater(length(sum, true), length(difference, true)));
}

/// Volumes and cubemaps have no instruction that takes gradients. The driver's code fetches with
/// neighbouring threads at P + dPdx and P + dPdy, and the texture unit subtracts P again.
TEXCHECK_HD inline float3 neighbour(float3 p, float3 gradient) {
  return {float_sum(p.x, gradient.x), float_sum(p.y, gradient.y), float_sum(p.z, gradient.z)};
}

/// Both terms are cut to one bit more than the larger has.
TEXCHECK_HD inline short_float step(float from, float to) {
  constexpr float endless = 0x1p97f;
  from = tamed(from, endless);
  to = tamed(to, endless);
  const int largest = greater(magnitude_of(bits_of(from)), magnitude_of(bits_of(to)));
  // A coordinate this large is an endless step away, even from itself.
  if (largest == magnitude_of(bits_of(endless))) return short_float::of_float(endless);
  const int unit = (largest >> fraction_bits) - exponent_bias - 24;
  const double scale = double_power(-unit);
  return short_float::of(static_cast<int>(to * scale) - static_cast<int>(from * scale), unit);
}

TEXCHECK_HD inline stride stride_between(float3 from, float3 to) {
  return {{step(from.x, to.x), step(from.y, to.y), step(from.z, to.z)}};
}

TEXCHECK_HD inline short_float extent_on_cube(const request& what, int size) {
  const short_float half_size = short_float::of(size, -1);
  const cube_point centre = onto_cube(what.at);
  const int own = centre.face;
  stride sides[2];
  bool crosses = false;
  for (int i = 0; i < 2; ++i) {
    const cube_point next = onto_cube(neighbour(what.at, i == 0 ? what.dx : what.dy));
    sides[i] = stride_between(centre.at, next.at).in_texels(half_size, half_size, half_size);
    const int other = next.face;
    crosses = crosses || other != own;
    if (other / 2 == own / 2) continue;
    // Over an edge, the way to the edge and the way beyond it make one straight line.
    short_float& to_edge = sides[i].along[other / 2];
    short_float& beyond = sides[i].along[own / 2];
    to_edge = to_edge.magnitude() + beyond.magnitude();
    beyond = {};
  }
  return crosses ? greater(length(sides[0]), length(sides[1])) : longest_extent(sides[0], sides[1]);
}

TEXCHECK_HD inline int gradient_level(const request& what, dimensions size) {
  if (what.shape >= geometry::cubemap) return extent_on_cube(what, size.width).log2();
  const auto side = [&](float3 gradient) {
    const stride given =
        what.shape == geometry::array3d
            ? stride_between(what.at, neighbour(what.at, gradient))
            : stride{{short_float::of_float(gradient.x),
                      short_float::of_float(what.coordinates() == 2 ? gradient.y : 0),
                      {}}};
    return given.in_texels(short_float::of(size.width), short_float::of(size.height),
                           short_float::of(size.depth));
  };
  return longest_extent(side(what.dx), side(what.dy)).log2();
}

}  // namespace texcheck::detail
