// The probe's device code, run in the simulator and held against the simulator's own summaries.
#include "probe/rewrite/rewrite.hpp"

#include <fmt/format.h>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cstdio>
#include <cstring>
#include <random>

#include "probe/ptxas.hpp"
#include "probe/rewrite/embedded.hpp"
#include "probe/rewrite/tallies.hpp"
#include "ptx/fatbin.hpp"
#include "ptx/parse.hpp"
#include "runner/text.hpp"
#include "sampler/fixtures.hpp"
#include "sim/isa/assembler.hpp"
#include "sim/kernel/grid.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using probe::u64;

namespace {

constexpr std::size_t part_bytes = 4096;
constexpr u64 plain = u64{1} << 40, pitched = u64{2} << 40, variables = u64{3} << 40;
constexpr u64 state_address = u64{4} << 40, mailbox_address = u64{5} << 40;
constexpr auto every_string = std::to_array("said");

class flat_device final : public sim::device_view {
 public:
  explicit flat_device(unsigned seed) : words(std::size_t{5} * 1024) {
    std::ranges::generate(
        words, [random = std::mt19937(seed)]() mutable { return random() % 0x40000000; });
    for (std::size_t i = 0; sim::object& one : objects_) {
      one.texels = part(3 + i++);
      one.texture.emplace(image::array(one.texels, test::one_float, {8, 8, 0}),
                          test::linear_filter());
      one.storage.emplace(one.texels, test::one_float, cudaExtent{8, 8, 0});
      state->objects[i] = {32, 8, 1};
    }
    std::memset(static_cast<void*>(state->hints), 0xff, sizeof state->hints);
    std::memset(static_cast<void*>(state->sweeps), 0xff, sizeof state->sweeps);
    std::memcpy(part(2), &state_address, sizeof state_address);
    std::ranges::copy(every_string, reinterpret_cast<char*>(part(2)) + sizeof state_address);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    state->set = {reinterpret_cast<probe::mailbox*>(mailbox_address), 2, seed % 2, seed % 2};
    state->allocations[0] = probe::allocation_of(plain, part_bytes, 0);
    state->allocations[1] = probe::allocation_of(pitched, part_bytes, 512);
  }

  [[nodiscard]] sim::region region_at(u64 address) const override {
    for (const sim::region& one : std::array<sim::region, 5>{
             {{plain, part_bytes, part(0)},
              {pitched, part_bytes, part(1)},
              {variables, part_bytes, part(2)},
              {state_address, sizeof *state, reinterpret_cast<std::byte*>(state.get())},
              {mailbox_address, sizeof *mailbox, reinterpret_cast<std::byte*>(mailbox.get())}}}) {
      if (one.holds(address, 1)) return one;
    }
    return {};
  }
  [[nodiscard]] sim::allocation_view allocation_at(u64 address) const override {
    const sim::region in = region_at(address);
    return {in.begin, in.size, in.begin == pitched ? 512U : 0U};
  }
  [[nodiscard]] const sim::object& object_at(u64 handle) const override {
    return objects_.at(handle - 1);
  }

  sim::launch_result run(const std::string& text, const std::string& name, dim3 grid, dim3 block,
                         const std::vector<u64>& arguments, bool is_watched = false,
                         bool is_silent = true) const {
    std::vector<ptx::module> files;
    files.push_back(ptx::parse(text));
    const sim::program whole(std::move(files));
    sim::placement places;
    for (const sim::program::symbol& one : whole.symbols()) {
      const bool is_string = one.variable != nullptr && one.variable->name.starts_with("$str");
      places[one.variable] = variables + (is_string ? sizeof state_address : 0);
    }
    const sim::kernel code = sim::assemble(whole, *whole.find(name), places);
    sim::launch what{&code, this, grid, block, 0, std::vector<std::byte>(32), is_watched};
    std::memcpy(what.parameters.data(), arguments.data(), arguments.size() * sizeof(u64));
    sim::launch_result result = sim::grid_runner().run(what, is_silent);
    if (result.stopped && result.stopped->fault == cudaSuccess) FAIL(result.stopped->unsupported);
    return result;
  }

