#pragma once

#include <span>
#include <vector>

#include "runner/execute.hpp"
#include "runner/result.hpp"

namespace texcheck::runner {

/// Runs the variants as `with` says, and only then writes their goldens. A broken
/// variant is recorded only if its fixed twin passes too, which shows that the machine is sound.
std::vector<result> record(std::span<const variant> variants, const settings& with,
                           const result_listener& report);

}  // namespace texcheck::runner
