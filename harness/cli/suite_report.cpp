#include "cli/suite_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace texcheck::cli {
namespace {

using runner::status;

std::pair<tone, std::string_view> label_of(status state) {
  switch (state) {
    case status::passed:
      return {tone::good, "ok"};
    case status::recorded:
      return {tone::good, "wrote"};
    case status::skipped:
      return {tone::caution, "skip"};
    case status::allowed:
      return {tone::caution, "note"};
    case status::failed:
      break;
  }
  return {tone::bad, "FAIL"};
}

tone tone_of_detail(std::string_view line) {
  if (line.starts_with('-')) return tone::bad;
  if (line.starts_with('+')) return tone::good;
  return line.starts_with("@@") ? tone::faint : tone::plain;
}

}  // namespace

suite_report::suite_report(std::span<const runner::variant> variants, std::string backend,
                           std::string repeat)
    : variants_(variants), backend_(std::move(backend)), repeat_(std::move(repeat)) {
  for (const runner::variant& what : variants) id_width_ = std::max(id_width_, what.id().size());
  out_.line(fmt::format("{} variant{} on {}", variants.size(), variants.size() == 1 ? "" : "s",
                        backend_));
  show_progress();
}

void suite_report::add(const runner::result& one) {
  const auto [how, label] = label_of(one.state);
  out_.line(fmt::format("{} {:{}}  {}", out_.paint(how, fmt::format("{:5}", label)), one.what.id(),
                        id_width_, one.summary));
  for (const std::string& line : one.details) out_.line(out_.paint(tone_of_detail(line), line));
  if (one.state == status::failed) {
    out_.line(fmt::format("repeat: {} {}\n", repeat_, runner::shell_quote(one.what.id())));
  }
  ++done_;
  show_progress();
}

void suite_report::finish(std::span<const runner::result> results, runner::seconds time) {
  const auto failed = count(results, status::failed), skipped = count(results, status::skipped);
  const auto recorded = count(results, status::recorded), allowed = count(results, status::allowed);
  std::string counts = recorded > 0 ? fmt::format("{} recorded, ", recorded) : "";
  counts += fmt::format("{} passed, {} failed, {} skipped", count(results, status::passed), failed,
                        skipped);
  if (allowed > 0) counts += fmt::format(", {} with an allowed difference", allowed);
  tone how = skipped + allowed > 0 ? tone::caution : tone::good;
  if (failed > 0) how = tone::bad;
  out_.line(fmt::format("{} in {:.1f} s on {}", out_.paint(how, counts), time.count(), backend_));
}

void suite_report::show_progress() {
  if (done_ == variants_.size()) return;
  out_.progress(fmt::format("[{}/{}] {}", done_, variants_.size(), variants_[done_].id()));
}

}  // namespace texcheck::cli
