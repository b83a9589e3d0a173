// Accesses in one straight stretch of code, which one check can cover. Each class is shown every
// instruction of a function in turn.
#pragma once

#include <set>

#include "probe/rewrite/checks.hpp"
#include "ptx/edits.hpp"

namespace texcheck::probe {

/// Loads through one register, at fixed distances from each other.
class load_runs {
 public:
  void add(const watched& load);
  /// Of accesses to shared memory, only the first through each register is checked.
  bool is_first_through(std::string_view base) { return shared_.insert(base).second; }
  /// After any of those.
  void pass(const ptx::instruction& what, bool precedes_label);

  std::vector<std::vector<watched>> all;

 private:
  std::map<std::string_view, std::size_t> open_;
  std::set<std::string_view> shared_;
};

/// A GPU hides a fetch's latency by having several on their way, which a branch before each would
/// prevent. So a few fetches, and whatever depends on them, are put off until one check has seen
/// them all. The rest of the arithmetic stays where it is.
class fetch_batches {
 public:
  explicit fetch_batches(ptx::edits& into) : into_(&into) {}

  void add(const watched& fetch);
  /// Checks it while the fetches are on their way, where it can. It is then to be passed too.
  void add_store(const watched& store);
  /// For any other instruction. `instead`, unless it is empty, is to take its place.
  void pass(const ptx::instruction& what, std::string_view instead);
  /// Before a label, and at the function's end.
  void close();

 private:
  struct registers {
    std::set<std::string_view> read, written;
  };

  static registers registers_of(const ptx::instruction& what);
  void put_off(const ptx::instruction& what, registers used, std::string_view text);

  ptx::edits* into_;
  std::vector<watched> fetches_;
  std::string put_off_;
  std::size_t after_fetches_ = 0;  ///< in that text
  registers pending_;
  const ptx::instruction* latest_ = nullptr;
};

}  // namespace texcheck::probe
