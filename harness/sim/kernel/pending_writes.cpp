#include "sim/kernel/pending_writes.hpp"

#include <algorithm>
#include <cstring>

namespace texcheck::sim {

void pending_writes::divert_writes(per_lane<std::byte*>& places, lane_mask lanes,
                                   std::size_t bytes) {
  make_room();
  line* current = nullptr;
  for (const int lane : lanes_in(lanes)) {
    const std::size_t offset = offset_in_line(places[lane]);
    std::byte* home = places[lane] - offset;
    if (current == nullptr || current->home != home) {
      u32& entry = entry_for(home);
      if (entry == 0) {
        cover(home);
        lines_.push_back({{}, home, 0});
        std::memcpy(lines_.back().bytes.data(), home, line_bytes);
        entry = static_cast<u32>(lines_.size());
      }
      current = &lines_[entry - 1];
    }
    current->written |= ((u64{1} << bytes) - 1) << offset;
    places[lane] = &current->bytes[offset];
  }
}

void pending_writes::divert_reads(per_lane<std::byte*>& places, lane_mask lanes) {
  if (lines_.empty()) return;
  const std::byte* home = nullptr;
  u32 entry = 0;
  for (const int lane : lanes_in(lanes)) {
    const std::size_t offset = offset_in_line(places[lane]);
    if (home != places[lane] - offset) entry = entry_for(home = places[lane] - offset);
    if (entry != 0) places[lane] = &lines_[entry - 1].bytes[offset];
  }
}

void pending_writes::commit() {
  for (const line& one : lines_) {
    if (one.written == ~u64{0}) {
      std::memcpy(one.home, one.bytes.data(), line_bytes);
      continue;
    }
    for (u64 left = one.written; left != 0; left &= left - 1) {
      one.home[std::countr_zero(left)] = one.bytes[std::countr_zero(left)];
    }
  }
  lines_.clear();
  std::ranges::fill(index_, 0);
  ranges_.clear();
}

std::size_t pending_writes::offset_in_line(const std::byte* place) {
  return reinterpret_cast<std::uintptr_t>(place) % line_bytes;
}

u32& pending_writes::entry_for(const std::byte* home) {
  std::size_t at = reinterpret_cast<std::uintptr_t>(home) / line_bytes * 0x9e3779b97f4a7c15 >> 32;
  while (true) {
    u32& entry = index_[at++ & (index_.size() - 1)];
    if (entry == 0 || lines_[entry - 1].home == home) return entry;
  }
}

void pending_writes::cover(const std::byte* home) {
  constexpr std::size_t most_ranges = 6, near = 64 << 10;
  const auto at = reinterpret_cast<std::uintptr_t>(home);
  auto close = std::ranges::find_if(ranges_, [&](const range& one) {
    return at + near >= reinterpret_cast<std::uintptr_t>(one.first) &&
           at <= reinterpret_cast<std::uintptr_t>(one.last) + near;
  });
  if (close == ranges_.end()) {
    if (ranges_.size() < most_ranges) ranges_.push_back({home, home});
    close = ranges_.end() - 1;
  }
  *close = {std::min(close->first, home), std::max(close->last, home + line_bytes - 1)};
}

void pending_writes::make_room() {
  const std::size_t most = lines_.size() + warp_size;
  if (2 * most <= index_.size()) return;
  index_.assign(std::bit_ceil(4 * most), 0);
  lines_.reserve(index_.size() / 2);
  for (u32 i = 0; i < lines_.size(); ++i) entry_for(lines_[i].home) = i + 1;
}

}  // namespace texcheck::sim
