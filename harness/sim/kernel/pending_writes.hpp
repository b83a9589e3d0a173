#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "sim/kernel/lanes.hpp"

namespace texcheck::sim {

/// A block's stores to global memory, held back while other blocks run beside it. That makes a
/// result independent of timing, even that of a kernel with a race.
class pending_writes {
 public:
  [[nodiscard]] bool empty() const { return lines_.empty(); }

  /// Whether an access that starts from `first` to `last` may meet one of them.
  [[nodiscard]] bool may_touch(const std::byte* first, const std::byte* last) const {
    return std::ranges::any_of(
        ranges_, [&](const range& one) { return first <= one.last && last >= one.first; });
  }

  /// Replaces each lane's address by the place to write to, which is good until the next call.
  /// Accesses are aligned to their size, which is at most 32.
  void divert_writes(per_lane<std::byte*>& places, lane_mask lanes, std::size_t bytes);
  /// The same for reading, so that a block sees its own stores.
  void divert_reads(per_lane<std::byte*>& places, lane_mask lanes);

  /// Carries them out, and forgets them.
  void commit();

 private:
  static constexpr std::size_t line_bytes = 64;

  struct line {
    std::array<std::byte, line_bytes> bytes;
    std::byte* home;
    u64 written;  ///< a bit for each byte
  };

  struct range {
    const std::byte *first, *last;
  };

  static std::size_t offset_in_line(const std::byte* place);
  /// The entry of `index_` that has this line, or the free one where it belongs.
  u32& entry_for(const std::byte* home);
  void make_room();
  void cover(const std::byte* home);

  std::vector<line> lines_;
  std::vector<u32> index_;     ///< a hash table of positions in `lines_`, counted from 1
  std::vector<range> ranges_;  ///< a few, about one for each buffer that is written
};

}  // namespace texcheck::sim
