#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "report/record.hpp"
#include "runner/gpus.hpp"
#include "runner/process.hpp"
#include "runner/sanitizer.hpp"
#include "runner/simulator.hpp"
#include "runner/suite.hpp"

namespace texcheck::runner {

/// How and where variants run.
struct settings {
  layout places;
  gpu_choice gpus;
  process_limits limits;
  std::optional<sanitizer> under{};
  std::optional<simulator> simulated{};  ///< in place of `gpus`
  bool check = false;                    ///< run the checker too

  [[nodiscard]] platform on() const;

  /// The golden of its output or, under a sanitizer, of that tool's verdict.
  [[nodiscard]] std::filesystem::path golden_path(const variant& what) const;
};

/// What came of running a variant, before anything is made of it.
struct observation {
  lines program{};                        ///< the program's transcript
  lines compared{};                       ///< the same or, under a sanitizer, its verdict
  lines log{};                            ///< the whole output
  std::optional<std::string> skipped{};   ///< why it did not run, or gave up
  std::optional<std::string> unusable{};  ///< why this run says nothing about the program
  seconds time{};
  std::optional<std::vector<report::finding>>
      findings{};  ///< errors and warnings, if it was checked
};

using observation_listener = std::function<void(std::size_t index, const observation&)>;

/// Runs each variant in its own process, and calls `done` in the order in which they end.
void execute(std::span<const variant> variants, const settings& with,
             const observation_listener& done);

}  // namespace texcheck::runner
