#include "sim/isa/table.hpp"

#include "sim/isa/arithmetic.hpp"

namespace texcheck::sim {

const instruction_table& instruction_table::get() {
  // It is never destroyed, as kernels may still run while the program exits.
  static const instruction_table* const whole = [] {
    auto* table = new instruction_table;
    for (const auto add :
         {add_integer_arithmetic, add_bit_operations, add_float_arithmetic, add_comparisons,
          add_conversions, add_packed_integers, add_moves, add_loads_and_stores, add_atomics,
          add_textures, add_surfaces, add_control_flow, add_collectives, add_special_registers}) {
      add(*table);
    }
    return table;
  }();
  return *whole;
}

const instruction_table::primitive* instruction_table::primitive_named(
    const std::string& name) const {
  const auto found = primitives_.find(name);
  return found == primitives_.end() ? nullptr : &found->second;
}

instruction_table::lowering instruction_table::lowering_of(std::string_view opcode) const {
  const auto found = lowerings_.find(opcode);
  return found == lowerings_.end() ? lower_arithmetic : found->second;
}

handler instruction_table::special_register(std::string_view name) const {
  const auto found = specials_.find(name);
  return found == specials_.end() ? nullptr : found->second;
}

void instruction_table::alias(const std::string& name, const std::string& existing) {
  primitives_.emplace(name, primitives_.at(existing));
}

void instruction_table::lower(std::initializer_list<std::string_view> opcodes, lowering how) {
  for (const std::string_view opcode : opcodes) lowerings_.emplace(opcode, how);
}

void instruction_table::define_special(std::string_view name, handler read) {
  specials_.emplace(name, read);
}

void instruction_table::add(const std::string& name, ptx::type of, primitive what) {
  primitives_.emplace(name + '.' + of.name(), std::move(what));
}

}  // namespace texcheck::sim
