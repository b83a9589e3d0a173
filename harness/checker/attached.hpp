#pragma once

#include "runner/process.hpp"

namespace texcheck::checker {

/// Runs a user's program on texcheck's own input, output and terminal, for as long as it takes. A
/// signal that asks texcheck to stop is passed on, and if texcheck is killed, so is the program.
/// Throws an error if it cannot be started.
runner::process_result run_attached(const runner::command& what);

}  // namespace texcheck::checker
