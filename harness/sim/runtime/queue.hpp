// Work is carried out as late as CUDA allows, and of two things that may come in either order the
// one issued later goes first. So a missing dependency between streams shows in every run.
#pragma once

#include <driver_types.h>

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "rules/order.hpp"
#include "sim/kernel/lanes.hpp"

namespace texcheck::sim {

struct stream;

/// A point in a stream: the end of its first `count` pieces of work.
struct mark {
  std::shared_ptr<stream> in{};
  u64 count = 0;
  rules::ticket for_checker{};

  [[nodiscard]] bool is_reached() const;
};

struct stream {
  struct work {
    u64 serial;
    std::vector<mark> after;
    std::function<void()> action;
  };

  int device = 0;
  bool is_legacy = false;
  unsigned flags = 0;
  int priority = 0;

  u64 id = ++streams_made;
  std::deque<work> pending{};
  u64 done = 0;

  [[nodiscard]] rules::stream_info info() const {
    return {id, device, is_legacy, (flags & cudaStreamNonBlocking) == 0};
  }

  static inline u64 streams_made = 0;
};

inline mark end_of(const std::shared_ptr<stream>& one) {
  return {one, one->done + one->pending.size()};
}

class work_queue {
 public:
  /// Adds the dependencies that the legacy default stream implies.
  void add(const std::shared_ptr<stream>& to, std::function<void()> action,
           std::vector<mark> after = {});

  /// Carries out what comes before these marks, and no more.
  void reach(std::span<const mark> goals);
  void reach(const mark& goal) { reach({&goal, 1}); }

  /// The end of each stream that has work pending, on one device or with -1 on all.
  [[nodiscard]] std::vector<mark> ends(int device = -1) const;

 private:
  std::vector<std::shared_ptr<stream>> busy_;
  u64 issued_ = 0, done_ = 0;
};

}  // namespace texcheck::sim
