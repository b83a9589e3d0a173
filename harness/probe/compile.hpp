// Device code, put through the driver in the current context.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "probe/compiler_options.hpp"

namespace texcheck::probe {

/// A module of the probe's own, and the machine code that the driver chose or made for it.
struct compiled_module {
  std::unique_ptr<CUmod_st, decltype(&cuModuleUnload)> handle;
  std::string cubin;
};

/// The program's options for the driver's compiler.
struct given_options {
  std::span<CUjit_option> names{};
  std::span<void* const> values{};
};

/// As the program's own call would. The handle is null if that would fail.
compiled_module load_as_given(const void* code, given_options options);

/// Takes a cubin, or PTX that starts with its version, which it may lower. The driver keeps what it
/// compiled, so a second load is quick if `with` agrees. These two throw a ptx::error.
compiled_module load_rewritten(std::string& code, cores with);
std::string link_rewritten(std::vector<std::string> parts);

/// CUPTI tells of each module as it is loaded, in the thread that loads it.
void hear_of_cubin(std::string_view cubin);

}  // namespace texcheck::probe
