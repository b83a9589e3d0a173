#include "sim/isa/statement.hpp"

#include <algorithm>

#include "sim/kernel/error.hpp"

namespace texcheck::sim {

bool statement::take(std::string_view modifier) {
  const auto found = std::ranges::find(left_, modifier);
  if (found == left_.end()) return false;
  left_.erase(found);
  return true;
}

std::optional<int> statement::take_one_of(std::initializer_list<std::string_view> choices) {
  for (int position = 0; const std::string_view choice : choices) {
    if (take(choice)) return position;
    ++position;
  }
  return std::nullopt;
}

int statement::require_one_of(std::initializer_list<std::string_view> choices) {
  const std::optional<int> found = take_one_of(choices);
  if (!found) refuse();
  return *found;
}

void statement::ignore(std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    std::erase_if(left_, [&](std::string_view one) { return one.starts_with(prefix); });
  }
}

ptx::type statement::take_type() {
  for (auto one = left_.begin(); one != left_.end(); ++one) {
    const std::optional<ptx::type> found = ptx::type::named(*one);
    if (!found || found->bits > 64) continue;
    left_.erase(one);
    return *found;
  }
  refuse();
}

int statement::take_vector() { return 1 << (take_one_of({"v2", "v4"}).value_or(-1) + 1); }

std::string statement::take_rest() {
  std::string text;
  for (const std::string_view one : left_) {
    const std::optional<ptx::type> is_type = ptx::type::named(one);
    (text += '.') += is_type && !is_type->pair ? is_type->name() : one;
  }
  left_.clear();
  return text;
}

std::optional<ptx::type> statement::last_type() const {
  return left_.empty() ? std::nullopt : ptx::type::named(left_.back());
}

void statement::require_all_taken() const {
  if (!left_.empty()) refuse();
}

void statement::require_operands(std::size_t count) const {
  if (operands() != count) refuse("with these operands");
}

const ptx::operand& statement::operand(std::size_t index) const {
  if (index >= operands()) refuse("with these operands");
  return source_->operands[index];
}

const std::vector<ptx::term>& statement::terms(std::size_t index, std::size_t count) const {
  if (operand(index).terms.size() != count) refuse("with these operands");
  return operand(index).terms;
}

void statement::refuse(const std::string& detail) const {
  throw unsupported("the instruction " + source_->spelling() + (detail.empty() ? "" : " ") +
                    detail + " is not simulated");
}

}  // namespace texcheck::sim
