#include "sim/runtime/queue.hpp"

#include <algorithm>
#include <map>

namespace texcheck::sim {
namespace {

/// A GPU's queues fill up too.
constexpr u64 most_pending = 1024;

/// How far each stream must get for the goals to be reached.
std::map<stream*, u64> needed_for(std::span<const mark> goals) {
  std::map<stream*, u64> needed;
  for (std::vector<mark> open(std::from_range, goals); !open.empty();) {
    const mark goal = std::move(open.back());
    open.pop_back();
    if (goal.is_reached()) continue;
    stream& in = *goal.in;
    for (u64& count = needed.try_emplace(&in, in.done).first->second; count < goal.count; ++count) {
      std::ranges::copy(in.pending[count - in.done].after, std::back_inserter(open));
    }
  }
  return needed;
}

stream* latest_ready(const std::map<stream*, u64>& needed) {
  stream* latest = nullptr;
  for (const auto& [one, count] : needed) {
    if (one->done == count || !std::ranges::all_of(one->pending[0].after, &mark::is_reached))
      continue;
    if (latest == nullptr || one->pending[0].serial > latest->pending[0].serial) latest = one;
  }
  return latest;
}

}  // namespace

bool mark::is_reached() const { return !in || in->done >= count; }

void work_queue::add(const std::shared_ptr<stream>& to, std::function<void()> action,
                     std::vector<mark> after) {
  if (issued_ - done_ >= most_pending) reach(ends());
  for (const std::shared_ptr<stream>& other : busy_) {
    if (to->info().waits_for(other->info())) after.push_back(end_of(other));
  }
  if (to->pending.empty()) busy_.push_back(to);
  to->pending.push_back({issued_++, std::move(after), std::move(action)});
}

void work_queue::reach(std::span<const mark> goals) {
  const std::map<stream*, u64> needed = needed_for(goals);
  while (stream* next = latest_ready(needed)) {
    if (const auto& action = next->pending[0].action) action();
    next->pending.pop_front();
    ++next->done;
    ++done_;
  }
  std::erase_if(busy_, [](const auto& one) { return one->pending.empty(); });
}

std::vector<mark> work_queue::ends(int device) const {
  std::vector<mark> found;
  for (const std::shared_ptr<stream>& one : busy_) {
    if (device < 0 || one->device == device) found.push_back(end_of(one));
  }
  return found;
}

}  // namespace texcheck::sim
