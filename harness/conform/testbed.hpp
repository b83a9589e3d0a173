#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "conform/gpu.hpp"
#include "runner/gpus.hpp"

namespace texcheck::conform {

using numbered_trials = std::map<int, trial>;

/// Compares any of the given trials on one GPU. A fault ruins its process, so the trials that may
/// fault are run first, each by `texcheck conform --provoke` in a child.
class testbed {
 public:
  testbed(const runner::gpu& device, std::uint64_t seed, const numbered_trials& trials);

  comparison compare(const trial& what, window wanted);

 private:
  std::map<std::uint64_t, cudaError_t> faults_;  ///< by the trial's own seed
  gpu gpu_;
};

}  // namespace texcheck::conform
