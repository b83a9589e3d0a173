#pragma once

#include <optional>

#include "rules/calls/copy.hpp"
#include "sim/runtime/machine.hpp"

namespace texcheck::sim {

/// The stream of an Async call, or nothing for one that may block.
using async_on = std::optional<cudaStream_t>;

/// Vets a copy, queues it, and waits for it where CUDA does. With no source, it writes `value`.
void transfer(machine& m, const rules::copy_request& copy, async_on async, int value = 0);

}  // namespace texcheck::sim
