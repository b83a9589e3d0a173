#include "probe/rewrite/rewrite.hpp"

#include <fmt/format.h>

#include "probe/rewrite/borrowers.hpp"
#include "probe/rewrite/checks.hpp"
#include "probe/rewrite/embedded.hpp"
#include "probe/rewrite/function.hpp"
#include "probe/rewrite/instructions.hpp"
#include "probe/rewrite/sums.hpp"
#include "ptx/error.hpp"
#include "ptx/parse.hpp"

namespace texcheck::probe {
namespace {

const ptx::module& watch_module() {
  static const ptx::module& parsed = *new ptx::module(ptx::parse(texcheck_watch_ptx));
  return parsed;
}

/// Its functions become the module's own, and its variable is one for all that are linked.
std::string watch_text() {
  std::string text = watch_module().header_end;
  for (std::size_t at = 0; (at = text.find(".visible ", at)) != std::string::npos;)
    text.replace(at, 9, text.compare(at + 9, 7, ".global") == 0 ? ".weak " : "");
  return text;
}

std::string header_for(const ptx::module& file) {
  if (file.header_end == nullptr) throw ptx::error("its addresses are not 64 bits wide");
  const ptx::module& own = watch_module();
  const auto age = [](std::string_view version) { return std::pair(version.size(), version); };
  return fmt::format(".version {}\n.target {}{}\n.address_size 64\n",
                     std::ranges::max({file.version, own.version}, {}, age),
                     (file.capability < own.capability ? own : file).target,
                     file.is_debug ? ", debug" : "");
}

bool is_harmless(const ptx::instruction& what) {
  return has(what, "param") ||
         (!is_one_of(what.opcode, {"call", "trap"}) && address_of(what) == nullptr);
}

/// A small kernel mostly waits for memory, so its speed is that of how many threads run at once.
/// Left to itself, ptxas gives it either more registers than the checks need, or too few.
std::string bounds_for(const ptx::module& file, const ptx::function& kernel, kernel_size was) {
  constexpr int small = 24, with_checks = 40;
  const bool is_small =
      !file.is_debug && !kernel.limits_registers && was.registers && *was.registers <= small;
  return fmt::format(".maxntid {}, 1, 1\n", was.most_threads) +
         (is_small ? fmt::format(".maxnreg {}\n", with_checks) : "");
}

}  // namespace

bool has_sums_to_spell_out(const ptx::module& file) {
  return std::ranges::any_of(file.functions, [&](const ptx::function& one) {
    return !spell_out_sums(file, one).texts.empty();
  });
}

std::string unchanged(const ptx::module& file) {
  const std::string header = header_for(file);
  return header + file.header_end;
}

std::string with_sums_spelled_out(const ptx::module& file) {
  const std::string header = header_for(file);
  ptx::edits changes;
  for (const ptx::function& one : file.functions) {
    const spelled_sums sums = spell_out_sums(file, one);
    if (!sums.texts.empty()) changes.append(one.opening_brace + 1, sums.declarations);
    for (const auto& [what, text] : sums.texts) changes.replace(text_of(*what), text);
  }
  return header + changes.applied(file.header_end);
}

std::string rewrite(const ptx::module& file, const kernel_sizes& size_of,
                    const std::optional<rehearsal_plans>& rehearsals, site_table& sites,
                    module_facts& facts) {
  const std::string header = header_for(file);
  if (sites.empty()) sites.emplace_back();
  module_work work{&file, &facts, rehearsals ? &*rehearsals : nullptr};
  for (const ptx::variable& one : file.variables) {
    work.variables.insert(one.name);
    if (is_in_device_memory(one)) facts.variables.emplace_back(one.name);
  }
  for (const ptx::function* one : borrowers_in(file))
    rewrite_function(work, *one, work.borrowed[one->name], true);
  for (const ptx::function& one : file.functions) {
    const std::size_t sites_before = sites.size();
    if (work.borrowed.contains(one.name)) {
      work.put_first(one.name, ".param .b32 texcheck_caller");
    } else if (one.is_defined) {
      rewrite_function(work, one, sites, false);
    }
    if (!one.is_kernel || !one.is_defined) continue;
    facts.sites_by_kernel.emplace(one.name, sites.size() - sites_before);
    if (std::ranges::all_of(one.body, is_harmless)) facts.idle_kernels.emplace(one.name);
    if (!one.most_threads)
      work.changes.insert(one.opening_brace, bounds_for(file, one, size_of(std::string(one.name))));
  }
  return header + watch_text() + load_function() + work.changes.applied(file.header_end);
}

}  // namespace texcheck::probe
