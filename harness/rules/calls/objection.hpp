// Why CUDA refuses a call. The simulator's error codes and the checker's explanations both come
// from the `vet` functions of this folder, which throw an objection.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include "rules/rule.hpp"

namespace texcheck::rules {

struct objection : std::runtime_error {
  objection(rule broken, const std::string& cause, std::string remedy,
            cudaError_t error = cudaErrorInvalidValue)
      : std::runtime_error(cause), against(broken), fix(std::move(remedy)), status(error) {}

  rule against;
  std::string fix;
  cudaError_t status;
};

// Sizes come from the program, and may be anything. These stop at the largest size_t.

inline std::size_t sum(std::size_t a, std::size_t b) {
  return a + b < a ? std::numeric_limits<std::size_t>::max() : a + b;
}

inline std::size_t product(std::size_t a, std::size_t b) {
  std::size_t exact = 0;
  return __builtin_mul_overflow(a, b, &exact) ? std::numeric_limits<std::size_t>::max() : exact;
}

}  // namespace texcheck::rules
