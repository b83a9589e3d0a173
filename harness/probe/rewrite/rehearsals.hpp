#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "probe/rewrite/machine_code.hpp"
#include "ptx/module.hpp"

namespace texcheck::probe {

/// What it takes for a kernel's rehearsal to make the accesses that the kernel then will.
struct rehearsal_plan {
  std::string obstacle{};             ///< if it cannot be done, as "it ..."
  std::set<std::string> variables{};  ///< to be copied from the program's module first
  /// It is not rehearsed, and its copy is launched in its place, being sure to compute the same.
  bool stands_in = false;
};

using rehearsal_plans = std::map<std::string, rehearsal_plan, std::less<>>;

/// For each kernel of some files that are linked together.
rehearsal_plans plan_rehearsals(std::span<const ptx::module> files, const function_names& in_doubt);

}  // namespace texcheck::probe
