// The sizes of the program's blocks from malloc and new, which glibc keeps in front of each.
#pragma once

#include <optional>
#include <span>

#include "rules/calls/inventory.hpp"

namespace texcheck::rules {

/// Copies from any address. Returns false, with no fault, if the program could not read there.
bool peek(address at, std::span<address> into);

/// Knows the main heap and blocks that have a mapping of their own. A thread's smaller blocks and
/// those of other allocators are unknown.
class host_heap {
 public:
  host_heap();

  /// The usable bytes of a block that starts at `at`, if one does. Data can look like a header, so
  /// this may be wrong until it is confirmed.
  [[nodiscard]] std::optional<std::size_t> apparent_bytes(address at) const;
  /// Whether a block that has apparent bytes is real. It takes a walk from the heap's start, so
  /// the answer is no once the walks have had their share of time.
  bool confirm(address at);

 private:
  [[nodiscard]] bool holds(address at) const;

  address start_ = 0;
  std::uint64_t steps_left_ = 1 << 24;
};

}  // namespace texcheck::rules
