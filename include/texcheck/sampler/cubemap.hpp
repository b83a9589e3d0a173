// From a direction to a face and a place on it, and from a face's edge to its neighbour.
#pragma once

#include "ieee.hpp"
#include "reciprocal.hpp"

namespace texcheck::detail {

/// A place on a face, measured from its centre. Faces are +x, -x, +y, -y, +z, -z.
template <class T>
struct face_point {
  int face;
  T s, t;
};

template <class T>
TEXCHECK_HD face_point<T> project(int face, T x, T y, T z) {
  switch (face) {
    case 0:
      return {face, -z, -y};
    case 1:
      return {face, z, -y};
    case 2:
      return {face, x, z};
    case 3:
      return {face, x, -z};
    case 4:
      return {face, x, -y};
    default:
      return {face, -x, -y};
  }
}

/// Orders components by magnitude, with NaN below them all.
TEXCHECK_HD inline int rank_of(float component) {
  return is_nan(component) ? -1 : magnitude_of(bits_of(component));
}

/// A point on the cube's surface: its major component is exactly 1 or -1.
struct cube_point {
  int face;
  float3 at;
};

TEXCHECK_HD inline cube_point onto_cube(float3 direction) {
  // The compiler emits the scaling, and the texture unit does the rest.
  const int largest =
      greater(rank_of(direction.x), greater(rank_of(direction.y), rank_of(direction.z)));
  const float scale = approximate_reciprocal(float_of(largest));
  float v[] = {float_product(direction.x, scale), float_product(direction.y, scale),
               float_product(direction.z, scale)};
  int major = 0;
  for (int i = 1; i < 3; ++i) {
    if (rank_of(v[i]) >= rank_of(v[major])) major = i;
  }
  for (float& component : v) component = tamed(component, 0x1p127f);
  const bool negative = v[major] < 0;
  v[major] = negative ? -1 : 1;
  return {2 * major + static_cast<int>(negative), {v[0], v[1], v[2]}};
}

/// The face that a direction points at, and the normalized coordinates on it.
TEXCHECK_HD inline face_point<float> locate_on_cube(float3 direction) {
  const cube_point on = onto_cube(direction);
  const face_point<float> point = project(on.face, on.at.x, on.at.y, on.at.z);
  const auto from_corner = [](float from_centre) {
    return static_cast<float>(floor_to_int(tamed(from_centre, 1) * 0x1p22f) + (1 << 22)) * 0x1p-23f;
  };
  return {point.face, from_corner(point.s), from_corner(point.t)};
}

/// The texel that lies just over one edge of a face. Its s and t are texel indices.
TEXCHECK_HD inline face_point<int> across_edge(int face, int x, int y, int size) {
  // In half texels from the cube's centre. The step over the edge is one step in from the face.
  const int s = 2 * x + 1 - size, t = 2 * y + 1 - size, out = size - 1;
  const int directions[6][3] = {{out, -t, -s}, {-out, -t, s}, {s, out, t},
                                {s, -out, -t}, {s, -t, out},  {-s, -t, -out}};
  const auto& v = directions[face];
  int major = 0;
  while (v[major] >= -size && v[major] <= size) ++major;
  const face_point<int> point =
      project(2 * major + static_cast<int>(v[major] < 0), v[0], v[1], v[2]);
  return {point.face, (point.s + size - 1) / 2, (point.t + size - 1) / 2};
}

}  // namespace texcheck::detail
