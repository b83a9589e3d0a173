#pragma once

#include <stdexcept>

namespace texcheck::runner {

/// Bad arguments, files or set-up. The message is for the user, and names the cause.
struct error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A signal asked texcheck to stop. Its children are gone by the time this is thrown.
struct interrupted : std::runtime_error {
  explicit interrupted(int number) : std::runtime_error("interrupted"), signal(number) {}
  int signal;
};

}  // namespace texcheck::runner
