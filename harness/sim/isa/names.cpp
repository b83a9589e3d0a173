#include "sim/isa/names.hpp"

#include <charconv>

namespace texcheck::sim {
namespace {

using enum names::meaning::kind;

/// The widest access is of 32 bytes.
constexpr std::size_t frame_alignment = 32;

field append(std::size_t& used, const ptx::variable& one) {
  const field place{round_up(used, one.alignment), one.bytes};
  used = place.offset + place.bytes;
  return place;
}

}  // namespace

void names::enter(routine& next) {
  file_ = next.file;
  function_ = next.source;
  parameters_.clear();
  const auto in_own_frame = [&](const ptx::variable& one) {
    return meaning{in_frame, append(next.frame_bytes, one).offset, &one};
  };
  for (const ptx::variable& one : function_->parameters) {
    const field place =
        append(function_->is_kernel ? code_->parameter_bytes : next.frame_bytes, one);
    next.parameters.push_back(place);
    parameters_[one.name] = function_->is_kernel
                                ? meaning{address, parameter_window + place.offset, &one}
                                : meaning{in_frame, place.offset, &one};
  }
  for (const ptx::variable& one : function_->results) {
    next.results.push_back({(parameters_[one.name] = in_own_frame(one)).value, one.bytes});
  }
  for (const auto& [name, one] : function_->variables) {
    if (one.in == ptx::space::local || one.in == ptx::space::parameter) {
      known_[{&one, 0}] = in_own_frame(one);
    }
  }
  next.frame_bytes = round_up(next.frame_bytes, frame_alignment);
}

std::optional<names::meaning> names::find(std::string_view name, int scope) {
  if (const ptx::variable* one = in_sight(function_->variables, name, scope)) {
    if (one->in == ptx::space::reg) return register_of(*one, 0);
    if (one->in == ptx::space::shared) return shared(*one);
    const auto placed = known_.find({one, 0});
    return placed == known_.end() ? std::nullopt : std::optional(placed->second);
  }
  // %r12 is one of `%r<20>`.
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (const ptx::variable* one = in_sight(function_->variables, stem, scope)) {
    u64 number = 0;
    std::from_chars(stem.end(), name.end(), number);
    if (one->in == ptx::space::reg && number < one->numbered.value_or(0)) {
      return register_of(*one, number);
    }
  }
  const auto parameter = parameters_.find(name);
  return parameter != parameters_.end() ? parameter->second : outside(name);
}

names::meaning names::register_of(const ptx::variable& declared, u64 number) {
  const auto [entry, is_new] =
      known_.try_emplace({&declared, number}, meaning{in_register, code_->registers, &declared});
  if (is_new) ++code_->registers;
  return entry->second;
}

names::meaning names::shared(const ptx::variable& declared) {
  if (declared.bytes == 0) return {dynamic_shared, 0, &declared};
  const auto [entry, is_new] = known_.try_emplace({&declared, 0}, meaning{address, 0, &declared});
  if (is_new) {
    entry->second.value = reserved_shared_bytes + append(code_->shared_bytes, declared).offset;
  }
  return entry->second;
}

std::optional<names::meaning> names::outside(std::string_view name) {
  const program::symbol* found = program_->find(name, file_);
  if (found == nullptr) return std::nullopt;
  if (found->function != nullptr) return meaning{address, found->function_pointer, nullptr, found};
  if (found->variable->in == ptx::space::shared) return shared(*found->variable);
  const auto placed = placement_->find(found->variable);
  if (placed == placement_->end()) return std::nullopt;
  return meaning{address, placed->second, found->variable};
}

}  // namespace texcheck::sim
