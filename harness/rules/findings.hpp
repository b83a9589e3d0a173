#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "rules/events.hpp"
#include "rules/rule.hpp"

namespace texcheck::rules {

using report::severity;

/// A finding as a rule writes it. Host calls stay as sites, since most drafts are repeats.
struct draft {
  struct aside {
    std::string label, text;
    std::variant<site, report::place> at;
  };

  rule broken;
  severity level;
  std::string message, effect, fix;
  std::variant<site, report::place> at{};
  std::string thread{};
  std::vector<aside> asides{};

  /// Blames an instruction, and the thread of one of its accesses.
  draft& in(const access_summary& access, const witness& example);
  draft& from(const site& call);
};

/// Folds the repeats of each rule at each place into one finding with a count.
class findings {
 public:
  /// Hears of a finding at once, and again whenever its count has doubled.
  using listener = std::function<void(const report::finding&)>;

  explicit findings(listener tell) : tell_(std::move(tell)) {}

  void add(const draft& found);
  /// Tells the counts that are not yet told.
  void flush();

  [[nodiscard]] std::uint64_t errors() const { return errors_; }

 private:
  using key = std::tuple<rule, severity, site, std::string, unsigned, std::string>;

  listener tell_;
  std::map<key, report::finding> known_;
  std::uint64_t errors_ = 0;
};

}  // namespace texcheck::rules
