#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

#include "conform/trial.hpp"

namespace texcheck::conform {

/// The GPU has too little memory for a trial.
struct no_room : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws `no_room`, or an error that says what was being done.
void check(cudaError_t status, const char* doing);

template <auto Release>
struct released_by {
  template <class T>
  void operator()(T* handle) const {
    Release(handle);
  }
};

using device_memory = std::unique_ptr<unsigned char, released_by<cudaFree>>;
device_memory allocate(std::size_t bytes);

/// A trial's texture or surface object, with the array under it.
class resource {
 public:
  /// `texels` is device memory. An array gets a copy of it; other textures read it where it is.
  resource(const trial& what, unsigned char* texels);
  resource(const resource&) = delete;
  resource& operator=(const resource&) = delete;
  ~resource();

  [[nodiscard]] unsigned long long handle() const { return handle_; }

 private:
  cudaResourceDesc store(const trial& what, unsigned char* texels);

  std::unique_ptr<cudaArray, released_by<cudaFreeArray>> array_;
  std::unique_ptr<cudaMipmappedArray, released_by<cudaFreeMipmappedArray>> chain_;
  bool is_surface_;
  unsigned long long handle_ = 0;
};

}  // namespace texcheck::conform
