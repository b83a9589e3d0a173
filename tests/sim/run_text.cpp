#include "sim/run_text.hpp"

#include <algorithm>
#include <cstring>

#include "ptx/error.hpp"
#include "ptx/parse.hpp"
#include "sampler/fixtures.hpp"
#include "sim/isa/assembler.hpp"
#include "sim/kernel/grid.hpp"

namespace texcheck::test {
namespace {

using namespace sim;

constexpr u64 buffer_address = u64{1} << 40;
constexpr std::size_t buffer_bytes = 4096;

class tiny_device final : public device_view {
 public:
  tiny_device() {
    const image texels = image::array(buffer(), one_float, {8, 8, 0});
    both_.grid = detail::grid_of(both_.texture.emplace(texels, linear_filter()), {});
    both_.storage.emplace(buffer(), one_float, cudaExtent{8, 8, 0});
    both_.texels = buffer();
  }

  [[nodiscard]] region region_at(u64 address) const override {
    const region whole{buffer_address, buffer_bytes, both_.texels};
    return whole.holds(address, 1) ? whole : region{};
  }
  [[nodiscard]] allocation_view allocation_at(u64 address) const override {
    return {region_at(address).begin, region_at(address).size, 512};
  }
  [[nodiscard]] const object& object_at(u64 /*handle*/) const override { return both_; }

  [[nodiscard]] bool has_intact_margins() {
    std::fill_n(buffer(), buffer_bytes, std::byte{});
    return std::ranges::count(bytes_, std::byte{}) == std::ssize(bytes_);
  }

 private:
  std::byte* buffer() { return &bytes_[buffer_bytes]; }

  alignas(512) std::array<std::byte, 3 * buffer_bytes> bytes_{};
  object both_;
};

/// A jump back, or more than one call from a function, could take any time.
bool may_loop(const ptx::function& one) {
  for (const auto& [label, target] : one.labels) {
    for (const ptx::instruction& later : std::span(one.body).subspan(target)) {
      const auto is_label = [&name = label.second](const ptx::operand& operand) {
        return std::ranges::contains(operand.terms, name, &ptx::term::name);
      };
      if (later.opcode == "brx" || std::ranges::any_of(later.operands, is_label)) return true;
    }
  }
  return !one.is_kernel && std::ranges::count(one.body, "call", &ptx::instruction::opcode) > 1;
}

}  // namespace

ending run_text(const std::string& text) {
  std::vector<ptx::module> files;
  try {
    files.push_back(ptx::parse(text));
  } catch (const ptx::error&) {
    return ending::malformed;
  }
  if (std::ranges::any_of(files[0].functions, may_loop)) return ending::may_loop;
  const program whole(std::move(files));
  const program::symbol* entry = whole.find("k");
  if (entry == nullptr || entry->function == nullptr || !entry->function->is_kernel)
    return ending::malformed;
  placement variables;
  for (const program::symbol& one : whole.symbols())
    variables[one.variable] = buffer_address + 2048;
  const kernel code = assemble(whole, *entry, variables);
  // The runtime refuses to launch these.
  if (code.shared_bytes > 48 << 10 || code.parameter_bytes > 32764) return ending::faulted;

  tiny_device device;
  launch what{&code, &device, 3,
              40,    64,      std::vector<std::byte>(round_up(code.parameter_bytes + 8, 32)),
              true};
  std::memcpy(what.parameters.data(), &buffer_address, sizeof buffer_address);
  const launch_result result = grid_runner().run(what, true);
  if (!device.has_intact_margins()) return ending::escaped;
  if (!result.stopped) return ending::ran;
  return result.stopped->fault != cudaSuccess ? ending::faulted : ending::unsupported;
}

}  // namespace texcheck::test
