// The functions that the driver provides to kernels: printf and assert.
#pragma once

#include <string_view>

#include "sim/kernel/code.hpp"

namespace texcheck::sim {

/// The handler for a call whose site is the op's immediate. Throws `unsupported` if there is none.
handler system_call(std::string_view name, const call_site& site);

}  // namespace texcheck::sim
