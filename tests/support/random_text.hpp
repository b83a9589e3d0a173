#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <string_view>

namespace texcheck::test {

/// Up to `longest` characters from `alphabet`, or from all bytes but 0 if that is empty.
inline std::string random_text(std::mt19937& random, std::size_t longest,
                               std::string_view alphabet = {}) {
  std::string text(random() % (longest + 1), ' ');
  for (char& c : text) {
    c = alphabet.empty() ? static_cast<char>(1 + random() % 255)
                         : alphabet[random() % alphabet.size()];
  }
  return text;
}

}  // namespace texcheck::test
