// The one account of a variant's fate, from which every report is made.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "runner/process.hpp"
#include "runner/suite.hpp"
#include "runner/text.hpp"

namespace texcheck::runner {

enum class status : std::uint8_t {
  passed,
  failed,
  skipped,
  allowed,  ///< differs from its golden, in what CUDA leaves undefined and on another platform
  recorded,
};

struct result {
  variant what;
  status state = status::failed;
  std::string summary;  ///< one line: the outcome, or what is wrong
  lines details{};      ///< a diff or a log
  seconds time{};
};

using result_listener = std::function<void(const result&)>;

inline std::ptrdiff_t count(std::span<const result> results, status state) {
  return std::ranges::count(results, state, &result::state);
}

}  // namespace texcheck::runner
