#pragma once

#include <stdexcept>

namespace texcheck::ptx {

/// Device code that is damaged, or holds nothing that can be read. The message is for the user.
struct error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace texcheck::ptx
