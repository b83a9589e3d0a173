// A rehearsal does not see its own writes. So whatever may have been read back from them is
// followed through the registers, and must reach no address, coordinate or branch.
#include "probe/rewrite/rehearsals.hpp"

#include <ranges>
#include <unordered_set>

#include "probe/rewrite/effects.hpp"
#include "probe/rewrite/instructions.hpp"

namespace texcheck::probe {
namespace {

using reach = sites::site::space;

/// A function that a kernel may run.
struct routine {
  routine(const ptx::module& file, const ptx::function& of) : code(&of) {
    const sites::finder finder(file, of);
    for (const ptx::instruction& what : of.body) accesses.push_back(finder.at(what));
  }

  const ptx::function* code;
  std::vector<std::optional<sites::site>> accesses;  ///< by instruction
  std::vector<bool> follows_write = std::vector(code->body.size(), true);
  std::unordered_set<std::string_view> stale{};  ///< its registers that may be wrong
};

/// Which instructions may run after one of those.
std::vector<bool> reached_from(const ptx::function& code, std::vector<std::size_t> starts) {
  std::multimap<std::string_view, std::size_t> labels;
  for (const auto& [name, at] : code.labels) labels.emplace(name.second, at);
  std::vector<bool> reached(code.body.size() + 1);
  const auto go_to = [&](std::size_t at) {
    if (!reached[at] && at < code.body.size()) starts.push_back(at);
    reached[at] = true;
  };
  while (!starts.empty()) {
    const std::size_t at = starts.back();
    starts.pop_back();
    const ptx::instruction& what = code.body[at];
    if (what.guard || what.opcode == "call" || !ptx::transfers_control(what)) go_to(at + 1);
    if (!is_one_of(what.opcode, {"bra", "brx"}) || ptx::results_of(what).empty()) continue;
    const auto [first, last] = what.opcode == "brx"
                                   ? std::pair(labels.begin(), labels.end())
                                   : labels.equal_range(ptx::results_of(what)[0].name);
    for (const auto& [name, target] : std::ranges::subrange(first, last)) go_to(target);
  }
  return reached;
}

std::string obstacle_in(const ptx::instruction& what) {
  const std::string_view callee = callee_of(what);
  if (callee.empty()) return "it uses " + what.spelling();
  return callee.starts_with('%') ? "it calls through a pointer"
                                 : "it calls " + ptx::source_name(callee);
}

class rehearsal_planner {
 public:
  using definitions =
      std::map<std::string_view, std::pair<const ptx::module*, const ptx::function*>>;

  rehearsal_planner(const definitions& defined, const std::set<std::string_view>& variables)
      : defined_(&defined), variables_(&variables) {}

  rehearsal_plan plan(std::string_view kernel, bool is_in_doubt) && {
    gather(kernel);
    if (!plan_.obstacle.empty()) return std::move(plan_);
    routine& top = routines_.at(kernel);
    top.follows_write = after_writes(top);
    while (!is_steered_ && std::exchange(has_spread_, false)) {
      for (auto& [name, one] : routines_) {
        for (std::size_t i = 0; i < one.accesses.size(); ++i) follow(one, i);
      }
    }
    // The two modules have variables and functions of their own.
    plan_.stands_in =
        is_steered_ && !is_in_doubt && routines_.size() == 1 && plan_.variables.empty();
    if (is_steered_ && !plan_.stands_in) plan_.obstacle = "it may be steered by its own writes";
    return std::move(plan_);
  }

 private:
  void gather(std::string_view kernel) {
    for (std::vector pending{kernel}; !pending.empty();) {
      const auto [file, code] = defined_->at(pending.back());
      pending.pop_back();
      if (!routines_.try_emplace(code->name, *file, *code).second) continue;
      for (const ptx::instruction& what : code->body) {
        const std::string_view callee = callee_of(what);
        if (defined_->contains(callee)) {
          pending.push_back(callee);
        } else if (!has_known_effect(what)) {
          plan_.obstacle = obstacle_in(what);
        }
        note_variables(what);
      }
    }
  }

