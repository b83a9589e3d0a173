#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runner/suite.hpp"

namespace texcheck::checker {

/// Builds a user's .cu file with PTX, source lines and the shared runtime, and returns what nvcc
/// said. `flags` come last, and replace those of ours that they would clash with. Throws an error
/// with nvcc's messages if it fails.
std::string compile(const std::filesystem::path& source, std::span<const std::string> flags,
                    const runner::layout& places, const std::filesystem::path& program);

}  // namespace texcheck::checker
