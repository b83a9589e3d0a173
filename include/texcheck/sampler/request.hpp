// What goes into a fetch, and what comes out.
#pragma once

#include <type_traits>

#include "image.hpp"

namespace texcheck {

/// A call to one of CUDA's texture functions, without its handle. `tex2DLod(t, x, y, 1.5f)` is
/// `request::tex2D(x, y).lod(1.5f)`.
struct request {
  enum class kind : std::uint8_t { plain, lod, gradient, gather };

  geometry shape = geometry::array2d;  ///< the one that the function is named for
  float3 at{};
  int index = 0;  ///< the layer, or tex1Dfetch's texel
  kind form = kind::plain;
  float level = 0;
  float3 dx{}, dy{};
  int component = 0;

  TEXCHECK_HD static request tex1Dfetch(int x) { return {geometry::linear, {}, x}; }
  TEXCHECK_HD static request tex1D(float x) { return {geometry::array1d, {x, 0, 0}}; }
  TEXCHECK_HD static request tex2D(float x, float y) { return {geometry::array2d, {x, y, 0}}; }
  TEXCHECK_HD static request tex3D(float x, float y, float z) {
    return {geometry::array3d, {x, y, z}};
  }
  TEXCHECK_HD static request tex1DLayered(float x, int layer) {
    return {geometry::layered1d, {x, 0, 0}, layer};
  }
  TEXCHECK_HD static request tex2DLayered(float x, float y, int layer) {
    return {geometry::layered2d, {x, y, 0}, layer};
  }
  TEXCHECK_HD static request texCubemap(float x, float y, float z) {
    return {geometry::cubemap, {x, y, z}};
  }
  TEXCHECK_HD static request texCubemapLayered(float x, float y, float z, int layer) {
    return {geometry::layered_cubemap, {x, y, z}, layer};
  }
  TEXCHECK_HD static request tex2Dgather(float x, float y, int component = 0) {
    return {geometry::array2d, {x, y, 0}, 0, kind::gather, 0, {}, {}, component};
  }

  [[nodiscard]] TEXCHECK_HD request lod(float lod) const {
    return {shape, at, index, kind::lod, lod};
  }

  /// Components that the function does not have are ignored.
  [[nodiscard]] TEXCHECK_HD request grad(float3 dPdx, float3 dPdy) const {
    return {shape, at, index, kind::gradient, 0, dPdx, dPdy};
  }

  /// How many coordinates the function takes.
  [[nodiscard]] TEXCHECK_HD int coordinates() const {
    if (shape == geometry::linear) return 0;
    if (shape == geometry::array1d || shape == geometry::layered1d) return 1;
    return shape == geometry::array3d || shape >= geometry::cubemap ? 3 : 2;
  }
};

/// The four 32-bit words that a fetch returns. Channels that the format lacks are 0.
struct texel {
  std::uint32_t bits[4] = {};

  template <class T>
  TEXCHECK_HD static constexpr int channels_in() {
    if constexpr (std::is_same_v<T, texel>) {
      return 4;
    } else if constexpr (std::is_class_v<T>) {
      return sizeof(T) / sizeof(T::x);
    } else {
      return 1;
    }
  }

  /// As CUDA's template argument reads them: float, uchar4, int2 and so on. Like the GPU, this
  /// converts nothing, so `as<int>()` of a float texel gives its bits.
  template <class T>
  [[nodiscard]] TEXCHECK_HD T as() const {
    if constexpr (std::is_same_v<T, texel>) {
      return *this;
    } else if constexpr (std::is_class_v<T>) {
      static_assert(channels_in<T>() != 3, "CUDA fetches 1, 2 or 4 channels");
      decltype(T::x) channels[channels_in<T>()];
      for (int c = 0; c < channels_in<T>(); ++c) channels[c] = word<decltype(T::x)>(bits[c]);
      return detail::bit_cast<T>(channels);
    } else {
      return word<T>(bits[0]);
    }
  }

  TEXCHECK_HD friend bool operator==(const texel& a, const texel& b) {
    return a.bits[0] == b.bits[0] && a.bits[1] == b.bits[1] && a.bits[2] == b.bits[2] &&
           a.bits[3] == b.bits[3];
  }
  TEXCHECK_HD friend bool operator!=(const texel& a, const texel& b) { return !(a == b); }

 private:
  template <class T>
  TEXCHECK_HD static T word(std::uint32_t value) {
    static_assert(sizeof(T) <= 4, "CUDA fetches floats, and integers of up to 32 bits");
    if constexpr (std::is_same_v<T, float>) {
      return detail::float_of(value);
    } else {
      return static_cast<T>(value);
    }
  }
};

}  // namespace texcheck
