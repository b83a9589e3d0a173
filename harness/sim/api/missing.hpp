// What the generated rest of the runtime's functions is made of.
#pragma once

#include <span>

namespace texcheck::sim {

/// Ends the process, which has called a function that is not simulated.
[[noreturn]] void missing(const char* function);

struct error_text {
  int code;
  const char *name, *description;
};

/// As the toolkit's own runtime gives them. The last is for a code that it does not know.
std::span<const error_text> error_texts();

}  // namespace texcheck::sim
