#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/module.hpp"

namespace texcheck::ptx {

/// PTX text as words, `.directives`, "strings" and single marks. Failures throw `error`.
class tokens {
 public:
  explicit tokens(std::string_view text);

  /// Empty at the end.
  [[nodiscard]] std::string_view peek() const { return next_; }
  [[nodiscard]] bool at_directive() const { return next_.starts_with('.'); }
  [[nodiscard]] bool at_number() const;

  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  void skip_past(std::string_view token);

  std::string_view name();
  /// What is between the quotes, with C's octal escapes undone.
  std::string string();
  /// With its sign.
  term number();
  /// An integer from 0 to 2^40.
  std::uint64_t count();

  [[noreturn]] void fail(const std::string& wanted) const;

 private:
  void skip_blanks();
  [[nodiscard]] std::size_t token_length() const;

  std::string_view text_, rest_, next_;
};

}  // namespace texcheck::ptx
