// Which texels a fetch reads, and with what weights.
#pragma once

#include "address.hpp"
#include "gradient.hpp"

namespace texcheck {

/// A 2 x 2 block of texels in one slice of one level. x runs first.
struct quad {
  int level;
  /// z is the slice, layer or face. A negative coordinate stands for the border colour.
  int3 texels[4];
  int weights[4];  ///< out of 256 for the whole fetch

  /// One texel with all the weight.
  TEXCHECK_HD static quad of(int3 at) { return {0, {at, at, at, at}, {256, 0, 0, 0}}; }

  [[nodiscard]] TEXCHECK_HD int weight() const {
    return weights[0] + weights[1] + weights[2] + weights[3];
  }
};

struct footprint {
  int levels = 1, slices = 1;
  quad quads[2][2];       ///< by level, then by slice; only those in use are set
  bool filtered = false;  ///< if not, the first texel is returned as it is
  int detail = 0;         ///< the level of detail, in 1/256, after bias and clamps
};

namespace detail {

/// Gather returns (x0, y1), (x1, y1), (x1, y0), (x0, y0).
TEXCHECK_HD inline int gathered_corner(int position) {
  return position < 2 ? position + 2 : 3 - position;
}

/// The part of a texture object that decides where it reads.
class locator {
 public:
  locator(const image& texels, const cudaTextureDesc& sampling)
      : texels_(texels),
        // Cubemaps and chains of several levels are normalized whatever the descriptor says.
        normalized_(sampling.normalizedCoords != 0 || texels.levels() > 1 || texels.is_cubemap()),
        linear_(sampling.filterMode == cudaFilterModeLinear),
        blend_levels_(sampling.mipmapFilterMode == cudaFilterModeLinear && texels.is_mipmapped()),
        seamless_(sampling.seamlessCubemap != 0),
        bias_(level_setting(sampling.mipmapLevelBias)),
        lowest_(level_setting(sampling.minMipmapLevelClamp)),
        highest_(level_setting(sampling.maxMipmapLevelClamp)) {
    for (int i = 0; i < 3; ++i) {
      const cudaTextureAddressMode mode = sampling.addressMode[i];
      const bool periodic = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
      modes_[i] = periodic && sampling.normalizedCoords == 0 && !texels.is_cubemap()
                      ? cudaAddressModeClamp
                      : mode;
      if (seamless_) modes_[i] = linear_ ? cudaAddressModeBorder : cudaAddressModeClamp;
    }
  }

  [[nodiscard]] TEXCHECK_HD const image& texels() const { return texels_; }
  [[nodiscard]] TEXCHECK_HD bool is_linear() const { return linear_; }

  [[nodiscard]] TEXCHECK_INLINE axis axis_of(int index, int level) const {
    const dimensions size = texels_.size(level);
    const int sizes[] = {size.width, size.height, size.depth};
    return {sizes[index], modes_[index],
            normalized_ ? normalized_precision(texels_, level, index == 2) : 0};
  }

  /// The first slice of the layer. An index past the end, or a negative one, is the last layer.
  [[nodiscard]] TEXCHECK_HD int layer_start(const request& what) const {
    if (texels_.shape() < geometry::layered1d) return 0;
    const unsigned faces = texels_.is_cubemap() ? 6 : 1;
    return static_cast<int>(faces * lesser<unsigned>(what.index, texels_.size().depth / faces - 1));
  }

  [[nodiscard]] TEXCHECK_HD footprint locate(const request& what) const {
    footprint found;
    if (what.shape == geometry::linear) {
      found.quads[0][0] =
          quad::of({address(what.index, {texels_.size().width, cudaAddressModeBorder, 0}), 0, 0});
      return found;
    }
    // A 1D array is a 2D array of one row, read at y = 0.
    float3 at = {what.at.x, what.coordinates() > 1 ? what.at.y : 0, what.at.z};
    int slice = layer_start(what);
    if (texels_.is_cubemap()) {
      const face_point<float> point = locate_on_cube(at);
      at = {point.s, point.t, 0};
      slice += point.face;
    }

    const bool gather = what.form == request::kind::gather;
    if (texels_.is_mipmapped() && !gather) found.detail = level_of_detail(what);
    const int upper_weight = found.detail & 255;
    found.filtered = gather || linear_ || blend_levels_;
    found.levels = upper_weight != 0 ? 2 : 1;
    found.slices = texels_.shape() == geometry::array3d && linear_ ? 2 : 1;
    for (int i = 0; i < found.levels; ++i) {
      const level_spans spans = spans_in((found.detail >> 8) + i, at, slice, gather);
      const int weight = i == 0 ? 256 - upper_weight : upper_weight;
      for (int s = 0; s < found.slices; ++s) fill(found.quads[i][s], spans, weight, s);
    }
    return found;
  }

