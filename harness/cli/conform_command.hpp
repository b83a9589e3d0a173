#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace texcheck::cli {

inline constexpr std::uint64_t default_accesses = 1 << 18;

struct conform_arguments {
  std::string program;  ///< texcheck, as the user called it
  std::uint64_t seed = 1, accesses = default_accesses;
  int configurations = 6000;
  bool exhaustive = false;
  std::optional<int> device, only, provoke;
  std::optional<std::string> record;
};

/// Returns the exit status.
int check_conformance(const conform_arguments& arguments);

}  // namespace texcheck::cli
