// Device code as it is loaded, when the rewritten code is put in its place.
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "probe/calls/hook.hpp"
#include "probe/kernels.hpp"

namespace texcheck::probe {
namespace {

/// Between a load's start and its end.
struct loading {
  std::shared_ptr<const image> code{};
  int file = -1;
  std::string path{};
};

loading& this_load() {
  thread_local loading own;
  return own;
}

given_options options_of(const auto& p) {
  const auto of = [](CUjit_option* names, void** values, unsigned count) {
    return names != nullptr && values != nullptr ? given_options{{names, count}, {values, count}}
                                                 : given_options();
  };
  if constexpr (requires { p.jitOptions; }) {
    return of(p.jitOptions, p.jitOptionsValues, p.numJitOptions);
  } else if constexpr (requires { p.options; }) {
    return of(p.options, p.optionValues, p.numOptions);
  } else {
    return {};
  }
}

/// What is to be loaded in its place, or null.
const std::string* prepare(const call& c, const void* code, given_options options,
                           cores with = cores::one) {
  const image& made = *(
      this_load().code = std::make_shared<image>(prepare_image(code, options, c.all.sites, with)));
  return made.is_replaced() ? &made.rewritten : nullptr;
}

/// Returns whether it is replaced.
bool load_data(const call& c, const void* const& code, given_options options,
               cores with = cores::one) {
  const std::string* text = code != nullptr ? prepare(c, code, options, with) : nullptr;
  if (text != nullptr) substitute<const void*>(code, text->c_str());
  return text != nullptr;
}

/// This is how the runtime loads a source file's kernels, and they may be many.
void load_library(const call& c, const cuLibraryLoadData_params& p) {
  const cores with = p.numJitOptions == 0 ? cores::all : cores::one;
  if (!load_data(c, p.code, options_of(p), with) || with == cores::one) return;
  // The driver may compile it again for another device, at any time.
  static auto& options = *new compiler_options(cores::all);
  substitute(p.numJitOptions, options.count());
  substitute(p.jitOptions, options.names());
  substitute(p.jitOptionsValues, options.fresh_values());
}

void load_file(const call& c, const char* const& path, given_options options) {
  std::ostringstream bytes;
  if (path == nullptr || !(bytes << std::ifstream(path).rdbuf())) return;
  const std::string* text = prepare(c, bytes.str().c_str(), options);
  if (text == nullptr) return;
  loading& now = this_load();
  now.file = memfd_create("texcheck", MFD_CLOEXEC);
  now.path = "/proc/self/fd/" + std::to_string(now.file);
  if (!(std::ofstream(now.path) << *text << std::flush))
    throw std::runtime_error(std::string("there is no room for the rewritten code of ") + path);
  substitute(path, now.path.c_str());
}

template <class Handle>
void loaded(const call& c, Handle* result) {
  const loading done = std::exchange(this_load(), {});
  if (done.file >= 0) close(done.file);
  if (!c.succeeded() || !done.code) return;
  c.all.image_of[*result] = done.code;
  if (done.code->rewritten.empty()) return;
  CUcontext owner = std::is_same_v<Handle, CUmodule> ? c.all.current().handle : nullptr;
  c.all.images[c.all.next_image++] = {done.code, *result, owner};
}

void unload(const call& c, const void* handle) {
  const auto ended = c.all.image_of.extract(handle);
  if (!ended) return;
  // The driver may still read a library's text, so the call's end lets go of it.
  this_load().code = ended.mapped();
  disconnect_image(c.all, *ended.mapped());
}

void belongs_to(const call& c, const void* part, const void* whole) {
  if (const auto found = c.all.image_of.find(whole); found != c.all.image_of.end())
    c.all.image_of[part] = found->second;
}

}  // namespace

void add_module_hooks(hook_table& table) {
  hook_table own;
  own.before([](const call& c, const auto& p) { load_data(c, p.image, options_of(p)); },
             CU(cuModuleLoadData), CU(cuModuleLoadDataEx));
  own.before([](const call& c, const auto& p) { load_data(c, p.fatCubin, {}); },
             CU(cuModuleLoadFatBinary));
  own.before([](const call& c, const auto& p) { load_library(c, p); }, CU(cuLibraryLoadData));
  own.before([](const call& c, const auto& p) { load_file(c, p.fname, {}); }, CU(cuModuleLoad));
  own.before([](const call& c, const auto& p) { load_file(c, p.fileName, options_of(p)); },
             CU(cuLibraryLoadFromFile));
  own.after([](const call& c, const auto& p) { loaded(c, p.module); }, CU(cuModuleLoad),
            CU(cuModuleLoadData), CU(cuModuleLoadDataEx), CU(cuModuleLoadFatBinary));
  own.after([](const call& c, const auto& p) { loaded(c, p.library); }, CU(cuLibraryLoadData),
            CU(cuLibraryLoadFromFile));
  own.before([](const call& c, const auto& p) { unload(c, p.hmod); }, CU(cuModuleUnload));
  own.before([](const call& c, const auto& p) { unload(c, p.library); }, CU(cuLibraryUnload));
  own.after([](const call&, const auto&) { this_load() = {}; }, CU(cuModuleUnload),
            CU(cuLibraryUnload));
  own.after_success([](const call& c, const auto& p) { belongs_to(c, *p.pKernel, p.library); },
                    CU(cuLibraryGetKernel));
  own.after_success([](const call& c, const auto& p) { belongs_to(c, *p.pMod, p.library); },
                    CU(cuLibraryGetModule));
  own.after_success(
      [](const call& c, const auto& p) {
        unsigned count = 0;
        MUST(cuLibraryGetKernelCount, &count, p.lib);
        for (CUkernel one : std::span(p.kernels, std::min(count, p.numKernels)))
          belongs_to(c, one, p.lib);
      },
      CU(cuLibraryEnumerateKernels));
  own.after_success(
      [](const call& c, const auto& p) {
        if (CUmodule in = nullptr; DRIVER(cuFuncGetModule)(&in, *p.pFunc) == CUDA_SUCCESS)
          belongs_to(c, in, p.kernel);
      },
      CU(cuKernelGetFunction));
  // The runtime loads code when it is first needed, within whichever call that is.
  for (auto& [name, one] : own.hooks) one.runs_within_any = true;
  table.hooks.merge(own.hooks);
}

}  // namespace texcheck::probe
