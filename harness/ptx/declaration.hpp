// Parsing of variables, registers and parameters.
#pragma once

#include <vector>

#include "ptx/module.hpp"
#include "ptx/tokens.hpp"

namespace texcheck::ptx {

bool at_declaration(const tokens& in);

/// `name`, `!name`, `name+4`, `generic(name)+4` or a number.
term parse_term(tokens& in);

/// From the state space to the semicolon.
std::vector<variable> parse_declaration(tokens& in);

/// A list in brackets, if there is one.
std::vector<variable> parse_parameters(tokens& in);

}  // namespace texcheck::ptx
