#include "probe/image.hpp"

#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <functional>
#include <ranges>

#include "probe/driver.hpp"
#include "probe/nvrtc.hpp"
#include "probe/rewrite/machine_code.hpp"
#include "ptx/error.hpp"
#include "ptx/fatbin.hpp"
#include "ptx/options.hpp"
#include "ptx/parse.hpp"
#include "ptx/wrapper.hpp"
#include "report/record.hpp"

namespace texcheck::probe {
namespace {

bool is_loaded_by_vendor() {
  constexpr std::array names{"libcublas",     "libcufft",    "libcudnn",      "libcurand",
                             "libcusolver",   "libcusparse", "libcutensor",   "libnccl",
                             "libnpp",        "libnvjpeg",   "libtorch_cuda", "cub.cpython",
                             "thrust.cpython"};
  return std::ranges::any_of(
      report::place_of(report::take_backtrace()).stack, [&](const report::frame& one) {
        const std::string file = std::filesystem::path(one.binary).filename();
        return std::ranges::any_of(names, [&](const char* name) { return file.starts_with(name); });
      });
}

bool has_context() {
  CUcontext current = nullptr;
  return DRIVER(cuCtxGetCurrent)(&current) == CUDA_SUCCESS && current != nullptr;
}

unsigned capability() {
  CUdevice device = 0;
  DRIVER(cuCtxGetDevice)(&device);
  int major = 0, minor = 0;
  MUST(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  MUST(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  return major * 10 + minor;
}

/// The PTX of one translation unit, if it has any.
using part = std::optional<std::string>;

struct contents {
  const void* loadable;
  std::vector<part> parts;
  bool is_linked = false;
};

contents contents_of(const void* code) {
  if (ptx::is_wrapper(code)) {
    const auto fatbins = ptx::fatbins_behind(code);
    contents found{fatbins[0].data(), {}, fatbins.size() > 1};
    for (const auto& one : std::span(fatbins).subspan(found.is_linked ? 1 : 0))
      found.parts.push_back(ptx::text_in_fatbin(one, capability()));
    return found;
  }
  if (ptx::is_fatbin(code)) {
    const std::span whole(static_cast<const std::byte*>(code), std::size_t{1} << 40);
    return {code, {ptx::text_in_fatbin(whole, capability())}};
  }
  const auto* text = static_cast<const char*>(code);
  if (std::strncmp(text, ELFMAG, SELFMAG) != 0) return {code, {text}};
  const auto source_of =
      reinterpret_cast<decltype(&texcheck_source_of)>(dlsym(RTLD_DEFAULT, "texcheck_source_of"));
  const texcheck_source source = source_of != nullptr ? source_of(code) : texcheck_source();
  if (source.ptx == nullptr) return {code, {std::nullopt}};
  return {code, {ptx::with_options_applied(source.ptx, source.options)}};
}

std::vector<ptx::module> parsed(std::vector<part> parts) {
  const auto missing = std::ranges::count(parts, part());
  if (missing == std::ssize(parts)) {
    throw ptx::error(
        "it has no PTX: build with -arch=sm_XX, or add -gencode "
        "arch=compute_XX,code=compute_XX");
  }
  if (missing != 0) throw ptx::error("it is linked with code that has no PTX");
  const auto parse = [](part& one) { return ptx::parse(std::move(one).value_or("")); };
  return {std::from_range, parts | std::views::transform(parse)};
}

/// What the program would run without the checker.
class original {
 public:
  original(contents found, given_options options, cores with)
      : files_(parsed(std::move(found.parts))),
        is_linked_(found.is_linked),
        with_(with),
        loaded_(load_as_given(found.loadable, options)) {}

  [[nodiscard]] const std::vector<ptx::module>& files() const { return files_; }

  /// Each file's `text_of`, as one image that the driver can load.
  template <class Function>
  [[nodiscard]] std::string joined(const Function& text_of) const {
    std::vector<std::string> texts(std::from_range, files_ | std::views::transform(text_of));
    return is_linked_ ? link_rewritten(std::move(texts)) : texts[0];
  }

  [[nodiscard]] kernel_size size_of(const std::string& kernel) const {
    return {attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK).value_or(1024),
            is_linked_ ? std::nullopt : attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS)};
  }

  /// Code under `__CUDA_ARCH__` may make it another program than its PTX is.
  [[nodiscard]] bool is_from_other_ptx() const {
    const auto has_other_source = [&](const ptx::module& file) {
      return std::ranges::any_of(file.functions, [&](const ptx::function& one) {
        return one.is_kernel && attribute(std::string(one.name), CU_FUNC_ATTRIBUTE_PTX_VERSION)
                                        .value_or(file.capability) != file.capability;
      });
    };
    return std::ranges::any_of(files_, has_other_source) &&
           !with_other_instructions(loaded_.cubin, cubin_of(unchanged)).empty();
  }

  /// The functions whose rewritten copies may round otherwise.
  [[nodiscard]] function_names in_doubt() const {
    function_names all;
    if (std::ranges::none_of(files_, has_sums_to_spell_out)) return all;
    if (!loaded_.cubin.empty())
      return with_other_arithmetic(loaded_.cubin, cubin_of(with_sums_spelled_out));
    for (const ptx::module& file : files_) {
      for (const ptx::function& one : file.functions) all.emplace(one.name);
    }
    return all;
  }

 private:
  [[nodiscard]] std::optional<int> attribute(const std::string& kernel,
                                             CUfunction_attribute which) const {
    CUfunction function = nullptr;
    int value = 0;
    const bool is_known = loaded_.handle &&
                          DRIVER(cuModuleGetFunction)(&function, loaded_.handle.get(),
                                                      kernel.c_str()) == CUDA_SUCCESS &&
                          DRIVER(cuFuncGetAttribute)(&value, which, function) == CUDA_SUCCESS;
    return is_known ? std::optional(value) : std::nullopt;
  }

  [[nodiscard]] std::string cubin_of(std::string (&text_of)(const ptx::module&)) const {
    std::string code = joined(text_of);
    return is_linked_ ? code : load_rewritten(code, with_).cubin;
  }

  std::vector<ptx::module> files_;
  bool is_linked_;
  cores with_;
  compiled_module loaded_;
};

image rewritten(const original& own, site_table& sites, cores with) {
  if (own.is_from_other_ptx()) {
    throw ptx::error(
        "its PTX is for another architecture than its machine code: add -gencode "
        "arch=compute_XX,code=compute_XX for this GPU");
  }
  image made;
  if (const function_names doubts = own.in_doubt(); !doubts.empty())
    made.rehearsals = plan_rehearsals(own.files(), doubts);
  made.rewritten = own.joined([&](const ptx::module& file) {
    return rewrite(file, std::bind_front(&original::size_of, &own), made.rehearsals, sites,
                   made.facts);
  });
  if (has_context()) load_rewritten(made.rewritten, with);
  return made;
}

}  // namespace

image prepare_image(const void* code, given_options options, site_table& sites, cores with) {
  if (is_loaded_by_vendor())
    return {.why_not = "it is part of a numerical library", .is_vendors = true};
  const beside_any_capture safe;
  try {
    return rewritten(original(contents_of(code), options, with), sites, with);
  } catch (const ptx::error& why) {
    return {.why_not = why.what()};
  }
}

}  // namespace texcheck::probe
