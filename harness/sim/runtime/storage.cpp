#include "sim/runtime/storage.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "sim/kernel/error.hpp"
#include "sim/kernel/launch.hpp"

namespace texcheck::sim {
namespace {

constexpr std::size_t smallest_mapping = 1 << 20, poison_file_bytes = 2 << 20;

/// Large blocks are private mappings of this file, over and over.
int poison_file() {
  static const int file = [] {
    const int made = memfd_create("texcheck poison", MFD_CLOEXEC);
    const std::vector<std::byte> part(1 << 16, poison);
    for (std::size_t done = 0; done < poison_file_bytes; done += part.size()) {
      require(write(made, part.data(), part.size()) == std::ssize(part), cudaErrorMemoryAllocation);
    }
    return made;
  }();
  return file;
}

}  // namespace

storage::storage(std::size_t bytes) : size_(round_up(bytes, alignment)) {
  if (!is_mapped()) {
    data_ = static_cast<std::byte*>(std::aligned_alloc(alignment, size_));
    require(data_ != nullptr, cudaErrorMemoryAllocation);
    spoil();
    return;
  }
  void* reserved = mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(reserved != MAP_FAILED, cudaErrorMemoryAllocation);
  data_ = static_cast<std::byte*>(reserved);
  if (!map_poison()) {
    munmap(data_, size_);
    throw failure(cudaErrorMemoryAllocation);
  }
}

storage::~storage() {
  if (is_mapped()) munmap(data_, size_);
  if (!is_mapped()) std::free(data_);
}

void storage::spoil() {
  if (!is_mapped() || !map_poison()) std::fill_n(data_, size_, poison);
}

bool storage::is_mapped() const { return size_ >= smallest_mapping; }

bool storage::map_poison() const {
  for (std::size_t done = 0; done < size_; done += poison_file_bytes) {
    if (mmap(data_ + done, std::min(poison_file_bytes, size_ - done), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, poison_file(), 0) == MAP_FAILED) {
      return false;
    }
  }
  return true;
}

}  // namespace texcheck::sim
