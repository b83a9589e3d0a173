#pragma once

#include <optional>

#include "runner/execute.hpp"
#include "runner/result.hpp"

namespace texcheck::runner {

/// What is wrong with a run whatever its golden says, if anything: a fixed variant must prove its
/// result, and a broken one must misbehave.
std::optional<result> find_fault(const variant& what, const observation& seen,
                                 const settings& with);

/// Holds a run against its golden.
result judge(const variant& what, const observation& seen, const settings& with);

}  // namespace texcheck::runner
