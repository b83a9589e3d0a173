#include "conform/model.hpp"

#include <fmt/format.h>

#include <texcheck/explain.hpp>

namespace texcheck::conform {
namespace {

image image_for(const trial& what, const unsigned char* texels) {
  if (what.shape == geometry::linear) return image::linear(texels, what.format, what.bytes());
  if (what.shape == geometry::pitch2d) {
    return image::pitch2d(texels, what.format, what.size.width, what.size.height, what.pitch());
  }
  if (what.levels == 0) return image::array(texels, what.format, what.extent(), what.array_flags());
  std::vector<const void*> levels(what.levels);
  for (int level = 0; level < what.levels; ++level) {
    levels[level] = texels + what.level_offset(level);
  }
  return image::mipmapped(levels, what.format, what.extent(), what.array_flags());
}

}  // namespace

std::vector<unsigned char> texels_on_host(const trial& what) {
  std::vector<unsigned char> texels(what.bytes());
  for (std::size_t i = 0; i < texels.size() / (what.format.x / 8); ++i) {
    store_texel(what, texels.data(), i);
  }
  return texels;
}

sampler sampler_for(const trial& what, const unsigned char* texels) {
  return {image_for(what, texels), what.sampling};
}

surface surface_for(const trial& what, unsigned char* texels) {
  return {texels, what.format, what.extent(), what.array_flags()};
}

std::vector<texel> results_on_host(const trial& what, std::size_t count) {
  std::vector<unsigned char> texels = texels_on_host(what);
  std::vector<texel> results(count);
  if (what.is_surface()) {
    const surface model = surface_for(what, texels.data());
    for (int i = 0; i < what.writes && what.group != family::surface_fault; ++i) {
      write_model(model, what, i);
    }
    for (std::size_t i = 0; i < count; ++i) results[i] = read_model(model, what, place_at(what, i));
  } else {
    const sampler model = sampler_for(what, texels.data());
    for (std::size_t i = 0; i < count; ++i) results[i] = model.fetch(request_at(what, i));
  }
  return results;
}

std::string explain_access(const trial& what, std::uint64_t index) {
  if (what.is_surface()) {
    const surface_place place = place_at(what, index);
    const bool faulting_write = what.group == family::surface_fault && what.writes > 0;
    return fmt::format("{} at byte {}, y {}, z {}\n", faulting_write ? "write" : "read",
                       place.x_bytes, place.y, place.z);
  }
  if (what.bytes() > 64 * host_bytes) return to_string(request_at(what, index)) + '\n';
  const std::vector<unsigned char> texels = texels_on_host(what);
  return explain(sampler_for(what, texels.data()), request_at(what, index));
}

}  // namespace texcheck::conform
