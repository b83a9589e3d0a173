#pragma once

#include <cstddef>
#include <random>
#include <span>
#include <string>

#include "runner/files.hpp"

namespace texcheck::test {

/// One of the programs in tests/sim/programs, as it was built.
inline std::string sim_program(const std::string& name) { return SIM_PROGRAMS "/" + name; }

inline std::span<const std::byte> as_bytes(const std::string& text) {
  return std::as_bytes(std::span(text));
}

/// Where the last fatbin of a program starts. That is the one with its kernels.
inline std::size_t fatbin_offset(const std::string& program) {
  return program.rfind(std::string("\x50\xed\x55\xba\x01\x00\x10\x00", 8));
}

/// Cuts, repeats, drops or changes a few short stretches.
inline std::string damaged(std::string text, std::mt19937& random) {
  for (auto left = 1 + random() % 3; left > 0 && !text.empty(); --left) {
    const std::size_t at = random() % text.size(), from = random() % text.size();
    const std::size_t length = 1 + random() % 12;
    switch (random() % 8) {
      case 0:
        text.resize(at);
        break;
      case 1:
        text.erase(at, length);
        break;
      case 2:
        text.insert(at, text.substr(from, length));
        break;
      case 3:
        text[at] = static_cast<char>(random());
        break;
      default:
        if (const std::size_t digit = text.find_first_of("0123456789", at); digit < text.size()) {
          text.replace(digit, 1, std::to_string(random() >> random() % 32 >> random() % 32));
        }
    }
  }
  return text;
}

}  // namespace texcheck::test
