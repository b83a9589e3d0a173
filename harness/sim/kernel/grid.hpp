#pragma once

#include <map>
#include <vector>

#include "sim/kernel/block.hpp"

namespace texcheck::sim {

struct launch_result {
  std::optional<stop> stopped{};
  bool assertion_failed = false;
  u64 ops_run = 0;
  std::vector<rules::access_summary> accesses{};  ///< if it was watched
};

/// Runs kernels on all the cores that the process may use, with results that do not depend on how
/// many there are.
///
/// Blocks run in waves. Those of one wave see memory as the waves before left it, and their own
/// stores. Blocks that could talk to each other run one at a time.
class grid_runner {
 public:
  grid_runner();

  /// What the kernel prints goes to stdout, and failed assertions to stderr, unless it is `silent`.
  launch_result run(const launch& what, bool silent);

 private:
  [[nodiscard]] std::size_t threads_for(const launch& what, u64 wave) const;

  std::vector<block> workers_;
  std::map<const kernel*, u64> ops_in_a_block_;  ///< at each kernel's last launch
};

}  // namespace texcheck::sim
