#include "rules/bytes.hpp"

#include <algorithm>

namespace texcheck::rules {
namespace {

constexpr std::size_t most_runs = 1 << 14, most_boxes = 1 << 10;

}  // namespace

bool box::holds(std::size_t byte) const {
  if (byte < start) return false;
  std::size_t rest = byte - start;
  if (slice != 0) rest -= std::min(rest / slice, depth - 1) * slice;
  if (pitch != 0) rest -= std::min(rest / pitch, height - 1) * pitch;
  return rest < width;
}

void coverage::add(const box& more) {
  if (all_) return;
  std::size_t begin = more.start, end = more.last() + 1;
  if (end - begin > more.bytes()) {
    if (!std::ranges::contains(boxes_, more)) boxes_.push_back(more);
  } else {
    auto next = runs_.upper_bound(begin);
    if (next != runs_.begin() && std::prev(next)->second >= begin) begin = (--next)->first;
    for (; next != runs_.end() && next->first <= end; next = runs_.erase(next)) {
      end = std::max(end, next->second);
    }
    runs_[begin] = end;
  }
  if (runs_.size() > most_runs || boxes_.size() > most_boxes) add_all();
}

void coverage::add_all() {
  *this = {};
  all_ = true;
}

bool coverage::holds(std::size_t byte) const {
  const auto above = runs_.upper_bound(byte);
  return all_ || (above != runs_.begin() && byte < std::prev(above)->second) ||
         std::ranges::any_of(boxes_, [&](const box& one) { return one.holds(byte); });
}

}  // namespace texcheck::rules
