#include "probe/compile.hpp"

#include <utility>

#include "probe/driver.hpp"

namespace texcheck::probe {
namespace {

std::string*& awaited_cubin() {
  thread_local std::string* own = nullptr;
  return own;
}

CUresult load_into(compiled_module& made, const void* code, unsigned count, CUjit_option* names,
                   void** values) {
  CUmodule handle = nullptr;
  awaited_cubin() = &made.cubin;
  const CUresult status = DRIVER(cuModuleLoadDataEx)(&handle, code, count, names, values);
  awaited_cubin() = nullptr;
  made.handle.reset(handle);
  return status;
}

compiled_module no_module() { return {{nullptr, DRIVER(cuModuleUnload)}, {}}; }

/// Machine code from a toolkit that is newer than the driver runs, but its PTX is refused for its
/// version, though it seldom has anything new in it.
template <class Function>
CUresult at_a_version_that_suits(std::string& text, const Function& load) {
  CUresult status = load();
  while (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION && text[text.find('\n') - 1] > '0') {
    --text[text.find('\n') - 1];
    status = load();
  }
  return status;
}

}  // namespace

compiled_module load_as_given(const void* code, given_options options) {
  compiled_module made = no_module();
  // The driver writes its answers into them.
  std::vector values(std::from_range, options.values);
  load_into(made, code, static_cast<unsigned>(values.size()), options.names.data(), values.data());
  return made;
}

compiled_module load_rewritten(std::string& code, cores with) {
  compiled_module made = no_module();
  compiler_options options(with);
  options.require(at_a_version_that_suits(code, [&] {
    return load_into(made, code.c_str(), options.count(), options.names(), options.fresh_values());
  }));
  return made;
}

std::string link_rewritten(std::vector<std::string> parts) {
  compiler_options options(cores::all);
  CUlinkState made = nullptr;
  options.require(
      DRIVER(cuLinkCreate)(options.count(), options.names(), options.fresh_values(), &made));
  const std::unique_ptr<CUlinkState_st, decltype(&cuLinkDestroy)> link(made, DRIVER(cuLinkDestroy));
  for (std::string& text : parts) {
    options.require(at_a_version_that_suits(text, [&] {
      return DRIVER(cuLinkAddData)(made, CU_JIT_INPUT_PTX, text.data(), text.size() + 1, nullptr, 0,
                                   nullptr, nullptr);
    }));
  }
  void* cubin = nullptr;  // NOLINT(misc-const-correctness): the driver sets it
  std::size_t bytes = 0;
  options.require(DRIVER(cuLinkComplete)(made, &cubin, &bytes));
  return {static_cast<const char*>(cubin), bytes};
}

void hear_of_cubin(std::string_view cubin) {
  if (std::string* into = awaited_cubin()) *into = cubin;
}

}  // namespace texcheck::probe
