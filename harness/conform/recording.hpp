// What a GPU returned for the start of a sweep, kept so that the model can be proved without one.
// A configuration's results are stored as one digest, so a small file covers millions of accesses.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "conform/trial.hpp"

namespace texcheck::conform {

struct recording {
  std::string platform;
  std::uint64_t seed = 0, accesses = 0;
  std::map<int, std::uint64_t> digests{};  ///< by the trial's index
};

std::uint64_t digest_of(std::span<const texel> results);

std::string format_recording(const recording& what);

/// Throws an error that names the line at fault.
recording parse_recording(std::string_view text);

}  // namespace texcheck::conform
