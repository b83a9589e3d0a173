#include "checker/source_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "checker/first_files.hpp"
#include "ptx/module.hpp"
#include "runner/process.hpp"
#include "runner/text.hpp"

namespace texcheck::checker {
namespace {

/// The functions at an address, innermost first, as several may be inlined there.
using inlined_calls = std::vector<report::place>;
using lines_by_offset = std::map<std::uint64_t, inlined_calls>;

void look_up(const std::string& binary, lines_by_offset& wanted) {
  runner::command ask{{"addr2line", "--addresses", "--functions", "--inlines", "--exe", binary},
                      {{"DEBUGINFOD_URLS", std::nullopt}}};
  for (const auto& [offset, calls] : wanted) ask.arguments.push_back(fmt::format("{:#x}", offset));
  const runner::process_result answer = runner::run_process(ask, {.output_bytes = 256 << 20});
  if (answer.how != runner::ending::exited || answer.code != 0) return;

  const runner::lines text = runner::split_lines(answer.output);
  inlined_calls* calls = nullptr;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i].starts_with("0x")) {
      calls = &wanted[std::strtoull(text[i].c_str(), nullptr, 16)];
    } else if (calls != nullptr && !text[i].starts_with("addr2line: ")) {
      const std::string &function = text[i], &where = text[++i];
      const std::size_t colon = where.rfind(':');
      const auto line =
          static_cast<unsigned>(std::strtoul(where.c_str() + (colon + 1), nullptr, 10));
      calls->push_back({line != 0 ? where.substr(0, colon) : "", line, function});
    }
  }
}

void mend_file_names(const std::string& binary, lines_by_offset& found) {
  std::optional<std::map<std::string, std::string>> meant;
  for (auto& [offset, calls] : found) {
    for (report::place& one : calls) {
      if (!one.file.ends_with(".cudafe1.cpp")) continue;
      if (!meant) meant = first_files(binary);
      one.file = (*meant)[std::filesystem::path(one.file).filename()];
      if (one.file.empty()) one.line = 0;
    }
  }
}

bool is_launch_stub(const report::place& one) { return one.function.contains("__device_stub_"); }

bool is_toolkits(const report::place& one) {
  const std::string name = ptx::source_name(one.function);
  const bool is_static_runtime =
      one.line == 0 &&
      (name.starts_with("libcudart_static") || (name.starts_with("cuda") && one.function == name));
  const bool is_standard =
      one.line == 0 ? name.starts_with("std::") : one.file.contains("/include/c++/");
  return name == "??" || name == "_start" || name.starts_with("cudaError ") ||
         name.starts_with("__cuda") || is_static_runtime || is_standard ||
         ptx::is_toolkit_header(one.file);
}

/// `<<<>>>` calls a function of the kernel's own name, which calls a stub that is named after it.
bool is_kernel_of(const report::place& one, const report::place& stub) {
  std::string name = ptx::source_name(one.function);
  name = name.substr(0, name.find('<'));
  name = name.substr(name.rfind(':') + 1);
  return stub.function.contains(std::to_string(name.size()) + name);
}

void choose(report::place& place, const inlined_calls& calls) {
  const auto stub = std::ranges::find_if(calls, is_launch_stub);
  auto from =
      stub == calls.end() ? calls.begin() : std::find_if_not(stub, calls.end(), is_launch_stub);
  if (stub != calls.end() && from != calls.end() && is_kernel_of(*from, *stub)) ++from;
  const auto own = std::find_if_not(from, calls.end(), is_toolkits);
  if (own == calls.end()) return;
  const std::string name = ptx::source_name(own->function);
  // addr2line names an inlined lambda after the function that it was inlined into.
  const bool is_lambda = name.starts_with("std::") && name.contains("{lambda");
  place = {own->file, own->line, is_lambda ? "a lambda" : name};
}

}  // namespace

void find_source_lines(std::span<report::place* const> places) {
  std::map<std::string, lines_by_offset> binaries;
  const auto is_systems = [](const report::frame& one) {
    return std::ranges::any_of(
        std::array{"/libc.so", "/libcuda.so", "/libcudart.so", "/libcupti.so"},
        [&](const char* name) { return one.binary.contains(name); });
  };
  for (report::place* place : places) {
    std::erase_if(place->stack, is_systems);
    for (const report::frame& one : place->stack) binaries[one.binary][one.offset];
  }
  for (auto& [binary, wanted] : binaries) {
    look_up(binary, wanted);
    mend_file_names(binary, wanted);
  }
  for (report::place* place : places) {
    inlined_calls calls;
    for (const report::frame& one : place->stack) {
      std::ranges::copy(binaries[one.binary][one.offset], std::back_inserter(calls));
    }
    choose(*place, calls);
  }
}

}  // namespace texcheck::checker