 private:
  /// The driver limits a bias or a clamp to 15 levels, which is also what it makes of NaN.
  static int level_setting(float value) {
    return static_cast<int>((is_nan(value) ? 15 : tamed(value, 15)) * 256);
  }

  [[nodiscard]] TEXCHECK_INLINE span along(int index, int level, float coordinate,
                                           bool gather) const {
    const axis one = axis_of(index, level);
    if (gather) return gathered_texels(coordinate, one);
    return linear_ ? filtered_texels(coordinate, one) : nearest_texel(coordinate, one);
  }

  struct level_spans {
    int level;
    span x, y, z;
  };

  [[nodiscard]] TEXCHECK_INLINE level_spans spans_in(int level, float3 at, int slice,
                                                     bool gather) const {
    level_spans spans{level, along(0, level, at.x, gather), {}, {slice, slice, 0}};
    if (texels_.shape() != geometry::layered1d) spans.y = along(1, level, at.y, gather);
    if (texels_.shape() == geometry::array3d) spans.z = along(2, level, at.z, gather);
    if (seamless_ && linear_) widen_at_corner(spans.x, spans.y, at, level);
    return spans;
  }

  TEXCHECK_INLINE void fill(quad& block, const level_spans& spans, int level_weight,
                            int slice) const {
    const auto& [level, x, y, z] = spans;
    block.level = level;
    for (int corner = 0; corner < 4; ++corner) {
      block.texels[corner] = {(corner & 1) != 0 ? x.upper : x.lower,
                              (corner & 2) != 0 ? y.upper : y.lower,
                              slice != 0 ? z.upper : z.lower};
    }
    corner_weights(slice_weight(level_weight, z.fraction, slice), x.fraction, y.fraction,
                   block.weights);
    if (seamless_) stitch(block);
  }

  [[nodiscard]] TEXCHECK_HD int level_of_detail(const request& what) const {
    // A plain fetch asks for level -32, which no bias can lift above 0.
    int level = -32 * 256;
    if (what.form == request::kind::lod) level = static_cast<int>(tamed(what.level, 64) * 256);
    if (what.form == request::kind::gradient) level = gradient_level(what, texels_.size());
    level = within(within(level + bias_, lowest_, highest_), 0, (texels_.levels() - 1) * 256);
    return blend_levels_ ? level : (level + 128) & ~255;
  }

  /// At a corner of the cube every texel takes part, even where a fraction is 0.
  TEXCHECK_HD void widen_at_corner(span& x, span& y, float3 at, int level) const {
    const span all_x = gathered_texels(at.x, axis_of(0, level));
    const span all_y = gathered_texels(at.y, axis_of(1, level));
    if ((all_x.lower | all_x.upper) >= 0 || (all_y.lower | all_y.upper) >= 0) return;
    x.upper = all_x.upper;
    y.upper = all_y.upper;
  }

  /// Replaces what lies outside a face by the next face's texels. Where three faces meet there is
  /// no fourth texel, and they share its weight.
  TEXCHECK_HD void stitch(quad& block) const {
    const int size = texels_.size(block.level).width;
    int missing = -1;
    for (int corner = 0; corner < 4; ++corner) {
      int3& texel = block.texels[corner];
      if (texel.x == outside && texel.y == outside) {
        missing = corner;
      } else if (texel.x == outside || texel.y == outside) {
        const int x = texel.x == outside && (corner & 1) != 0 ? size : texel.x;
        const int y = texel.y == outside && (corner & 2) != 0 ? size : texel.y;
        const int face = texel.z % 6;
        const face_point<int> next = across_edge(face, x, y, size);
        texel = {next.s, next.t, texel.z - face + next.face};
      }
    }
    if (missing < 0) return;
    const int own = missing ^ 3, third = (block.weights[missing] + 1) / 3;
    block.weights[missing ^ 1] += third;
    block.weights[missing ^ 2] += third;
    block.weights[own] += block.weights[missing] - 2 * third;
    block.weights[missing] = 0;
    block.texels[missing] = block.texels[own];
  }

  image texels_;
  bool normalized_, linear_, blend_levels_, seamless_;
  int bias_, lowest_, highest_;
  cudaTextureAddressMode modes_[3] = {};
};

}  // namespace detail
}  // namespace texcheck
