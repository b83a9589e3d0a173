// Sets of bytes within one allocation or array. An array counts as packed.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace texcheck::rules {

struct box {
  std::size_t start = 0, width = 0;
  std::size_t height = 1, pitch = 0;
  std::size_t depth = 1, slice = 0;

  [[nodiscard]] std::size_t bytes() const { return width * height * depth; }
  [[nodiscard]] std::size_t last() const {
    return start + (depth - 1) * slice + (height - 1) * pitch + width - 1;
  }
  [[nodiscard]] bool holds(std::size_t byte) const;
  bool operator==(const box&) const = default;
};

/// What has been written. When there are too many pieces to keep, it takes all as written.
class coverage {
 public:
  void add(const box& more);
  void add_all();
  [[nodiscard]] bool holds(std::size_t byte) const;
  [[nodiscard]] bool empty() const { return !all_ && runs_.empty() && boxes_.empty(); }

 private:
  bool all_ = false;
  std::map<std::size_t, std::size_t> runs_;  ///< from the start of each to its end
  std::vector<box> boxes_;
};

}  // namespace texcheck::rules