  void note_variables(const ptx::instruction& what) {
    for (const ptx::operand& one : what.operands) {
      for (const ptx::term& part : one.terms) {
        if (variables_->contains(part.name)) plan_.variables.emplace(part.name);
      }
    }
  }

  /// Which instructions may see a write: their own thread's, or another's by way of a barrier.
  [[nodiscard]] std::vector<bool> after_writes(const routine& in) const {
    std::vector<std::size_t> writes, barriers;
    for (const auto& [i, what] : std::views::enumerate(in.code->body)) {
      if (is_lasting_write(what, in.accesses[i]) || defined_->contains(callee_of(what)))
        writes.push_back(i);
      if (is_one_of(what.opcode, {"bar", "barrier", "mbarrier"})) barriers.push_back(i);
    }
    std::vector<bool> reached = reached_from(*in.code, writes);
    if (std::ranges::none_of(barriers, [&](std::size_t at) -> bool { return reached[at]; }))
      return reached;
    writes.append_range(barriers);
    return reached_from(*in.code, std::move(writes));
  }

  void follow(routine& in, std::size_t index) {
    const ptx::instruction& what = in.code->body[index];
    const std::optional<sites::site>& access = in.accesses[index];
    const auto is_stale = [&](const ptx::term& one) { return in.stale.contains(one.name); };
    const auto has_stale = [&](const ptx::operand& one) {
      return std::ranges::any_of(one.terms, is_stale);
    };
    const bool is_fed = std::ranges::any_of(ptx::sources_of(what), has_stale);
    const ptx::operand* place = address_of(what);
    if ((what.guard && is_stale(*what.guard)) || (place != nullptr && has_stale(*place)) ||
        (is_fed && is_one_of(what.opcode, {"tex", "tld4", "brx", "call"})) ||
        (what.opcode == "brx" && has_stale(what.operands[0]))) {
      is_steered_ = true;
    }
    const bool is_pointers = access && !access->summary.uses_handle();
    if (!is_fed && !(is_pointers ? loads_stale(in, index, *access)
                                 : what.opcode == "suld" && in.follows_write[index])) {
      return;
    }
    if (is_pointers && access->summary.writes() && access->reaches != reach::global)
      has_spread_ |= !std::exchange(is_scratch_stale_, true);
    if (ptx::results_of(what).empty()) return;
    for (const ptx::term& result : ptx::results_of(what))
      has_spread_ |= in.stale.insert(result.name).second;
    if (const auto& also = what.operands[0].also) has_spread_ |= in.stale.insert(also->name).second;
  }

  [[nodiscard]] bool loads_stale(const routine& in, std::size_t index,
                                 const sites::site& access) const {
    const ptx::instruction& what = in.code->body[index];
    if (is_one_of(what.opcode, {"st", "red"}) || has(what, "nc") || has(what, "const"))
      return false;
    if (in.code->is_kernel &&
        std::ranges::contains(in.code->parameters, access.target->name, &ptx::variable::name)) {
      return false;
    }
    return (access.reaches != reach::global && is_scratch_stale_) ||
           (access.reaches != reach::other && (in.follows_write[index] || !is_plain_load(what)));
  }

  const definitions* defined_;
  const std::set<std::string_view>* variables_;
  std::map<std::string_view, routine> routines_;
  bool is_scratch_stale_ = false;  ///< any of local and shared memory, and functions' parameters
  bool has_spread_ = true, is_steered_ = false;
  rehearsal_plan plan_;
};

}  // namespace

rehearsal_plans plan_rehearsals(std::span<const ptx::module> files,
                                const function_names& in_doubt) {
  rehearsal_planner::definitions defined;
  std::set<std::string_view> variables;
  for (const ptx::module& file : files) {
    for (const ptx::function& one : file.functions) {
      if (one.is_defined) defined[one.name] = {&file, &one};
    }
    for (const ptx::variable& one : file.variables) {
      if (is_in_device_memory(one)) variables.insert(one.name);
    }
  }
  rehearsal_plans plans;
  for (const auto& [name, where] : defined) {
    if (where.second->is_kernel)
      plans.emplace(name,
                    rehearsal_planner(defined, variables).plan(name, in_doubt.contains(name)));
  }
  return plans;
}

}  // namespace texcheck::probe
