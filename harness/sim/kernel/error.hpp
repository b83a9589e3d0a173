#pragma once

#include <driver_types.h>

#include <stdexcept>

namespace texcheck::sim {

/// The simulator cannot go on without guessing. The message is for the user.
struct unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// CUDA's own answer to what the program did: a refused call, or a fault in a kernel.
struct failure : std::exception {
  explicit failure(cudaError_t code) : status(code) {}
  cudaError_t status;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw failure(otherwise);
}

}  // namespace texcheck::sim
