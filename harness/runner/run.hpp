#pragma once

#include <span>
#include <vector>

#include "runner/execute.hpp"
#include "runner/result.hpp"

namespace texcheck::runner {

/// Runs and judges the variants. `report` hears of them in their given order, as early as it can.
std::vector<result> run(std::span<const variant> variants, const settings& with,
                        const result_listener& report);

}  // namespace texcheck::runner
