#include "sim/kernel/program.hpp"

#include "ptx/contract.hpp"

namespace texcheck::sim {
namespace {

constexpr u64 first_function_pointer = 0x1000, function_spacing = 0x10;

}  // namespace

program::program(std::vector<ptx::module> files) : files_(std::move(files)) {
  for (ptx::module& file : files_) {
    ptx::contract(file);
    for (const ptx::variable& one : file.variables) {
      // An extern array in shared memory is the dynamic one, and is defined nowhere else.
      const bool dynamic = one.in == ptx::space::shared && one.bytes == 0;
      if (!one.is_extern || dynamic) define(one.name, one.is_visible, {&file, &one});
    }
    for (const ptx::function& one : file.functions) {
      const u64 pointer = first_function_pointer + function_spacing * symbols_.size();
      if (one.is_defined) define(one.name, one.is_visible, {&file, nullptr, &one, pointer});
    }
  }
}

const program::symbol* program::find(std::string_view name, const ptx::module* in) const {
  auto found = names_.find({in, name});
  if (found == names_.end()) found = names_.find({nullptr, name});
  return found == names_.end() ? nullptr : &symbols_[found->second];
}

std::vector<const program::symbol*> program::pointed_at() const {
  std::vector<const symbol*> found;
  for (const symbol& user : symbols_) {
    const auto note = [&](const ptx::term& target) {
      const symbol* one = find(target.name, user.file);
      if (one != nullptr && one->function != nullptr && !one->function->is_kernel) {
        found.push_back(one);
      }
    };
    if (user.variable != nullptr) {
      for (const ptx::relocation& one : user.variable->relocations) note(one.target);
      continue;
    }
    for (const ptx::instruction& one : user.function->body) {
      if (one.opcode != "mov" || one.operands.size() != 2) continue;
      for (const ptx::term& source : one.operands[1].terms) note(source);
    }
  }
  return found;
}

void program::define(std::string_view name, bool is_visible, symbol meaning) {
  // Of several visible definitions, as inline functions have, the first serves every file.
  if (is_visible && names_.contains({nullptr, name})) return;
  names_.try_emplace({nullptr, name}, symbols_.size());
  if (!is_visible) names_.try_emplace({meaning.file, name}, symbols_.size());
  symbols_.push_back(meaning);
}

}  // namespace texcheck::sim
