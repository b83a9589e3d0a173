#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "conform/trial.hpp"

namespace texcheck::conform {

/// Accesses whose results are wanted one by one.
struct window {
  std::uint64_t first = 0, count = 0;
};

/// The hardware against the model, over all of a trial's accesses.
struct comparison {
  bool out_of_memory = false;
  std::uint64_t mismatches = 0, first_mismatch = 0;
  std::vector<texel> hardware{}, model{};  ///< for the window
};

using comparer = std::function<comparison(const trial&, window)>;

}  // namespace texcheck::conform
