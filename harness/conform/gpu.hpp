#pragma once

#include "conform/comparison.hpp"
#include "conform/resource.hpp"

namespace texcheck::conform {

/// Runs trials on one GPU. Each access goes through the texture unit and, in the same thread,
/// through the model.
class gpu {
 public:
  explicit gpu(int device);

  /// Not for a trial that may fault.
  comparison compare(const trial& what, window wanted);

  /// Makes the one access of such a trial. After a fault, this process cannot use CUDA again.
  cudaError_t provoke(const trial& what);

 private:
  unsigned char* fill(const trial& what);

  device_memory texels_, findings_;
  std::size_t capacity_ = 0;
};

/// The longest window.
inline constexpr std::uint64_t window_limit = 2048;

}  // namespace texcheck::conform
