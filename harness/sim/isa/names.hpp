#pragma once

#include <map>
#include <optional>
#include <utility>

#include "sim/kernel/code.hpp"
#include "sim/kernel/program.hpp"

namespace texcheck::sim {

/// Gives registers their slots and variables their addresses, for one function after another.
class names {
 public:
  struct meaning {
    enum class kind : u8 { in_register, in_frame, address, dynamic_shared };

    kind is;
    u64 value;  ///< the slot, the offset in the frame, or the address within its state space
    const ptx::variable* declared = nullptr;
    const program::symbol* function = nullptr;
  };

  names(kernel& into, const program& whole, const placement& variables)
      : code_(&into), program_(&whole), placement_(&variables) {}

  /// Lays out the routine's parameters and its frame. Lookups are then within it.
  void enter(routine& next);

  [[nodiscard]] std::optional<meaning> find(std::string_view name, int scope);

  /// The entry of `table` that is in sight from a scope.
  template <class Table>
  [[nodiscard]] const Table::mapped_type* in_sight(const Table& table, std::string_view name,
                                                   int scope) const {
    for (; scope >= 0; scope = function_->outer_scopes[scope]) {
      const auto found = table.find({scope, name});
      if (found != table.end()) return &found->second;
    }
    return nullptr;
  }

 private:
  meaning register_of(const ptx::variable& declared, u64 number);
  meaning shared(const ptx::variable& declared);
  std::optional<meaning> outside(std::string_view name);

  kernel* code_;
  const program* program_;
  const placement* placement_;
  const ptx::module* file_ = nullptr;
  const ptx::function* function_ = nullptr;
  std::map<std::pair<const ptx::variable*, u64>, meaning> known_;
  std::map<std::string_view, meaning> parameters_;
};

}  // namespace texcheck::sim
