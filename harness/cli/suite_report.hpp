#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "cli/console.hpp"
#include "runner/result.hpp"

namespace texcheck::cli {

/// The console's account of `run` and `record`: a first line, a line for each variant, a last line.
class suite_report {
 public:
  /// `repeat`, with a variant's id after it, is the command that runs that variant again.
  suite_report(std::span<const runner::variant> variants, std::string backend, std::string repeat);

  void add(const runner::result& one);
  void finish(std::span<const runner::result> results, runner::seconds time);

 private:
  void show_progress();

  console out_;
  std::span<const runner::variant> variants_;
  std::string backend_, repeat_;
  std::size_t id_width_ = 0, done_ = 0;
};

}  // namespace texcheck::cli
