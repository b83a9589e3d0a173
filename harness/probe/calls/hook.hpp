// How the probe hears of the program's calls, through CUPTI.
#pragma once

#include <cupti.h>

#include <functional>
#include <string_view>

#include "probe/session.hpp"

namespace texcheck::probe {

/// One call to the runtime or the driver.
struct call {
  session& all;
  const CUpti_CallbackData& data;
  bool is_runtimes, has_stream_per_thread;

  [[nodiscard]] bool is_starting() const { return data.callbackSite == CUPTI_API_ENTER; }
  /// Only once it has returned. The runtime and the driver number their errors alike.
  [[nodiscard]] int status() const { return *static_cast<const int*>(data.functionReturnValue); }
  [[nodiscard]] bool succeeded() const { return status() == 0; }

  /// What stream 0 means depends on how the program was compiled.
  [[nodiscard]] CUstream meant_by(CUstream stream) const {
    return stream == nullptr && has_stream_per_thread ? CU_STREAM_PER_THREAD : stream;
  }
  [[nodiscard]] std::optional<stream> stream_of(CUstream stream) const {
    return all.stream_of(meant_by(stream));
  }

  /// For a call that CUDA refused: throws the reason, which the report then gives.
  template <class Request>
  void explain(const Request& request, rules::rule otherwise) const {
    vet(request, all.current().limits);
    if (status() != CUDA_ERROR_INVALID_VALUE) return;
    throw rules::objection(otherwise,
                           "CUDA refuses these arguments, for a cause that texcheck does not know",
                           "hold each one against the call's documentation");
  }
};

struct hook {
  using function = std::function<void(const call&)>;

  function before{}, after{};  ///< `after` runs whether or not the call succeeded
  /// A runtime call that has a hook stands for the driver calls behind it, but not for these.
  bool runs_within_any = false;
};

/// A CUDA function, with the struct in which CUPTI passes its arguments.
template <class Arguments>
struct function_of {
  std::string_view name;
};

/// By a function's name, without the suffixes for a stream per thread and the runtime's version.
class hook_table {
 public:
  /// Each takes `body(call, arguments)`, and the functions that share it.
  template <class Body, class... Arguments>
  void before(const Body& body, function_of<Arguments>... functions) {
    ((hooks[functions.name].before = typed<Arguments>(body)), ...);
  }
  template <class Body, class... Arguments>
  void after(const Body& body, function_of<Arguments>... functions) {
    ((hooks[functions.name].after = typed<Arguments>(body)), ...);
  }
  template <class Body, class... Arguments>
  void after_success(const Body& body, function_of<Arguments>... functions) {
    after(
        [body](const call& c, const auto& arguments) {
          if (c.succeeded()) body(c, arguments);
        },
        functions...);
  }

  std::map<std::string_view, hook> hooks;

 private:
  template <class Arguments, class Body>
  static hook::function typed(const Body& body) {
    return
        [body](const call& c) { body(c, *static_cast<const Arguments*>(c.data.functionParams)); };
  }
};

#define CU(name) \
  function_of<name##_params> { #name }
#define CUDA(name, version) \
  function_of<name##_v##version##_params> { #name }

void add_memory_hooks(hook_table& table);
void add_array_hooks(hook_table& table);
void add_runtime_copy_hooks(hook_table& table);
void add_driver_copy_hooks(hook_table& table);
void add_object_hooks(hook_table& table);
void add_stream_hooks(hook_table& table);
void add_module_hooks(hook_table& table);
void add_launch_hooks(hook_table& table);
void add_graph_hooks(hook_table& table);

/// CUPTI passes the very arguments that the driver goes on to read, so a hook can change one.
template <class T>
void substitute(const T& argument, T value) {
  const_cast<T&>(argument) = value;  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

/// While one lives, this thread's CUDA calls are the probe's own.
class in_probe {
 public:
  in_probe() { is_so() = true; }
  in_probe(const in_probe&) = delete;
  in_probe& operator=(const in_probe&) = delete;
  ~in_probe() { is_so() = false; }

  static bool& is_so();
};

/// Runs `work`. If it meets a kernel's fault that is judged, and any other failure ends the
/// process.
void guarded(session& all, const std::function<void()>& work);

inline const void* pointer_to(CUdeviceptr address) {
  return reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace texcheck::probe
