#include "runner/run.hpp"

#include <map>

#include "runner/judge.hpp"

namespace texcheck::runner {

std::vector<result> run(std::span<const variant> variants, const settings& with,
                        const result_listener& report) {
  std::vector<result> results;
  std::map<std::size_t, result> early;
  execute(variants, with, [&](std::size_t index, const observation& seen) {
    early.emplace(index, judge(variants[index], seen, with));
    while (auto next = early.extract(results.size())) {
      report(results.emplace_back(std::move(next.mapped())));
    }
  });
  return results;
}

}  // namespace texcheck::runner
