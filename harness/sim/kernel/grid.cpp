#include "sim/kernel/grid.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <barrier>
#include <cfenv>
#include <cstdio>
#include <thread>

namespace texcheck::sim {
namespace {

constexpr u64 widest_wave = 512;
/// About as long as it takes to start a thread, several times over.
constexpr u64 ops_worth_a_thread = 20000;

/// There are always two waves or more, so that a kernel which works in place shows its mistake.
u64 wave_width(const launch& what) {
  return what.code->blocks_communicate ? 1 : std::min((what.blocks() + 1) / 2, widest_wave);
}

/// The program may have changed the rounding mode, or be built to flush subnormals.
class default_arithmetic {
 public:
  default_arithmetic() {
    std::fegetenv(&programs_);
    std::fesetenv(FE_DFL_ENV);
  }
  default_arithmetic(const default_arithmetic&) = delete;
  default_arithmetic& operator=(const default_arithmetic&) = delete;
  ~default_arithmetic() { std::fesetenv(&programs_); }

 private:
  std::fenv_t programs_{};
};

class waves {
 public:
  waves(const launch& what, bool silent)
      : blocks_(what.blocks()), results_(wave_width(what)), silent_(silent) {}

  [[nodiscard]] bool done() const { return first_ >= blocks_ || total_.stopped; }

  /// Any number of threads may do this at once.
  void work(block& worker) {
    for (u64 i = next_++; i < width() && i < first_stopped_; i = next_++) {
      worker.run(first_ + i, results_[i], results_.size() > 1);
      // Later blocks need not start. Whichever of several stops is noted, the first one has run.
      if (results_[i].stopped) first_stopped_ = i;
    }
  }

  void commit() {
    for (u64 i = 0; i < width() && !total_.stopped; ++i) {
      block_result& one = results_[i];
      one.writes.commit();
      total_.assertion_failed = total_.assertion_failed || !one.failed_assertions.empty();
      total_.ops_run += std::exchange(one.ops_run, 0);
      total_.stopped = std::move(one.stopped);
      print(one.printed, stdout);
      print(one.failed_assertions, stderr);
    }
    first_ += results_.size();
    next_ = 0;
  }

  [[nodiscard]] const launch_result& total() const { return total_; }

 private:
  [[nodiscard]] u64 width() const { return std::min<u64>(results_.size(), blocks_ - first_); }

  void print(std::string& text, std::FILE* to) const {
    if (text.empty()) return;
    if (!silent_) std::fwrite(text.data(), 1, text.size(), to);
    text.clear();
  }

  u64 blocks_, first_ = 0;
  std::vector<block_result> results_;
  bool silent_;
  std::atomic<u64> next_ = 0, first_stopped_ = widest_wave;
  launch_result total_;
};

}  // namespace

grid_runner::grid_runner() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  workers_.resize(std::max(CPU_COUNT(&allowed), 1));
}

launch_result grid_runner::run(const launch& what, bool silent) {
  waves all(what, silent);
  std::size_t threads = threads_for(what, wave_width(what));
  const bool alone = threads == 1;
  std::barrier wave_end(static_cast<std::ptrdiff_t>(threads), [&]() noexcept { all.commit(); });
  const auto work = [&](std::size_t thread) {
    const default_arithmetic arithmetic;
    workers_[thread].prepare(what);
    while (!all.done()) {
      all.work(workers_[thread]);
      alone ? all.commit() : wave_end.arrive_and_wait();
    }
  };
  {
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < threads) helpers.emplace_back(work, helpers.size() + 1);
    } catch (const std::system_error&) {
      // The process may have no more threads.
      for (; threads > helpers.size() + 1; --threads) wave_end.arrive_and_drop();
    }
    work(0);
  }
  ops_in_a_block_[what.code] = all.total().ops_run / what.blocks();
  launch_result result = all.total();
  if (what.is_watched) {
    std::vector<watch*> watches(threads);
    for (std::size_t i = 0; i < threads; ++i) watches[i] = workers_[i].watcher();
    result.accesses = watch::merged(watches);
  }
  return result;
}

std::size_t grid_runner::threads_for(const launch& what, u64 wave) const {
  const auto known = ops_in_a_block_.find(what.code);
  const u64 worthwhile = known == ops_in_a_block_.end()
                             ? wave
                             : 1 + known->second * what.blocks() / ops_worth_a_thread;
  return std::min({u64{workers_.size()}, wave, worthwhile});
}

}  // namespace texcheck::sim
