#include "sim/runtime/memory.hpp"

#include <algorithm>

#include "sim/kernel/error.hpp"

namespace texcheck::sim {
namespace {

// Linux puts nothing of a process here unless it is asked to.
constexpr u64 device_range_begin = u64{0x2000} << 32, device_range_bytes = u64{0x1000} << 32;
constexpr std::size_t page_bytes = 2 << 20, most_retired = 64;

/// The entry with the greatest key that is not above the address.
template <class Map>
auto* at_or_below(Map& entries, u64 address) {
  const auto above = entries.upper_bound(address);
  return above == entries.begin() ? nullptr : &std::prev(above)->second;
}

}  // namespace

rules::buffer allocation::as_buffer() const {
  using enum rules::buffer::kind;
  if (on_device()) return {rules::buffer::kind::device, address, bytes};
  return {from == source::pinned || from == source::registered ? pinned : managed, address, bytes};
}

allocation& address_space::allocate(allocation::source from, int device, std::size_t bytes) {
  allocation made{from, 0, bytes, device};
  if (made.on_device()) {
    made.address = bytes > page_bytes / 2 ? map_on_device(device, bytes) : carve(device, bytes);
  } else {
    const auto owner = std::make_shared<storage>(bytes);
    made.address = rules::address_of(owner->data());
    mappings_[made.address] = {{made.address, owner->size(), owner->data()}, owner, -1};
  }
  return add(made);
}

allocation& address_space::adopt(void* host, int device, std::size_t bytes) {
  const u64 address = rules::address_of(host);
  mappings_[address] = {{address, bytes, static_cast<std::byte*>(host)}, nullptr, -1};
  return add({allocation::source::registered, address, bytes, device});
}

void address_space::release(u64 address) {
  const allocation ended = allocations_.extract(address).mapped();
  mapping& home = *at_or_below(mappings_, address);
  const bool is_filling = filling_[ended.device].begin == home.bytes.begin;
  if (--home.allocations > 0 || is_filling) {
    std::fill_n(home.bytes.at(address), ended.bytes, poison);
  } else if (home.owner) {
    retire(home.bytes.begin);
  } else {
    mappings_.erase(address);
  }
}

void address_space::release_all_of(int device) {
  std::vector<u64> own;
  for (const auto& [address, one] : allocations_) {
    if (one.device == device && one.from != allocation::source::managed_symbol)
      own.push_back(address);
  }
  for (const u64 address : own) release(address);
}

const allocation* address_space::allocation_at(u64 address) const {
  const allocation* found = at_or_below(allocations_, address);
  return found != nullptr && address - found->address < found->bytes ? found : nullptr;
}

const mapping* address_space::mapping_at(u64 address) const {
  const mapping* found = at_or_below(mappings_, address);
  return found != nullptr && found->bytes.holds(address, 1) ? found : nullptr;
}

bool address_space::overlaps(u64 address, std::size_t bytes) const {
  const mapping* last = at_or_below(mappings_, address + bytes - 1);
  return last != nullptr && last->bytes.begin + last->bytes.size > address;
}

bool address_space::is_device_address(u64 address) {
  return address - device_range_begin < device_range_bytes;
}

u64 address_space::map_on_device(int device, std::size_t bytes) {
  const auto owner = std::make_shared<storage>(round_up(bytes, page_bytes));
  // A page is left out after each mapping, so that a long overrun faults.
  const u64 step = owner->size() + page_bytes;
  u64 begin = 0;
  do {
    if (next_offset_ + step > device_range_bytes) next_offset_ = 0;
    begin = device_range_begin + std::exchange(next_offset_, next_offset_ + step);
  } while (overlaps(begin, step));
  mappings_[begin] = {{begin, owner->size(), owner->data()}, owner, device};
  return begin;
}

u64 address_space::carve(int device, std::size_t bytes) {
  shared_mapping& current = filling_[device];
  if (current.begin == 0 || current.used + bytes > page_bytes) {
    const u64 full = std::exchange(current, {map_on_device(device, page_bytes)}).begin;
    if (full != 0 && mappings_.at(full).allocations == 0) retire(full);
  }
  return current.begin +
         std::exchange(current.used, round_up(current.used + bytes, storage::alignment));
}

allocation& address_space::add(const allocation& one) {
  ++at_or_below(mappings_, one.address)->allocations;
  return allocations_.emplace(one.address, one).first->second;
}

void address_space::retire(u64 begin) {
  mappings_.at(begin).owner->spoil();
  retired_.push_back(begin);
  if (retired_.size() <= most_retired) return;
  mappings_.erase(retired_.front());
  retired_.pop_front();
}

}  // namespace texcheck::sim