  mutable std::vector<std::uint32_t> words;
  std::unique_ptr<probe::state> state = std::make_unique<probe::state>();
  std::unique_ptr<probe::mailbox> mailbox = std::make_unique<probe::mailbox>();

 private:
  [[nodiscard]] std::byte* part(std::size_t index) const {
    return reinterpret_cast<std::byte*>(words.data()) + index * part_bytes;
  }

  std::array<sim::object, 2> objects_;
};

/// A file, and whether it is rehearsed.
constexpr std::array ways{std::pair{"kernels.ptx", false}, std::pair{"kernels.ptx", true},
                          std::pair{"kernels_debug.ptx", false}};

struct rewritten {
  explicit rewritten(const std::string& file, bool rehearses = false,
                     probe::kernel_size was = {256, 16})
      : before(runner::read_file(std::filesystem::path(PROBE_PROGRAMS) / file)) {
    const ptx::module code = ptx::parse(before);
    after = probe::rewrite(
        code, [=](const std::string&) { return was; },
        rehearses ? std::optional(probe::plan_rehearsals({&code, 1}, {})) : std::nullopt, sites,
        facts);
  }

  probe::site_table sites;
  probe::module_facts facts;
  std::string before, after;
};

/// All that a rule may judge by, in any order.
std::multiset<std::string> essence_of(const std::vector<rules::access_summary>& all) {
  using rules::fraction;
  std::multiset<std::string> lines;
  // The probe lets the fetches of one line share a summary.
  std::map<std::tuple<unsigned, int, u64, geometry, request::kind>, rules::access_summary> by_line;
  for (const rules::access_summary& one : all) {
    const auto [kept, is_new] = by_line.try_emplace(
        {one.where.line, static_cast<int>(one.is), one.target, one.function, one.form}, one);
    if (!is_new) merge(kept->second, one);
  }
  for (const auto& [key, one] : by_line) {
    std::string text = fmt::format(
        "{}:{} kind {} on {:#x}, {} times, misaligned {}", one.where.function, one.where.line,
        static_cast<int>(one.is), one.target,
        one.is == rules::access_summary::kind::fetch ? 0 : one.count, one.misaligned.has_value());
    for (int a = 0; a < rules::axis_count; ++a) {
      text += fmt::format("; {} to {}", one.low(a) + 0, one.high(a) + 0);
      if (a >= 3) continue;
      const unsigned seen = one.axes[a].fractions;
      text +=
          fmt::format(" in {}", std::min(seen > fraction::half ? seen | 7 : seen, fraction::other));
      if (one.low(a) >= 0) text += fmt::format(" by {}", one.axes[a].least_positive);
    }
    lines.insert(text);
  }
  return lines;
}

const std::vector<u64>& arguments() {
  static const std::vector<u64> all{plain, pitched, 1, 2};
  return all;
}

/// Runs the kernel and then the collector.
std::multiset<std::string> recorded(const flat_device& device, const rewritten& code,
                                    const char* name, unsigned blocks) {
  static const std::string collector =
      ptx::text_in_fatbin({reinterpret_cast<const std::byte*>(texcheck_collect_fatbin), 1 << 30},
                          90)
          .value_or("");
  const u64 start = device.mailbox->sent;
  REQUIRE(!device.run(code.after, name, blocks, 40, arguments()).stopped);
  REQUIRE(!device.run(collector, "texcheck_collect", 1, probe::collector_threads, {state_address})
               .stopped);
  const std::span sent(device.mailbox->ring + start, device.mailbox->sent - start);
  CHECK(sent.back().site == 0);
  CHECK(device.mailbox->alarms[0].launch == 0);
  return essence_of(probe::summaries_of(sent, code.sites, name));
}

/// What the kernel `speaks` prints, and then whether its assertion fails.
std::pair<std::string, bool> speech_of(const std::string& text) {
  std::array<char, 64> said{};
  std::FILE* const usual = std::exchange(stdout, fmemopen(said.data(), said.size(), "w"));
  const sim::launch_result result =
      flat_device(1).run(text, "speaks", 1, 1, arguments(), false, false);
  REQUIRE(std::fclose(std::exchange(stdout, usual)) == 0);
  return {said.data(), result.assertion_failed};
}

}  // namespace

