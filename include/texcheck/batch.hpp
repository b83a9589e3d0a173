// Many fetches in one call, on one host thread.
#pragma once

#include "sampler.hpp"
#include "sampler/block.hpp"

namespace texcheck {
namespace detail {

constexpr int block_length = 128;

/// A block's offsets are ints, and three of them are added.
inline bool suits_blocks(const sampler& model) {
  const image& texels = model.texels();
  const image::level_view view = texels.view();
  const channel type = model.channel(0);
  const std::size_t word = type.bits / 8;
  const std::size_t slices = texels.shape() == geometry::array3d ? texels.size().depth : 1;
  const bool aligned = (reinterpret_cast<std::uintptr_t>(view.first) | view.row_bytes) % word == 0;
  const bool has_steps = model.where().is_linear()
                             ? type.is != encoding::half && texels.levels() == 1
                             : !texels.is_mipmapped();
  return has_steps && type.is != encoding::srgb && !texels.is_cubemap() && aligned &&
         view.slice_bytes * slices / word <= INT32_MAX / 2;
}

inline const void* first_of_layer(const sampler& model, const request& pattern) {
  return model.texels().view().at({0, 0, model.where().layer_start(pattern)});
}

inline texel_grid grid_of(const sampler& model, const request& pattern) {
  const image::level_view view = model.texels().view();
  const geometry shape = model.texels().shape();
  texel_grid grid{};
  grid.texels = first_of_layer(model, pattern);
  grid.type = model.channel(0);
  grid.channels = grid.steps[0] = model.channels();
  grid.steps[1] = static_cast<int>(view.row_bytes / (grid.type.bits / 8));
  grid.steps[2] = static_cast<int>(view.slice_bytes / (grid.type.bits / 8));
  grid.volume = shape == geometry::array3d;
  grid.indexed = shape == geometry::linear;
  grid.filtered = model.where().is_linear() && !grid.indexed;
  grid.border = model.stored_border();
  for (int a = 0; a < (grid.volume ? 3 : 2); ++a) {
    grid.axes[a] = model.where().axis_of(a, 0);
    if (a == 1 && shape == geometry::layered1d) grid.axes[a].mode = cudaAddressModeClamp;
    grid.bordered = grid.bordered || grid.axes[a].mode == cudaAddressModeBorder;
  }
  return grid;
}

/// `pattern` gives the function and the layer. `z` is null unless it is tex3D.
template <class T>
void fetch_batch(const sampler& model, request pattern, const float* x, const float* y,
                 const float* z, std::size_t count, T* out,
                 block_fetcher<block_length> fetcher = block_fetchers<block_length>().back()) {
  model.require_fitting(pattern);
  std::size_t done = 0;
  if (count >= block_length && suits_blocks(model)) {
    const texel_grid grid = grid_of(model, pattern);
    result_block<block_length> results = {};
    for (; done + block_length <= count; done += block_length) {
      fetcher(grid, {x + done, y + done, z != nullptr ? z + done : nullptr}, results);
      for (int i = 0; i < block_length; ++i) {
        out[done + i] = texel{{results[0][i], results[1][i], results[2][i], results[3][i]}}.as<T>();
      }
    }
  }
  for (; done < count; ++done) {
    pattern.at = {x[done], y[done], z != nullptr ? z[done] : 0};
    out[done] = model.fetch<T>(pattern);
  }
}

}  // namespace detail

/// `out[i] = model.fetch<T>(request::tex2D(x[i], y[i]))` for each i below `count`.
template <class T>
void tex2D_batch(const sampler& model, const float* x, const float* y, std::size_t count, T* out) {
  detail::fetch_batch(model, request::tex2D(0, 0), x, y, nullptr, count, out);
}

template <class T>
void tex2DLayered_batch(const sampler& model, const float* x, const float* y, int layer,
                        std::size_t count, T* out) {
  detail::fetch_batch(model, request::tex2DLayered(0, 0, layer), x, y, nullptr, count, out);
}

template <class T>
void tex3D_batch(const sampler& model, const float* x, const float* y, const float* z,
                 std::size_t count, T* out) {
  detail::fetch_batch(model, request::tex3D(0, 0, 0), x, y, z, count, out);
}

}  // namespace texcheck
