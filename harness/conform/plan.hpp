// Which trials there are.
#pragma once

#include <cstdint>
#include <vector>

#include "conform/trial.hpp"

namespace texcheck::conform {

/// Trial `index` of the sweep, which depends on nothing but these arguments. The first few make one
/// surface access that may fault. The rest take the other families in turn.
trial sweep_trial(std::uint64_t seed, int index, std::uint64_t accesses);

/// Every triple of trilinear fractions, every float as a 1D coordinate, and the largest resources.
std::vector<trial> exhaustive_trials(std::uint64_t seed);

}  // namespace texcheck::conform
