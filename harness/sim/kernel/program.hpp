#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "ptx/module.hpp"
#include "sim/kernel/lanes.hpp"

namespace texcheck::sim {

/// The PTX files that were linked together: one, or with -rdc several.
class program {
 public:
  /// A definition: either a variable or a function.
  struct symbol {
    const ptx::module* file;
    const ptx::variable* variable = nullptr;
    const ptx::function* function = nullptr;
    u64 function_pointer = 0;
  };

  explicit program(std::vector<ptx::module> files);
  program(const program&) = delete;
  program& operator=(const program&) = delete;
  ~program() = default;

  /// What `name` means in a file. With no file, what the host means by it.
  [[nodiscard]] const symbol* find(std::string_view name, const ptx::module* in = nullptr) const;
  [[nodiscard]] std::span<const symbol> symbols() const { return symbols_; }
  /// The functions that a call through a pointer could reach.
  [[nodiscard]] std::vector<const symbol*> pointed_at() const;

 private:
  void define(std::string_view name, bool is_visible, symbol meaning);

  std::vector<ptx::module> files_;
  std::vector<symbol> symbols_;
  std::map<std::pair<const ptx::module*, std::string_view>, std::size_t> names_;
};

/// Where one device keeps a program's global and constant variables.
using placement = std::map<const ptx::variable*, u64>;

}  // namespace texcheck::sim
