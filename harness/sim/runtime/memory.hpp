#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "rules/calls/inventory.hpp"
#include "sim/kernel/launch.hpp"
#include "sim/runtime/storage.hpp"

namespace texcheck::sim {

/// What a kernel can reach without a fault. As on the GPU, device memory is mapped 2 MiB at a time
/// and small allocations share a mapping, so a short overrun is silent.
struct mapping {
  region bytes;
  std::shared_ptr<storage> owner;  ///< null for memory that the program registered
  int device;                      ///< -1 if every device reaches it
  std::size_t allocations = 0;
};

struct allocation {
  /// Which call frees it.
  enum class source : u8 { device, managed, pinned, registered, symbol, managed_symbol };

  source from;
  u64 address;
  std::size_t bytes;
  int device;
  unsigned flags = 0;
  std::size_t pitch = 0;

  [[nodiscard]] bool on_device() const { return from == source::device || from == source::symbol; }
  [[nodiscard]] rules::buffer as_buffer() const;
};

/// The unified address space. Device addresses are the same in every run, and mean nothing to the
/// host, which crashes if it follows one. They are not used again until the whole range has been.
class address_space {
 public:
  allocation& allocate(allocation::source from, int device, std::size_t bytes);
  allocation& adopt(void* host, int device, std::size_t bytes);
  /// Its bytes become poison. Kernels can go on reading that for a while, and then fault.
  void release(u64 address);
  void release_all_of(int device);

  /// Null unless the address is in a live allocation.
  [[nodiscard]] const allocation* allocation_at(u64 address) const;
  [[nodiscard]] const mapping* mapping_at(u64 address) const;
  [[nodiscard]] bool overlaps(u64 address, std::size_t bytes) const;
  [[nodiscard]] static bool is_device_address(u64 address);

 private:
  struct shared_mapping {
    u64 begin = 0, used = 0;
  };

  u64 map_on_device(int device, std::size_t bytes);
  u64 carve(int device, std::size_t bytes);
  allocation& add(const allocation& one);
  void retire(u64 begin);

  std::map<u64, allocation> allocations_;
  std::map<u64, mapping> mappings_;
  std::map<int, shared_mapping> filling_;  ///< by device
  std::deque<u64> retired_;
  u64 next_offset_ = 0;
};

}  // namespace texcheck::sim
