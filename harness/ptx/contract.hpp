#pragma once

#include "ptx/module.hpp"

namespace texcheck::ptx {

/// Fuses multiplications into the additions that use them, where ptxas does. That drops a rounding,
/// so PTX taken at its word would differ from the GPU in the last bit. A term of a new fma that is
/// marked `negated` has its sign changed.
void contract(module& code);

}  // namespace texcheck::ptx
