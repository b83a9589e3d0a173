#include "rules/host_heap.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>

namespace texcheck::rules {
namespace {

/// A header is two words. The second is the distance to the next header, with flags in its low
/// bits. The first is part of the block before, or 0 in a mapping.
constexpr std::size_t word = sizeof(address), header = 2 * word, least_distance = 2 * header;
constexpr address follows_one_in_use = 1, has_own_mapping = 2;

/// Or 0, if what lies before `at` is no header of the main heap.
std::size_t distance_from(address at) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const std::size_t distance = *reinterpret_cast<const address*>(at - word) & ~follows_one_in_use;
  return distance % header == 0 && distance >= least_distance ? distance : 0;
}

address start_of_the_heap() {
  std::string status;
  std::getline(std::ifstream("/proc/self/stat"), status, '\0');
  // The second field is the program's name, which may hold anything.
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  constexpr int start_brk = 47;
  for (int field = 3; field < start_brk; ++field) fields >> status;
  address start = 0;
  fields >> start;
  return (start + header - 1) / header * header;
}

}  // namespace

bool peek(address at, std::span<address> into) {
  const iovec to{into.data(), into.size_bytes()};
  const iovec from{reinterpret_cast<void*>(at), to.iov_len};  // NOLINT(performance-no-int-to-ptr)
  return std::cmp_equal(process_vm_readv(getpid(), &to, 1, &from, 1, 0), to.iov_len);
}

host_heap::host_heap() : start_(start_of_the_heap()) {}

bool host_heap::holds(address at) const {
  return start_ != 0 && at >= start_ + header && at < address_of(sbrk(0));
}

std::optional<std::size_t> host_heap::apparent_bytes(address at) const {
  if (holds(at)) {
    const std::size_t distance = at % header == 0 ? distance_from(at) : 0;
    return distance != 0 ? std::optional(distance - word) : std::nullopt;
  }
  const std::size_t page = getpagesize();
  std::array<address, 2> before{};
  if (at % page != header || !peek(at - header, before)) return std::nullopt;
  const auto [zero, size] = before;
  if (zero != 0 || size % page != has_own_mapping || size < page) return std::nullopt;
  return size - has_own_mapping - header;
}

bool host_heap::confirm(address at) {
  if (!holds(at)) return true;
  constexpr std::uint64_t share = 256;
  steps_left_ += share;
  address block = start_ + header;
  for (; block < at && steps_left_ > 0; --steps_left_) {
    const std::size_t distance = distance_from(block);
    if (distance == 0 || distance > at - block) return false;
    block += distance;
  }
  return block == at;
}

}  // namespace texcheck::rules
