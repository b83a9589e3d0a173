// A rehearsal runs a kernel for its checks alone, and must leave nothing behind.
#pragma once

#include <string>

#include "sites/site.hpp"

namespace texcheck::probe {

/// What takes an instruction's place in a rehearsal. Empty if it stays as it is.
std::string without_effect(const ptx::instruction& what, const std::optional<sites::site>& access);

/// Whether a rehearsal leaves it out, or may.
bool is_lasting_write(const ptx::instruction& what, const std::optional<sites::site>& access);

/// Whether a rehearsal can run it, or leave it out. A call is judged by its callee's name alone.
bool has_known_effect(const ptx::instruction& what);

}  // namespace texcheck::probe