TEST_CASE("a rewritten kernel gives the same results, and the simulator's own summary") {
  const rewritten code(GENERATE("kernels.ptx", "kernels_debug.ptx"));
  for (unsigned seed = 0;
       const char* name : {"scattered", "scattered", "on_grids", "chained", "other_functions",
                           "surfaces", "pointers", "sweeps", "sweeps", "rising_fetches",
                           "rising_fetches", "rising_surfaces", "rising_surfaces"}) {
    INFO(name);
    const flat_device plainly(++seed), watched(seed);
    // The second launch finds what the collector left.
    for (const unsigned blocks : {3, 1}) {
      const sim::launch_result want = plainly.run(code.before, name, blocks, 40, arguments(), true);
      CHECK(recorded(watched, code, name, blocks) == essence_of(want.accesses));
      CHECK((watched.words == plainly.words));
    }
  }
}

TEST_CASE("a rehearsal changes nothing, and gives the summary of the launch that follows") {
  const rewritten code("kernels.ptx", true);
  for (unsigned seed = 0;
       const char* name : {"scattered", "on_grids", "other_functions", "surfaces", "pointers",
                           "sweeps", "rising_surfaces", "generic"}) {
    INFO(name);
    const flat_device device(++seed);
    const std::vector<std::uint32_t> words = device.words;
    const auto found = recorded(device, code, name, 3);
    CHECK((device.words == words));
    CHECK(found == essence_of(device.run(code.before, name, 3, 40, arguments(), true).accesses));
  }
  CHECK(speech_of(code.before) == std::pair(std::string("said"), true));
  CHECK(speech_of(code.after) == std::pair(std::string(), false));
}

TEST_CASE("an access that faults is in the host's memory first") {
  const auto [file, rehearses] = GENERATE(from_range(ways));
  const rewritten code(file, rehearses);
  const runner::lines source =
      runner::split_lines(runner::read_file(TEXCHECK_SOURCE "/tests/probe/kernels.cu"));
  for (const auto& [name, words, thread] : {std::tuple{"faults_by_misalignment", "surf2Dread", 30U},
                                            {"faults_outside_a_surface", "surf2Dwrite", 32U},
                                            {"faults_by_straying", "some[2]", 10U},
                                            {"faults_by_trapping", "__trap", 0U},
                                            {"faults_in_shared_memory", "tile[own", 0U}}) {
    // Under -G it is reached through a generic address, which is not checked against its size.
    if (code.before.contains(", debug") && std::string_view(name).ends_with("memory")) continue;
    INFO(name);
    const flat_device device(1);
    REQUIRE((device.run(code.after, name, 3, 40, arguments()).stopped || rehearses));
    const rules::launch_summary found =
        probe::summary_of_fault(cudaErrorIllegalAddress, device.mailbox->alarms, code.sites, name);
    CHECK_THAT(source.at(found.fault_at.line - 1), test::contains(words));
    REQUIRE(found.accesses.size() == (thread != 0 ? 1 : 0));
    if (thread != 0) CHECK(found.accesses[0].example().thread.x == thread);
  }
}

TEST_CASE("ptxas takes rewritten code, as a whole program and to be linked") {
  const auto [file, rehearses] = GENERATE(from_range(ways));
  test::assembled(rewritten(file, rehearses, {1024, 16}).after, {"-arch=sm_90"});
  test::assembled(rewritten(file, rehearses, {}).after, {"-arch=sm_90", "--compile-only"});
}
