// Linear filtering of float texels, a block of fetches at a time. These are the sampler's own
// steps, in loops that the compiler turns into vector code.
#pragma once

#include <vector>

#include "address.hpp"
#include "blend.hpp"
#include "request.hpp"

#ifdef __clang__
#define TEXCHECK_VECTORIZE
#else
#define TEXCHECK_VECTORIZE __attribute__((optimize("O3")))
#endif
#define TEXCHECK_STAGE inline __attribute__((always_inline))

namespace texcheck::detail {

constexpr int block_length = 128;

/// Where a block's coordinates fall along one axis.
struct span_block {
  int lower[block_length], upper[block_length], fraction[block_length];
};

/// What a batch reads. Steps count floats.
struct float_grid {
  const float* texels;
  int channels, steps[3];
  bool volume, bordered;
  axis axes[3];
  texel border;
};

template <cudaTextureAddressMode Mode, bool Normalized>
TEXCHECK_STAGE void locate_block(const float* coordinates, axis along, span_block& out) {
  // With these known, no branch is left in the loop.
  const axis known{along.size, Mode, Normalized ? greater(along.precision, 1) : 0};
  for (int i = 0; i < block_length; ++i) {
    const span found = filtered_texels(coordinates[i], known);
    out.lower[i] = found.lower;
    out.upper[i] = found.upper;
    out.fraction[i] = found.fraction;
  }
}

TEXCHECK_STAGE void locate_block(const float* coordinates, axis along, span_block& out) {
  const bool normalized = along.precision != 0;
  if (along.mode == cudaAddressModeWrap) {
    locate_block<cudaAddressModeWrap, true>(coordinates, along, out);
  } else if (along.mode == cudaAddressModeMirror) {
    locate_block<cudaAddressModeMirror, true>(coordinates, along, out);
  } else if (along.mode == cudaAddressModeClamp) {
    normalized ? locate_block<cudaAddressModeClamp, true>(coordinates, along, out)
               : locate_block<cudaAddressModeClamp, false>(coordinates, along, out);
  } else {
    normalized ? locate_block<cudaAddressModeBorder, true>(coordinates, along, out)
               : locate_block<cudaAddressModeBorder, false>(coordinates, along, out);
  }
}

/// Turns indices into offsets from the first texel. What lies outside stays negative.
TEXCHECK_STAGE void scale_block(span_block& spans, int step) {
  for (int i = 0; i < block_length; ++i) {
    spans.lower[i] *= step;
    spans.upper[i] *= step;
  }
}

using corner_block = std::uint32_t[4][block_length];

/// The four texels of each fetch in one slice.
template <bool Volume, bool Bordered>
TEXCHECK_STAGE void load_block(const float* texels, std::uint32_t border, const span_block& x,
                               const span_block& y, const int* z, corner_block& out) {
  for (int corner = 0; corner < 4; ++corner) {
    const int* columns = (corner & 1) != 0 ? x.upper : x.lower;
    const int* rows = (corner & 2) != 0 ? y.upper : y.lower;
    for (int i = 0; i < block_length; ++i) {
      const int slice = Volume ? z[i] : 0;
      const bool inside = !Bordered || (columns[i] | rows[i] | slice) >= 0;
      const int offset = static_cast<int>(only_if(inside, columns[i] + rows[i] + slice));
      out[corner][i] =
          only_if(inside, bit_cast<std::uint32_t>(texels[offset])) | only_if(!inside, border);
    }
  }
}

/// The same where each fetch's two columns are always side by side, or one: half as many loads.
template <bool Volume>
TEXCHECK_STAGE void load_pairs(const float_grid& grid, const span_block& x, const span_block& y,
                               const int* z, corner_block& out) {
  const int last_pair = grid.axes[0].size - 2;
  for (int row = 0; row < 2; ++row) {
    const int* rows = row != 0 ? y.upper : y.lower;
    int offsets[block_length];
    for (int i = 0; i < block_length; ++i) {
      offsets[i] = lesser(x.lower[i], last_pair) + rows[i] + (Volume ? z[i] : 0);
    }
    std::uint32_t pairs[block_length][2];
    for (int i = 0; i < block_length; ++i) {
      memcpy(pairs[i], grid.texels + offsets[i], sizeof pairs[i]);
    }
    for (int i = 0; i < block_length; ++i) {
      const int first = lesser(x.lower[i], last_pair);
      const std::uint32_t left = pairs[i][0], right = pairs[i][1];
      out[2 * row][i] = x.lower[i] == first ? left : right;
      out[2 * row + 1][i] = x.upper[i] == first ? left : right;
    }
  }
}

/// Each loop is kept short enough for its values to stay in registers.
template <bool Volume>
TEXCHECK_STAGE void blend_block(const float_grid& grid, const span_block (&spans)[3], int channel,
                                std::uint32_t* __restrict out) {
  constexpr int slices = Volume ? 2 : 1;
  const auto& [x, y, z] = spans;
  struct {
    double units[block_length];
    int exponent[block_length], most_positive[block_length];
    std::uint32_t most_negative[block_length];
  } sums[slices];

  for (int s = 0; s < slices; ++s) {
    corner_block texels;
    const int* slice = s == 0 ? z.lower : z.upper;
    if (grid.bordered) {
      load_block<Volume, true>(grid.texels + channel, grid.border.bits[channel], x, y, slice,
                               texels);
    } else if (grid.channels == 1 && grid.axes[0].mode == cudaAddressModeClamp &&
               grid.axes[0].size > 1) {
      load_pairs<Volume>(grid, x, y, slice, texels);
    } else {
      load_block<Volume, false>(grid.texels + channel, 0, x, y, slice, texels);
    }
    for (int i = 0; i < block_length; ++i) {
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
  for (int i = 0; i < block_length; ++i) {
    const auto sum = [&](int s) {
      return partial_sum{sums[s].units[i], sums[s].exponent[i], sums[s].most_positive[i],
                         sums[s].most_negative[i]};
    };
    // Accumulating a single slice changes nothing.
    out[i] = rounded(Volume ? accumulate({}, sum(0), sum(slices - 1)) : sum(0), single_kind());
  }
}

using result_block = std::uint32_t[4][block_length];

TEXCHECK_STAGE void fetch_block(const float_grid& grid, const float* const (&at)[3],
                                result_block& out) {
  span_block spans[3];
  for (int a = 0; a < (grid.volume ? 3 : 2); ++a) {
    locate_block(at[a], grid.axes[a], spans[a]);
    if (grid.steps[a] != 1) scale_block(spans[a], grid.steps[a]);
  }
  for (int c = 0; c < grid.channels; ++c) {
    grid.volume ? blend_block<true>(grid, spans, c, out[c])
                : blend_block<false>(grid, spans, c, out[c]);
  }
}

using block_fetcher = void (*)(const float_grid&, const float* const (&)[3], result_block&);

TEXCHECK_VECTORIZE inline void fetch_block_baseline(const float_grid& grid,
                                                    const float* const (&at)[3],
                                                    result_block& out) {
  fetch_block(grid, at, out);
}

#ifdef __x86_64__
TEXCHECK_VECTORIZE
__attribute__((target("avx2,fma"))) inline void fetch_block_avx2(const float_grid& grid,
                                                                 const float* const (&at)[3],
                                                                 result_block& out) {
  fetch_block(grid, at, out);
}

TEXCHECK_VECTORIZE __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,fma"))) inline void
fetch_block_avx512(const float_grid& grid, const float* const (&at)[3], result_block& out) {
  fetch_block(grid, at, out);
}
#endif

/// The builds of fetch_block() that this processor can run, with the fastest last.
inline const std::vector<block_fetcher>& block_fetchers() {
  static const std::vector<block_fetcher> usable = [] {
    std::vector<block_fetcher> found{fetch_block_baseline};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      found.push_back(fetch_block_avx2);
    }
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
      found.push_back(fetch_block_avx512);
    }
#endif
    return found;
  }();
  return usable;
}

}  // namespace texcheck::detail
