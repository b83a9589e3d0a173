// A block of fetches at a time. These are the sampler's own steps, in loops that the compiler turns
// into vector code.
#pragma once

#include <vector>

#include "address.hpp"
#include "channel.hpp"
#include "request.hpp"

#ifdef __clang__
#define TEXCHECK_VECTORIZE
#else
#define TEXCHECK_VECTORIZE __attribute__((optimize("O3")))
#endif
#define TEXCHECK_STAGE inline __attribute__((always_inline))

namespace texcheck::detail {

/// Where a block's N coordinates fall along one axis.
template <int N>
struct span_block {
  int lower[N], upper[N], fraction[N];
};

template <int N>
struct spans_of {
  const span_block<N>&x, &y, &z;
};

/// What a batch reads. Steps count channels.
struct texel_grid {
  const void* texels;
  channel type;
  int channels, steps[3];
  bool volume, bordered, filtered;
  bool indexed;  ///< as by tex1Dfetch: the bits of each x are an int
  axis axes[3];
  texel border;
};

template <bool Filtered, cudaTextureAddressMode Mode, bool Normalized, int N>
TEXCHECK_STAGE void locate_block(const float* coordinates, axis along, span_block<N>& out) {
  // With these known, no branch is left in the loop.
  const axis known{along.size, Mode, Normalized ? greater(along.precision, 1) : 0};
  for (int i = 0; i < N; ++i) {
    const span found =
        Filtered ? filtered_texels(coordinates[i], known) : nearest_texel(coordinates[i], known);
    out.lower[i] = found.lower;
    out.upper[i] = found.upper;
    out.fraction[i] = found.fraction;
  }
}

template <bool Filtered, int N>
TEXCHECK_STAGE void locate_block(const float* coordinates, axis along, span_block<N>& out) {
  const bool normalized = along.precision != 0;
  if (along.mode == cudaAddressModeWrap) {
    locate_block<Filtered, cudaAddressModeWrap, true>(coordinates, along, out);
  } else if (along.mode == cudaAddressModeMirror) {
    locate_block<Filtered, cudaAddressModeMirror, true>(coordinates, along, out);
  } else if (along.mode == cudaAddressModeClamp) {
    normalized ? locate_block<Filtered, cudaAddressModeClamp, true>(coordinates, along, out)
               : locate_block<Filtered, cudaAddressModeClamp, false>(coordinates, along, out);
  } else {
    normalized ? locate_block<Filtered, cudaAddressModeBorder, true>(coordinates, along, out)
               : locate_block<Filtered, cudaAddressModeBorder, false>(coordinates, along, out);
  }
}

template <int N>
TEXCHECK_STAGE void index_block(const float* indices, int size, span_block<N>& out) {
  for (int i = 0; i < N; ++i) {
    out.lower[i] = out.upper[i] =
        address(bit_cast<int>(indices[i]), {size, cudaAddressModeBorder, 0});
  }
}

/// Turns indices into offsets from the first texel. What lies outside stays negative.
template <int N>
TEXCHECK_STAGE void scale_block(span_block<N>& spans, int step) {
  for (int i = 0; i < N; ++i) {
    spans.lower[i] *= step;
    spans.upper[i] *= step;
  }
}

template <int N>
using corner_block = std::uint32_t[4][N];

/// The first `Corners` of the four texels of each fetch, in one slice.
template <bool Volume, bool Bordered, int Corners = 4, class Word, int N>
TEXCHECK_STAGE void load_block(const Word* texels, std::uint32_t border, const span_block<N>& x,
                               const span_block<N>& y, const int* z, corner_block<N>& out) {
  for (int corner = 0; corner < Corners; ++corner) {
    const int* columns = (corner & 1) != 0 ? x.upper : x.lower;
    const int* rows = (corner & 2) != 0 ? y.upper : y.lower;
    int offsets[N];
    std::uint32_t inside[N];
    for (int i = 0; i < N; ++i) {
      const int slice = Volume ? z[i] : 0;
      inside[i] = only_if(!Bordered || (columns[i] | rows[i] | slice) >= 0, ~0U);
      offsets[i] = static_cast<int>(inside[i] & (columns[i] + rows[i] + slice));
    }
    for (int i = 0; i < N; ++i) {
      Word word;
      memcpy(&word, texels + offsets[i], sizeof word);
      out[corner][i] = word;
    }
    for (int i = 0; Bordered && i < N; ++i) {
      out[corner][i] = (out[corner][i] & inside[i]) | (border & ~inside[i]);
    }
  }
}

/// The same where each fetch's two columns are always side by side, or one: half as many loads.
template <bool Volume, int N>
TEXCHECK_STAGE void load_pairs(const texel_grid& grid, const span_block<N>& x,
                               const span_block<N>& y, const int* z, corner_block<N>& out) {
  const int last_pair = grid.axes[0].size - 2;
  for (int row = 0; row < 2; ++row) {
    const int* rows = row != 0 ? y.upper : y.lower;
    int offsets[N];
    for (int i = 0; i < N; ++i) {
      offsets[i] = lesser(x.lower[i], last_pair) + rows[i] + (Volume ? z[i] : 0);
    }
    std::uint32_t pairs[N][2];
    for (int i = 0; i < N; ++i) {
      memcpy(pairs[i], static_cast<const float*>(grid.texels) + offsets[i], sizeof pairs[i]);
    }
    for (int i = 0; i < N; ++i) {
      const int first = lesser(x.lower[i], last_pair);
      const std::uint32_t left = pairs[i][0], right = pairs[i][1];
      out[2 * row][i] = x.lower[i] == first ? left : right;
      out[2 * row + 1][i] = x.upper[i] == first ? left : right;
    }
  }
}

/// Each loop is kept short enough for its values to stay in registers.
template <bool Volume, int N>
TEXCHECK_STAGE void blend_block(const texel_grid& grid, const spans_of<N>& spans, int channel,
                                std::uint32_t* __restrict out) {
  constexpr int slices = Volume ? 2 : 1;
  const auto& [x, y, z] = spans;
  const auto* first = static_cast<const std::uint32_t*>(grid.texels) + channel;
  struct {
    double units[N];
    int exponent[N], most_positive[N];
    std::uint32_t most_negative[N];
  } sums[slices];

  for (int s = 0; s < slices; ++s) {
    corner_block<N> texels;
    const int* slice = s == 0 ? z.lower : z.upper;
    if (grid.bordered) {
      load_block<Volume, true>(first, grid.border.bits[channel], x, y, slice, texels);
    } else if (grid.channels == 1 && grid.axes[0].mode == cudaAddressModeClamp &&
               grid.axes[0].size > 1) {
      load_pairs<Volume>(grid, x, y, slice, texels);
    } else {
      load_block<Volume, false>(first, 0, x, y, slice, texels);
    }
    for (int i = 0; i < N; ++i) {
      int weights[4];
      corner_weights(Volume ? slice_weight(256, z.fraction[i], s) : 256, x.fraction[i],
                     y.fraction[i], weights);
      const partial_sum sum = sum_quad({texels[0][i], texels[1][i], texels[2][i], texels[3][i]},
                                       weights, single_kind());
      sums[s].units[i] = sum.units;
      sums[s].exponent[i] = sum.exponent;
      sums[s].most_positive[i] = sum.most_positive;
      sums[s].most_negative[i] = sum.most_negative;
    }
  }
  for (int i = 0; i < N; ++i) {
    const auto sum = [&](int s) {
      return partial_sum{sums[s].units[i], sums[s].exponent[i], sums[s].most_positive[i],
                         sums[s].most_negative[i]};
    };
    // Accumulating a single slice changes nothing.
    out[i] = rounded(Volume ? accumulate({}, sum(0), sum(slices - 1)) : sum(0), single_kind());
  }
}

template <class Word, encoding Is, int N>
TEXCHECK_STAGE void decode_block(const std::uint32_t (&stored)[N], std::uint32_t* __restrict out) {
  for (int i = 0; i < N; ++i) out[i] = decode({Is, 8 * sizeof(Word)}, stored[i]);
}

/// Without filtering.
template <class Word, int N>
TEXCHECK_STAGE void pick_block(const texel_grid& grid, const spans_of<N>& spans, int channel,
                               std::uint32_t* __restrict out) {
  corner_block<N> texels;
  load_block<true, true, 1>(static_cast<const Word*>(grid.texels) + channel,
                            grid.border.bits[channel], spans.x, spans.y, spans.z.lower, texels);
  if (sizeof(Word) == 4 || grid.type.is == encoding::unsigned_integer) {
    memcpy(out, texels[0], sizeof texels[0]);
  } else if (grid.type.is == encoding::unorm) {
    decode_block<Word, encoding::unorm>(texels[0], out);
  } else {
    for (int i = 0; i < N; ++i) out[i] = decode(grid.type, texels[0][i]);
  }
}

/// Linear filtering of normalized integers, whose weighted sum has at most 25 bits.
template <class Word, int N>
TEXCHECK_STAGE void sum_block(const texel_grid& grid, const spans_of<N>& spans, int channel,
                              std::uint32_t* __restrict out) {
  const auto& [x, y, z] = spans;
  const int sign = grid.type.is == encoding::snorm ? 1 << (8 * sizeof(Word) - 1) : 0;
  int sums[N] = {};
  for (int s = 0; s < (grid.volume ? 2 : 1); ++s) {
    corner_block<N> texels;
    load_block<true, true>(static_cast<const Word*>(grid.texels) + channel,
                           grid.border.bits[channel], x, y, s == 0 ? z.lower : z.upper, texels);
    for (int i = 0; i < N; ++i) {
      int weights[4];
      corner_weights(slice_weight(256, z.fraction[i], s), x.fraction[i], y.fraction[i], weights);
      for (int k = 0; k < 4; ++k)
        sums[i] += weights[k] * ((static_cast<int>(texels[k][i]) ^ sign) - sign);
    }
  }
  for (int i = 0; i < N; ++i) out[i] = finish_integers(grid.type, sums[i]);
}

template <class Word, int N>
TEXCHECK_STAGE void fetch_channel(const texel_grid& grid, const spans_of<N>& spans, int channel,
                                  std::uint32_t* out) {
  if (!grid.filtered) {
    pick_block<Word>(grid, spans, channel, out);
  } else if constexpr (sizeof(Word) < 4) {
    sum_block<Word>(grid, spans, channel, out);
  } else {
    grid.volume ? blend_block<true>(grid, spans, channel, out)
                : blend_block<false>(grid, spans, channel, out);
  }
}

template <int N>
using result_block = std::uint32_t[4][N];

/// Leaves alone the channels that the format lacks.
template <int N>
TEXCHECK_STAGE void fetch_block(const texel_grid& grid, const float* const (&at)[3],
                                result_block<N>& out) {
  span_block<N> spans[3];
  int a = 0;
  if (grid.indexed) index_block(at[0], grid.axes[0].size, spans[0]);
  for (; a < (grid.indexed ? 1 : 2 + static_cast<int>(grid.volume)); ++a) {
    if (grid.filtered) locate_block<true>(at[a], grid.axes[a], spans[a]);
    if (!grid.filtered && !grid.indexed) locate_block<false>(at[a], grid.axes[a], spans[a]);
    if (grid.steps[a] != 1) scale_block(spans[a], grid.steps[a]);
  }
  static constexpr span_block<N> unused{};
  const spans_of<N> all{spans[0], a > 1 ? spans[1] : unused, a > 2 ? spans[2] : unused};
  for (int c = 0; c < grid.channels; ++c) {
    if (grid.type.bits == 8) fetch_channel<std::uint8_t>(grid, all, c, out[c]);
    if (grid.type.bits == 16) fetch_channel<std::uint16_t>(grid, all, c, out[c]);
    if (grid.type.bits == 32) fetch_channel<std::uint32_t>(grid, all, c, out[c]);
  }
}

template <int N>
using block_fetcher = void (*)(const texel_grid&, const float* const (&)[3], result_block<N>&);

template <int N>
TEXCHECK_VECTORIZE inline void fetch_block_baseline(const texel_grid& grid,
                                                    const float* const (&at)[3],
                                                    result_block<N>& out) {
  fetch_block(grid, at, out);
}

#ifdef __x86_64__
template <int N>
TEXCHECK_VECTORIZE
    __attribute__((target("avx2,fma"))) inline void fetch_block_avx2(const texel_grid& grid,
                                                                     const float* const (&at)[3],
                                                                     result_block<N>& out) {
  fetch_block(grid, at, out);
}

template <int N>
TEXCHECK_VECTORIZE __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,fma"))) inline void
fetch_block_avx512(const texel_grid& grid, const float* const (&at)[3], result_block<N>& out) {
  fetch_block(grid, at, out);
}
#endif

/// The builds of fetch_block() that this processor can run, with the fastest last.
template <int N>
const std::vector<block_fetcher<N>>& block_fetchers() {
  static const std::vector<block_fetcher<N>> usable = [] {
    std::vector<block_fetcher<N>> found{fetch_block_baseline<N>};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      found.push_back(fetch_block_avx2<N>);
    }
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
      found.push_back(fetch_block_avx512<N>);
    }
#endif
    return found;
  }();
  return usable;
}

}  // namespace texcheck::detail
