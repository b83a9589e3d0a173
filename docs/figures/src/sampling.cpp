// What a fetch returns. Every value, weight, face and order comes from the sampler.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <texcheck/explain.hpp>

#include "figures.hpp"

namespace texcheck::figures {
namespace {

constexpr cudaChannelFormatDesc floats{32, 0, 0, 0, cudaChannelFormatKindFloat};

std::string shown(double value) { return fmt::format("{:.3g}", value); }

labels shown(const std::vector<float>& values) {
  labels row;
  for (const float value : values) row.push_back(shown(value));
  return row;
}

cudaTextureDesc settings(cudaTextureFilterMode filter, bool normalized = false,
                         cudaTextureAddressMode mode = cudaAddressModeClamp) {
  cudaTextureDesc sampling{};
  std::ranges::fill(sampling.addressMode, mode);
  sampling.filterMode = filter;
  sampling.normalizedCoords = normalized ? 1 : 0;
  return sampling;
}

float fetch_1d(const std::vector<float>& texels, const cudaTextureDesc& sampling, double x) {
  const sampler model(image::array(texels.data(), floats, {texels.size(), 0, 0}), sampling);
  return model.fetch<float>(request::tex1D(static_cast<float>(x)));
}

canvas texel_centres() {
  const std::vector<float> texels{0, 0, 100, 0, 0};
  constexpr double cell = 62, start = 25, floor = 140;
  const auto at = [&](double x, cudaTextureFilterMode filter) {
    return point{start + x * cell, floor - fetch_1d(texels, settings(filter), x)};
  };
  canvas c(226);
  c.cells({start, 152}, {cell, 26}, ink::data, shown(texels));
  std::vector<point> nearest, linear;
  for (int i = 0; i < 5; ++i) {
    nearest.push_back(at(i, cudaFilterModePoint));
    nearest.push_back(at(i + 0.9999, cudaFilterModePoint));
    linear.push_back(at(i, cudaFilterModeLinear));
    linear.push_back(at(i + 0.5, cudaFilterModeLinear));
  }
  linear.push_back(at(5, cudaFilterModeLinear));
  c.line(nearest, ink::faint);
  c.line(linear, ink::data);
  for (int i = 0; i <= 5; ++i) c.text({start + i * cell, 190}, std::to_string(i));
  c.text({canvas::width / 2, 210}, "x: whole numbers are the edges of texels", ink::faint);
  const auto mark = [&](double x, point offset, ink colour, align side) {
    const point where = at(x, cudaFilterModeLinear);
    c.dot(where, colour);
    c.text(where + offset, fmt::format("x = {} reads {}", x, shown(floor - where.y)), colour, side);
  };
  mark(2.5, {0, -16}, ink::right, align::middle);
  mark(2, {-10, 0}, ink::wrong, align::end);
  mark(3, {10, 0}, ink::wrong, align::start);
  c.text({start + 3 * cell + 6, 52}, "point sampling", ink::faint, align::start);
  c.text({start + 3.4 * cell + 6, 122}, "linear filtering", ink::data, align::start);
  return c;
}

canvas normalized_centres() {
  const std::vector<float> texels{0, 100, 200, 300, 400};
  constexpr int count = 5;
  constexpr double start = 96, length = 240;
  canvas c(300);
  c.text({left, 20}, "in texels", ink::plain, align::start);
  c.text({left, 38}, "normalized", ink::plain, align::start);
  for (int edge = 0; edge <= count; ++edge) {
    c.text({start + edge * length / count, 20}, std::to_string(edge));
    c.text({start + edge * length / count, 38}, shown(edge / double{count}));
  }
  const auto panel = [&](double y, std::string_view formula, ink colour, const auto& u_of) {
    c.cells({start, y}, {length / count, 28}, ink::data, shown(texels));
    c.text({left, y + 56}, "u", colour, align::start);
    c.text({left, y + 73}, "reads", ink::plain, align::start);
    c.text({start + length / 2, y + 95}, formula, colour);
    for (int i = 0; i < count; ++i) {
      const double u = u_of(i), x = start + u * length;
      c.arrow({x, y + 47}, {x, y + 30}, colour);
      c.text({x, y + 56}, shown(u), colour);
      c.text({x, y + 73}, shown(fetch_1d(texels, settings(cudaFilterModeLinear, true), u)));
    }
  };
  panel(50, "`(i + 0.5) / N` meets the centres", ink::right,
        [](int i) { return (i + 0.5) / count; });
  panel(184, "`i / (N - 1)` runs from edge to edge", ink::wrong,
        [](int i) { return i / (count - 1.0); });
  return c;
}

canvas address_modes() {
  const std::vector<float> texels{1, 2, 3, 4};
  const std::array names{"wrap", "clamp", "mirror", "border"};
  constexpr double start = 68, cell = 28;
  canvas c(300);
  double y = 20;
  const auto row = [&](cudaTextureAddressMode mode, bool normalized) {
    const auto read = [&](int x, bool scaled) {
      return fetch_1d(texels, settings(cudaFilterModePoint, scaled, mode),
                      (x + 0.5) / (scaled ? 4 : 1));
    };
    c.text({left, y + 12}, names.at(mode), ink::plain, align::start);
    for (int x = -3; x < 7; ++x) {
      const ink outside = read(x, normalized) == read(x, true) ? ink::right : ink::wrong;
      c.box({start + (x + 3) * cell, y}, {cell, 24}, x >= 0 && x < 4 ? ink::data : outside,
            shown(read(x, normalized)));
    }
    y += 30;
  };
  c.heading(y, "With normalized coordinates");
  c.span({start + 3 * cell, y + 32}, 4 * cell, "the texture", ink::data);
  y += 42;
  for (const auto mode :
       {cudaAddressModeClamp, cudaAddressModeBorder, cudaAddressModeWrap, cudaAddressModeMirror}) {
    row(mode, true);
  }
  c.heading(y + 24, "With texel coordinates, these two clamp");
  y += 42;
  for (const auto mode : {cudaAddressModeWrap, cudaAddressModeMirror}) row(mode, false);
  return c;
}

/// Draws a 2 x 2 block of texels with y downward, and returns the place of the fetch.
template <class Label>
point draw_block(canvas& c, const std::vector<tap>& taps, const request& what, const Label& label) {
  constexpr point corner{70, 62}, cell{110, 84};
  const int x0 = std::min(taps.front().at.x, taps.back().at.x);
  const int y0 = std::min(taps.front().at.y, taps.back().at.y);
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const int3 at = taps[i].at;
    const point place = corner + point{(at.x - x0) * cell.x, (at.y - y0) * cell.y};
    const point words = place + point{cell.x / 2, at.y == y0 ? 16 : cell.y - 34};
    c.box(place, cell, ink::data);
    c.text(words, fmt::format("texel ({}, {})", at.x, at.y), ink::faint);
    c.text(words + point{0, 18}, label(i));
  }
  const point fetch =
      corner + point{(double{what.at.x} - x0) * cell.x, (double{what.at.y} - y0) * cell.y};
  c.dot(fetch, ink::plain);
  c.arrow({left + 14, 70}, {left + 14, 120}, ink::plain);
  c.text({left + 14, 130}, "y");
  c.arrow({left + 14, 70}, {left + 44, 70}, ink::plain);
  c.text({left + 40, 58}, "x");
  return fetch;
}

canvas filter_weights() {
  const std::vector<float> texels(4);
  const sampler model(image::array(texels.data(), floats, {2, 2, 0}),
                      settings(cudaFilterModeLinear));
  const request what = request::tex2D(0.8f, 1.1f);
  const std::vector<tap> taps = taps_of(model, what);
  canvas c(380);
  c.heading(16, "Weights are whole 256ths");
  const point fetch = draw_block(
      c, taps, what, [&](std::size_t i) { return fmt::format("{} / 256", taps[i].weight); });
  c.text(fetch + point{-8, 4}, fmt::format("({}, {})", what.at.x, what.at.y), ink::plain,
         align::end);
  std::array<int, 2> columns{};
  for (const tap& one : taps) columns.at(one.at.x) += one.weight;
  for (int x = 0; x < 2; ++x)
    c.span({72.0 + 110 * x, 52}, 106, fmt::format("{} / 256", columns.at(x)));

  // The first steps from one texel's centre toward the next.
  const std::vector<float> ramp{0, 256};
  constexpr double floor = 346, start = 70, length = 220;
  constexpr int steps = 4, samples = 2 * steps;
  c.heading(256, "So a ramp is a staircase");
  std::vector<point> stairs;
  for (int i = 0; i < samples; ++i) {
    const double x = 0.5 + (i + 0.5) / samples * steps / 256;
    const double y = floor - 18.0 * fetch_1d(ramp, settings(cudaFilterModeLinear), x);
    stairs.push_back({start + length * i / samples, y});
    stairs.push_back({start + length * (i + 1) / samples, y});
  }
  c.line({{start, floor}, {start + length, floor - 18.0 * steps}}, ink::faint);
  c.line(stairs, ink::data);
  c.text({start + length + 6, floor - 18.0 * steps}, fmt::format("{} / 256", steps), ink::data,
         align::start);
  c.text({start - 6, floor}, "weight 0", ink::data, align::end);
  c.text({start, floor + 18}, "a texel's centre", ink::faint);
  c.text({start + length, floor + 18}, fmt::format("{}/256 of a texel on", steps), ink::faint);
  return c;
}

canvas gather_order() {
  const std::vector<float> texels{0, 1, 2, 10, 11, 12, 20, 21, 22};
  const sampler model(image::array(texels.data(), floats, {3, 3, 0}, cudaArrayTextureGather),
                      settings(cudaFilterModePoint));
  const request what = request::tex2Dgather(2, 2);
  const std::vector<tap> taps = taps_of(model, what);
  canvas c(244);
  c.heading(20, "The four components of a gather");
  c.text({180, 46}, fmt::format("at ({}, {}), the corner that they share", what.at.x, what.at.y),
         ink::plain);
  const point middle = draw_block(c, taps, what, [&](std::size_t i) {
    return fmt::format("`.{}` = {}", "xyzw"[i], shown(taps[i].value.as<float>()));
  });
  const auto near = [&](const tap& one) {
    return middle + point{52 * (one.at.x + 0.5 - what.at.x), 44 * (one.at.y + 0.5 - what.at.y)};
  };
  for (std::size_t i = 1; i < taps.size(); ++i)
    c.arrow(near(taps[i - 1]), near(taps[i]), ink::right);
  return c;
}

canvas layers() {
  const std::vector<float> texels{0, 100, 200};
  constexpr double start = 30, cell = 100;
  const auto stack = [&](unsigned flags) {
    return sampler(image::array(texels.data(), floats, {1, 1, texels.size()}, flags),
                   settings(cudaFilterModeLinear));
  };
  canvas c(268);
  const auto mark = [&](double along, double y, const std::string& index, float value) {
    const ink colour = std::ranges::contains(texels, value) ? ink::right : ink::wrong;
    const double x = start + along * cell;
    c.arrow({x, y + 50}, {x, y + 32}, colour);
    c.text({x, y + 60}, index, colour);
    c.text({x, y + 77}, shown(value));
  };
  labels images;
  for (const float value : texels) images.push_back("image of " + shown(value));
  c.heading(20, "Layered: an integer picks one image");
  for (int layer = 0; layer < 3; ++layer) {
    c.box({start + layer * cell + 5, 34}, {cell - 10, 30}, ink::data, images.at(layer));
    mark(layer + 0.5, 34, fmt::format("layer {}", layer),
         stack(cudaArrayLayered).fetch<float>(request::tex2DLayered(0.5f, 0.5f, layer)));
  }
  for (const double y : {111, 241}) c.text({left, y}, "reads", ink::plain, align::start);
  c.heading(150, "A volume: z is filtered, as x and y are");
  c.cells({start, 164}, {cell, 30}, ink::data, images);
  for (const float z : {0.5f, 1.0f, 1.5f, 2.0f, 2.5f}) {
    mark(z, 164, fmt::format("z = {}", z), stack(0).fetch<float>(request::tex3D(0.5f, 0.5f, z)));
  }
  return c;
}

canvas cubemap_faces() {
  constexpr int side = 4;
  const std::vector<float> texels(std::size_t{side} * side * 6);
  const sampler model(image::array(texels.data(), floats, {side, side, 6}, cudaArrayCubemap),
                      settings(cudaFilterModePoint, true));
  // Direction d is +x, -x, +y, -y, +z or -z.
  const auto name = [](int d) { return fmt::format("{}{}", d % 2 == 0 ? "+" : "−", "xyz"[d / 2]); };
  const auto texel_toward = [&](int d, int leaning) {
    std::array<float, 3> v{};
    v.at(leaning / 2) = leaning % 2 == 0 ? 0.9f : -0.9f;
    v.at(d / 2) = d % 2 == 0 ? 1 : -1;
    return taps_of(model, request::texCubemap(v[0], v[1], v[2])).front().at;
  };
  constexpr double cell = 84;
  const std::array<point, 6> cross{{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}};
  canvas c(276);
  for (int d = 0; d < 6; ++d) {
    const point corner{left + cross.at(d).x * cell, 12 + cross.at(d).y * cell};
    c.box(corner, {cell, cell}, ink::data);
    c.dot(corner + point{7, 7}, ink::plain);
    c.text(corner + point{40, 34}, fmt::format("face {}: {}", texel_toward(d, d).z, name(d)));
    for (int leaning = 0; leaning < 6; ++leaning) {
      const int3 at = texel_toward(d, leaning);
      if (at.x == side - 1)
        c.text(corner + point{cell - 4, 11}, name(leaning), ink::right, align::end);
      if (at.y == side - 1)
        c.text(corner + point{4, cell - 10}, name(leaning), ink::right, align::start);
    }
    c.arrow(corner + point{12, 11}, corner + point{60, 11}, ink::right);
    c.arrow(corner + point{11, 46}, corner + point{11, 66}, ink::right);
  }
  c.dot({196, 34}, ink::plain);
  c.text({206, 34}, "a face's texel (0, 0)", ink::plain, align::start);
  c.text({192, 212}, "Arrows: the directions", ink::right, align::start);
  c.text({192, 228}, "in which a face's column", ink::right, align::start);
  c.text({192, 244}, "and row numbers grow", ink::right, align::start);
  return c;
}

canvas mip_levels() {
  constexpr int side = 8, levels = 4;
  std::vector<std::vector<float>> texels;
  std::vector<const void*> pointers;
  for (int width = side; width > 0; width /= 2) {
    pointers.push_back(texels.emplace_back(width * width).data());
  }
  const image chain = image::mipmapped(pointers, floats, {side, side, 0});
  const auto centre = [](int level) { return 60.0 + 84 * level; };
  canvas c(264);
  for (int level = 0; level < levels; ++level) {
    const int width = chain.size(level).width;
    for (int y = 0; y < width; ++y) {
      c.cells({centre(level) - 5 * width, 92.0 - 10 * (width - y)}, {10, 10}, ink::data,
              labels(width));
    }
    c.text({centre(level), 106}, fmt::format("level {}", level));
    c.text({centre(level), 122}, fmt::format("{} × {}", width, width), ink::faint);
  }
  const auto row = [&](double y, float clamp) {
    cudaTextureDesc sampling = settings(cudaFilterModePoint, true);
    sampling.maxMipmapLevelClamp = clamp;
    c.text({left, y}, fmt::format("With `maxMipmapLevelClamp = {}`, a fetch there reads", clamp),
           ink::plain, align::start);
    for (int level = 0; level < levels; ++level) {
      const request what = request::tex2D(0.5f, 0.5f).lod(static_cast<float>(level));
      const int read = taps_of(sampler(chain, sampling), what).front().level;
      c.box({centre(level) - 32, y + 14}, {64, 24}, read == level ? ink::right : ink::wrong,
            fmt::format("level {}", read));
    }
  };
  row(152, 0);
  row(212, levels - 1);
  return c;
}

}  // namespace

void draw_sampling(gallery& into) {
  into.emplace("address-modes", address_modes());
  into.emplace("cubemap-faces", cubemap_faces());
  into.emplace("filter-weights", filter_weights());
  into.emplace("gather-order", gather_order());
  into.emplace("layers", layers());
  into.emplace("mip-levels", mip_levels());
  into.emplace("normalized-centres", normalized_centres());
  into.emplace("texel-centres", texel_centres());
}

}  // namespace texcheck::figures
