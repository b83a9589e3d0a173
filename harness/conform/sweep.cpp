#include "conform/sweep.hpp"

#include <algorithm>

#include "conform/model.hpp"

namespace texcheck::conform {

counts& counts::operator+=(const counts& other) {
  configurations += other.configurations;
  accesses += other.accesses;
  mismatches += other.mismatches;
  skipped += other.skipped;
  on_host += other.on_host;
  host_differences += other.host_differences;
  return *this;
}

void sweep::run(int index, const trial& what) {
  const bool also_on_host = what.bytes() <= host_bytes && what.group != family::surface_fault;
  const std::uint64_t on_host = also_on_host ? std::min<std::uint64_t>(what.accesses, 256) : 0;
  const comparison found = compare_(what, {0, on_host});
  counts& row = by_family_[what.group];
  if (found.out_of_memory) {
    ++row.skipped;
    return;
  }
  if (found.mismatches > 0 && row.mismatches == 0) {
    mismatches_.push_back(shrink(index, what, found));
  }
  row += {.configurations = 1,
          .accesses = what.accesses,
          .mismatches = found.mismatches,
          .on_host = on_host};
  if (!also_on_host) return;
  const std::vector<texel> host = results_on_host(what, on_host);
  for (std::size_t i = 0; i < host.size(); ++i) {
    row.host_differences += host[i] != found.model[i] ? 1 : 0;
  }
}

counts sweep::total() const {
  counts sum;
  for (const auto& [group, row] : by_family_) sum += row;
  return sum;
}

mismatch sweep::shrink(int index, trial what, comparison found) const {
  const auto still_differs = [&](const trial& simpler) {
    comparison again = compare_(simpler, {});
    if (again.mismatches == 0) return false;
    what = simpler;
    found = std::move(again);
    return true;
  };
  // A fault needs a process of its own for each attempt, and is a single access already.
  while (what.group != family::surface_fault &&
         std::ranges::any_of(simplifications(what), still_differs)) {
  }
  const comparison one = compare_(what, {found.first_mismatch, 1});
  return {index, what, found.first_mismatch, one.hardware.at(0), one.model.at(0)};
}

}  // namespace texcheck::conform
