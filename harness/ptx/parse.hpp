#pragma once

#include <string>

#include "ptx/module.hpp"

namespace texcheck::ptx {

/// Checks syntax alone: any opcode will do. Throws an `error` that names the line.
module parse(std::string text);

}  // namespace texcheck::ptx
