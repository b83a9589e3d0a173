// Many fetches in one call, on one host thread.
#pragma once

#include "sampler.hpp"
#include "sampler/block.hpp"

namespace texcheck {
namespace detail {

/// A block's offsets are ints, and three of them are added.
inline bool suits_blocks(const sampler& model) {
  const image& texels = model.texels();
  const image::level_view view = texels.view();
  const std::size_t slices = texels.shape() == geometry::array3d ? texels.size().depth : 1;
  const bool aligned =
      (reinterpret_cast<std::uintptr_t>(view.first) | view.row_bytes) % sizeof(float) == 0;
  return model.channel(0).is == encoding::single && model.where().is_linear() &&
         texels.levels() == 1 && aligned &&
         view.slice_bytes * slices / sizeof(float) <= INT32_MAX / 2;
}

inline float_grid grid_of(const sampler& model, const request& pattern) {
  const image::level_view view = model.texels().view();
  const bool volume = model.texels().shape() == geometry::array3d;
  float_grid grid{};
  grid.texels = reinterpret_cast<const float*>(view.at({0, 0, model.where().layer_start(pattern)}));
  grid.channels = grid.steps[0] = model.channels();
  grid.steps[1] = static_cast<int>(view.row_bytes / sizeof(float));
  grid.steps[2] = static_cast<int>(view.slice_bytes / sizeof(float));
  grid.volume = volume;
  grid.border = model.stored_border();
  for (int a = 0; a < (volume ? 3 : 2); ++a) {
    grid.axes[a] = model.where().axis_of(a, 0);
    grid.bordered = grid.bordered || grid.axes[a].mode == cudaAddressModeBorder;
  }
  return grid;
}

/// `pattern` gives the function and the layer. `z` is null unless it is tex3D.
template <class T>
void fetch_batch(const sampler& model, request pattern, const float* x, const float* y,
                 const float* z, std::size_t count, T* out,
                 block_fetcher fetcher = block_fetchers().back()) {
  model.require_fitting(pattern);
  std::size_t done = 0;
  if (count >= block_length && suits_blocks(model)) {
    const float_grid grid = grid_of(model, pattern);
    result_block results = {};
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
