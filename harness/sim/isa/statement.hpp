#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "ptx/module.hpp"

namespace texcheck::sim {

/// An instruction as it is taken apart. Every modifier must be taken, so that none is ignored
/// unawares. Whatever does not fit throws `unsupported`.
class statement {
 public:
  explicit statement(const ptx::instruction& source) : source_(&source), left_(source.modifiers) {}

  [[nodiscard]] std::string_view opcode() const { return source_->opcode; }

  bool take(std::string_view modifier);
  /// The position in `choices` of the one that was there.
  std::optional<int> take_one_of(std::initializer_list<std::string_view> choices);
  int require_one_of(std::initializer_list<std::string_view> choices);
  /// Takes each modifier that starts with one of these.
  void ignore(std::initializer_list<std::string_view> prefixes);
  /// The first that is left.
  ptx::type take_type();
  /// 1, 2 or 4.
  int take_vector();
  /// Takes all that are left, each after a dot, with .b32 as .u32 and so on.
  std::string take_rest();
  [[nodiscard]] std::optional<ptx::type> last_type() const;
  void require_all_taken() const;

  [[nodiscard]] std::size_t operands() const { return source_->operands.size(); }
  void require_operands(std::size_t count) const;
  [[nodiscard]] const ptx::operand& operand(std::size_t index) const;
  /// The operand's terms, of which there must be `count`.
  [[nodiscard]] const std::vector<ptx::term>& terms(std::size_t index, std::size_t count) const;
  [[nodiscard]] const ptx::term& term(std::size_t index) const { return terms(index, 1)[0]; }

  [[noreturn]] void refuse(const std::string& detail = "") const;

 private:
  const ptx::instruction* source_;
  std::vector<std::string_view> left_;
};

}  // namespace texcheck::sim
