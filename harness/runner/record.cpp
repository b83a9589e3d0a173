#include "runner/record.hpp"

#include <map>
#include <optional>

#include "runner/diff.hpp"
#include "runner/error.hpp"
#include "runner/files.hpp"
#include "runner/golden.hpp"
#include "runner/judge.hpp"
#include "runner/transcript.hpp"

namespace texcheck::runner {
namespace {

variant fixed_twin(const variant& what) { return {what.of, variant_kind::fixed}; }

std::map<std::string, observation> observe_with_twins(std::span<const variant> variants,
                                                      const settings& with) {
  std::map<std::string, observation> seen;
  std::vector<variant> needed;
  for (const variant& what : variants) {
    for (const variant& one : {what, fixed_twin(what)}) {
      if (seen.try_emplace(one.id()).second) needed.push_back(one);
    }
  }
  execute(needed, with,
          [&](std::size_t index, const observation& one) { seen[needed[index].id()] = one; });
  return seen;
}

std::optional<golden> readable_golden(const std::filesystem::path& path) {
  try {
    return read_golden(path);
  } catch (const error&) {
    return std::nullopt;
  }
}

result write_golden(const variant& what, const observation& seen, const settings& with) {
  const std::filesystem::path path = with.golden_path(what);
  const std::optional<golden> old = readable_golden(path);
  if (seen.skipped && (!what.runs() || old)) {
    return {what, status::skipped, *seen.skipped + (old ? "; its golden is kept" : "")};
  }
  // A first golden of a skip holds how far the program got, for machines on which it goes further.
  golden fresh{with.on(), seen.compared};
  if (seen.skipped) fresh.transcript.back() = seen.program.back();
  try {
    write_atomically(path, format_golden(fresh));
  } catch (const error& why) {
    return {what, status::failed, why.what()};
  }
  const std::string outcome = outcome_of(fresh.transcript);
  if (!old) return {what, status::recorded, "new: " + outcome};
  if (old->transcript == fresh.transcript) return {what, status::recorded, "as before: " + outcome};
  return {what, status::recorded, "changed: " + outcome,
          unified_diff(path, old->transcript, fresh.transcript)};
}

/// The simulator may record what needs several GPUs, until some GPUs have.
void require_beyond_hardware(const variant& what, const settings& with) {
  const std::optional<golden> old = readable_golden(with.golden_path(what));
  const bool unrecorded =
      old && (skip_reason(old->transcript) || old->recorded_on.gpu == with.on().gpu);
  if (what.of.all_devices && unrecorded) return;
  throw error(what.id() +
              " must be recorded on a GPU: the simulator records only a variant that "
              "uses all devices, and that a GPU's golden shows as skipped");
}

result record_one(const variant& what, const std::map<std::string, observation>& all,
                  const settings& with) {
  const observation& seen = all.at(what.id());
  if (std::optional<result> fault = find_fault(what, seen, with)) {
    fault->summary = "not recorded: " + fault->summary;
    return *fault;
  }
  const variant twin = fixed_twin(what);
  if (const std::optional<result> fault = find_fault(twin, all.at(twin.id()), with)) {
    return {what, status::failed, "not recorded: " + fault->summary};
  }
  // There is no golden for the silence of a fixed variant.
  return with.under && what.fixed() ? judge(what, seen, with) : write_golden(what, seen, with);
}

}  // namespace

std::vector<result> record(std::span<const variant> variants, const settings& with,
                           const result_listener& report) {
  for (const variant& what : variants) {
    if (with.simulated) require_beyond_hardware(what, with);
  }
  const std::map<std::string, observation> seen = observe_with_twins(variants, with);
  std::vector<result> results;
  for (const variant& what : variants) {
    result& one = results.emplace_back(record_one(what, seen, with));
    one.time = seen.at(what.id()).time;
    report(one);
  }
  return results;
}

}  // namespace texcheck::runner
