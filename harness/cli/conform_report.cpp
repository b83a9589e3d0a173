#include "cli/conform_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "conform/model.hpp"

namespace texcheck::cli {

std::string conformance_table(const conform::sweep& done) {
  constexpr std::string_view columns = "{:20}{:>15}{:>16}{:>13}{:>10}{:>14}{}\n";
  const auto row = [&](std::string_view name, const conform::counts& c) {
    std::string note;
    if (c.mismatches > 0) {
      note = fmt::format("  rate {:.2g}",
                         static_cast<double>(c.mismatches) / static_cast<double>(c.accesses));
    }
    if (c.skipped > 0) note += fmt::format("  {} skipped: too little GPU memory", c.skipped);
    return fmt::format(fmt::runtime(columns), name, c.configurations, c.accesses, c.mismatches,
                       c.on_host, c.host_differences, note);
  };
  std::string text = fmt::format(fmt::runtime(columns), "family", "configurations", "accesses",
                                 "mismatches", "on host", "host differs", "");
  for (const auto& [group, counts] : done.by_family()) text += row(name_of(group), counts);
  return text + row("all", done.total());
}

std::string mismatch_text(const conform::mismatch& found, const std::string& repeat) {
  return fmt::format(
      "mismatch in {}, reduced from configuration {} to\n  {}\n{}  GPU:   {:08x}\n  model: "
      "{:08x}\nrepeat: {} --only {}\n",
      name_of(found.smallest.group), found.index, describe(found.smallest),
      explain_access(found.smallest, found.access), fmt::join(found.hardware.bits, " "),
      fmt::join(found.model.bits, " "), repeat, found.index);
}

}  // namespace texcheck::cli
