#include "conform/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace texcheck::conform {
namespace {

template <class Enum, class... Names>
std::string_view named(Enum value, Names... names) {
  return std::array<std::string_view, sizeof...(names)>{names...}.at(
      static_cast<std::size_t>(value));
}

std::string describe_sampling(const trial& what) {
  const cudaTextureDesc& s = what.sampling;
  const auto mode = [&](int axis) {
    return named(s.addressMode[axis], "wrap", "clamp", "mirror", "border");
  };
  std::string text =
      fmt::format("{} filter, {} coordinates, {}/{}/{}", named(s.filterMode, "point", "linear"),
                  s.normalizedCoords != 0 ? "normalized" : "texel", mode(0), mode(1), mode(2));
  if (s.readMode == cudaReadModeNormalizedFloat) text += ", normalized reads";
  if (s.sRGB != 0) text += ", sRGB";
  if (s.seamlessCubemap != 0) text += ", seamless";
  if (std::ranges::contains(s.addressMode, cudaAddressModeBorder)) {
    text += fmt::format(", border {} {} {} {}", s.borderColor[0], s.borderColor[1],
                        s.borderColor[2], s.borderColor[3]);
  }
  if (what.levels > 0) {
    text += fmt::format(", {} mip filter, bias {}, clamps {} to {}",
                        named(s.mipmapFilterMode, "point", "linear"), s.mipmapLevelBias,
                        s.minMipmapLevelClamp, s.maxMipmapLevelClamp);
  }
  return text;
}

}  // namespace

std::string_view name_of(family which) {
  return named(which, "linear memory", "pitch2D", "1D", "2D", "3D", "1D layered", "2D layered",
               "cubemap", "layered cubemap", "seamless cubemap", "gather", "mipmap by level",
               "mipmap by gradient", "surface read", "surface write", "surface fault",
               "all fractions", "all coordinates", "largest sizes");
}

void trial::set_channels(int count) {
  format.y = count > 1 ? format.x : 0;
  format.z = format.w = count > 2 ? format.x : 0;
}

bool trial::has_room() const {
  return boundary != cudaBoundaryModeTrap || size.width * texel_bytes() >= access_bytes;
}

cudaExtent trial::extent() const {
  const bool row = shape == geometry::array1d || shape == geometry::layered1d;
  return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(row ? 0 : size.height),
          static_cast<std::size_t>(shape >= geometry::array3d ? size.depth : 0)};
}

unsigned trial::array_flags() const {
  return (has_layer(shape) ? cudaArrayLayered : 0) |
         (shape >= geometry::cubemap ? cudaArrayCubemap : 0) |
         (gather_flag ? cudaArrayTextureGather : 0) |
         (surface_flag ? cudaArraySurfaceLoadStore : 0);
}

std::size_t trial::pitch() const {
  return std::min<std::size_t>(
      ((static_cast<std::size_t>(size.width) * texel_bytes() + 31) / 32 + padding) * 32,
      largest_pitch);
}

std::size_t trial::level_offset(int level) const {
  if (shape == geometry::pitch2d) return level * pitch() * size.height;
  std::size_t texel_count = 0;
  for (int l = 0; l < level; ++l) texel_count += image::level_size(shape, size, l).count();
  return texel_count * texel_bytes();
}

std::string describe(const trial& what) {
  std::string text = fmt::format("{} {} x {} x {}", name_of(static_cast<family>(what.shape)),
                                 what.size.width, what.size.height, what.size.depth);
  if (what.levels > 0) text += fmt::format(" in {} levels", what.levels);
  if (what.gather_flag) text += ", gather flag";
  if (what.surface_flag) text += ", surface flag";
  text += fmt::format(", {} x {}{}, {} texels; ", what.channels(),
                      named(what.format.f, "int", "uint", "float"), what.format.x,
                      named(what.texels, "narrow", "wide", "random", "tiny", "huge", "special",
                            "threshold", "zero"));
  if (!what.is_surface()) return text + describe_sampling(what);
  return text + fmt::format("surface, {}-byte accesses, {} mode, after {} writes",
                            what.access_bytes, named(what.boundary, "zero", "clamp", "trap"),
                            what.writes);
}

std::vector<trial> simplifications(const trial& what) {
  std::vector<trial> found;
  const auto attempt = [&](const std::function<void(trial&)>& change) {
    trial next = what;
    change(next);
    if (next.shape >= geometry::cubemap) next.size.height = next.size.width;
    next.levels = std::min(next.levels, next.most_levels());
    if (next.has_room() && describe(next) != describe(what)) found.push_back(next);
  };
  // Steps of a half, a quarter and so on down to 1 find the least size in few attempts.
  for (int dimensions::* axis : {&dimensions::width, &dimensions::height, &dimensions::depth}) {
    const int unit = axis == &dimensions::depth && what.shape >= geometry::cubemap ? 6 : 1;
    for (int step = what.size.*axis / unit / 2; step > 0; step /= 2) {
      attempt([&](trial& t) { t.size.*axis -= step * unit; });
    }
  }
  attempt([](trial& t) { t.levels = std::max(t.levels - 1, 0); });
  attempt([](trial& t) { t.gather_flag = false; });
  attempt([](trial& t) { t.surface_flag = t.is_surface(); });
  attempt([](trial& t) { t.set_channels(1); });
  attempt([](trial& t) { t.texels = texel_mix::narrow; });
  attempt([](trial& t) { t.writes /= 2; });
  for (const int axis : {0, 1, 2}) {
    attempt([&](trial& t) { t.sampling.addressMode[axis] = cudaAddressModeClamp; });
  }
  attempt([](trial& t) { std::ranges::fill(t.sampling.borderColor, 0.0f); });
  attempt([](trial& t) { t.sampling.filterMode = cudaFilterModePoint; });
  attempt([](trial& t) { t.sampling.mipmapFilterMode = cudaFilterModePoint; });
  attempt([](trial& t) { t.sampling.normalizedCoords = 0; });
  attempt([](trial& t) { t.sampling.sRGB = 0; });
  attempt([](trial& t) { t.sampling.seamlessCubemap = 0; });
  attempt([](trial& t) { t.sampling.mipmapLevelBias = 0; });
  attempt([](trial& t) { t.sampling.minMipmapLevelClamp = 0; });
  attempt([](trial& t) { t.sampling.maxMipmapLevelClamp = 15; });
  return found;
}

}  // namespace texcheck::conform
