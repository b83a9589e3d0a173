// Runs trials, counts by family, and reduces a mismatch to its smallest configuration.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "conform/comparison.hpp"

namespace texcheck::conform {

struct counts {
  std::uint64_t configurations = 0, accesses = 0, mismatches = 0;
  std::uint64_t skipped = 0;  ///< configurations that did not fit in memory
  /// Accesses that the model also made on the host, and those whose bits differed from its own on
  /// the device.
  std::uint64_t on_host = 0, host_differences = 0;

  counts& operator+=(const counts& other);
};

struct mismatch {
  int index = 0;   ///< the trial in which it was found
  trial smallest;  ///< what is left when no simplification still shows it
  std::uint64_t access = 0;
  texel hardware, model;
};

class sweep {
 public:
  explicit sweep(comparer compare) : compare_(std::move(compare)) {}

  void run(int index, const trial& what);

  [[nodiscard]] const std::map<family, counts>& by_family() const { return by_family_; }
  [[nodiscard]] counts total() const;
  /// The first of each family.
  [[nodiscard]] const std::vector<mismatch>& mismatches() const { return mismatches_; }

 private:
  [[nodiscard]] mismatch shrink(int index, trial what, comparison found) const;

  comparer compare_;
  std::map<family, counts> by_family_;
  std::vector<mismatch> mismatches_;
};

}  // namespace texcheck::conform
