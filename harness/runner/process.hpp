#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "runner/environment.hpp"

namespace texcheck::runner {

using seconds = std::chrono::duration<double>;

struct process_limits {
  int jobs = 1;
  seconds timeout{60};
  std::size_t output_bytes = 1 << 20;
};

enum class ending : std::uint8_t { exited, signalled, timed_out, flooded, not_started };

struct process_result {
  ending how = ending::exited;
  int code = 0;        ///< the exit status or the signal
  std::string output;  ///< stdout and stderr in one, or why the program did not start
  seconds time{};
};

/// Such as "SIGSEGV".
std::string signal_name(int number);

using process_listener = std::function<void(std::size_t index, const process_result&)>;

/// Runs each command in a process group of its own, with no input, and calls `done` as each ends.
/// However this returns or throws, the groups have been killed. Throws `interrupted` on Ctrl-C and
/// the like.
void run_processes(std::span<const command> commands, const process_limits& limits,
                   const process_listener& done);

process_result run_process(const command& one, const process_limits& limits = {});

}  // namespace texcheck::runner
