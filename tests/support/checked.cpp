#include "support/checked.hpp"

#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace texcheck::test {

namespace {

checked outcome_of(const runner::process_result& run, const std::string& sarif) {
  INFO(run.output);
  checked found{run.code, run.output};
  const auto report = nlohmann::json::parse(runner::read_file(sarif));
  for (const auto& result : report["runs"][0]["results"]) {
    if (result["level"] == "note") continue;
    found.rules.insert(result["ruleId"].get<std::string>());
    const auto place = result["locations"][0].value("physicalLocation", nlohmann::json::object());
    found.places.push_back(place.contains("region")
                               ? place["artifactLocation"]["uri"].get<std::string>() + ':' +
                                     place["region"]["startLine"].dump()
                               : "");
  }
  return found;
}

}  // namespace

std::vector<checked> check_each(const std::vector<std::vector<std::string>>& arguments) {
  const runner::scratch_folder folder;
  const auto sarif = [&](std::size_t i) { return folder.path() / std::to_string(i); };
  std::vector<runner::command> checks(arguments.size());
  for (std::size_t i = 0; i < checks.size(); ++i) {
    checks[i].arguments = {TEXCHECK_PROGRAM, "check", "--sarif", sarif(i)};
    checks[i].arguments.append_range(arguments[i]);
  }
  std::vector<checked> found(checks.size());
  runner::run_processes(checks, {.jobs = 4}, [&](std::size_t i, const runner::process_result& run) {
    found[i] = outcome_of(run, sarif(i));
  });
  return found;
}

void require_gpu() {
  const runner::process_result devices = runner::run_process({{TEXCHECK_PROGRAM, "devices"}});
  if (devices.code == 0) return;
  if (GPU_IS_REQUIRED != 0) FAIL(devices.output);
  SKIP(devices.output);
}

}  // namespace texcheck::test
