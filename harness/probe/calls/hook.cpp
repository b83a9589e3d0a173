// The probe's entry: the driver loads it when CUDA_INJECTION64_PATH names it.
#include "probe/calls/hook.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "probe/results.hpp"

namespace texcheck::probe {
namespace {

struct subscription {
  const hook* to = nullptr;
  bool has_stream_per_thread = false;
};

/// By CUPTI's number for each function of the driver, and of the runtime.
using subscriptions = std::array<std::vector<subscription>, 2>;

pid_t first_process = 0;

std::string error_name(const call& c) {
#define NAMED(error) \
  case error:        \
    return #error
  if (!c.is_runtimes) return name_of(static_cast<CUresult>(c.status()));
  switch (c.status()) {
    NAMED(cudaErrorInvalidValue);
    NAMED(cudaErrorMemoryAllocation);
    NAMED(cudaErrorInvalidPitchValue);
    NAMED(cudaErrorInvalidChannelDescriptor);
    NAMED(cudaErrorInvalidMemcpyDirection);
    NAMED(cudaErrorInvalidFilterSetting);
    NAMED(cudaErrorInvalidNormSetting);
    NAMED(cudaErrorInvalidResourceHandle);
    default:
      return "error " + std::to_string(c.status());
  }
}

std::string effect_of_refusal(const call& c) {
  const std::string_view name = c.data.functionName;
  // The runtime leaves it to the driver to refuse a launch.
  if (name.starts_with("cuLaunch") && c.status() == cudaErrorInvalidValue)
    return "the launch returns cudaErrorInvalidValue";
  return std::string(name.substr(0, name.find('_'))) + " returns " + error_name(c);
}

void after(const hook& one, const call& c) {
  context* in = c.all.contexts.empty() ? nullptr : c.all.current_if_any();
  if (in != nullptr && is_sticky(c.status())) judge_fault(c.all, *in, c.status());
  try {
    if (one.after) one.after(c);
  } catch (const rules::objection& why) {
    if (c.succeeded()) {
      c.all.worked_unseen();  // on an array from a graphics API, say
    } else if (!is_sticky(c.status()) && !c.all.is_exiting &&
               c.status() != cudaErrorDevicesUnavailable) {
      c.all.checker.refused(why, effect_of_refusal(c), report::take_backtrace());
    }
  }
}

void forget_context(const CUpti_ResourceData& ending) {
  session& all = session::get();
  const std::scoped_lock held(all.mutex);
  // What is alive at exit has leaked, whoever then ends its context.
  if (all.is_exiting || !all.contexts.contains(ending.context)) return;
  guarded(all, [&] {
    abandon_launches(all, all.contexts.at(ending.context));
    all.forget(ending.context);
  });
}

void CUPTIAPI on_call(void* table, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                      const void* data) {
  thread_local int covering_calls = 0;
  if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    const auto& loaded = *static_cast<const CUpti_ModuleResourceData*>(
        static_cast<const CUpti_ResourceData*>(data)->resourceDescriptor);
    return hear_of_cubin({loaded.pCubin, loaded.cubinSize});
  }
  if (in_probe::is_so() || getpid() != first_process) return;
  const in_probe guard;
  if (domain == CUPTI_CB_DOMAIN_RESOURCE)
    return forget_context(*static_cast<const CUpti_ResourceData*>(data));
  const bool is_runtimes = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
  const auto [one, per_thread] =
      (*static_cast<const subscriptions*>(table))[is_runtimes ? 1 : 0][id];
  const call c{session::get(), *static_cast<const CUpti_CallbackData*>(data), is_runtimes,
               per_thread};
  const bool enters = c.is_starting();
  if (is_runtimes) {
    covering_calls += enters ? 1 : -1;
  } else if (covering_calls > 0 && !one->runs_within_any) {
    return;
  }
  if (enters && !one->before) return;
  const std::scoped_lock held(c.all.mutex);
  guarded(c.all, [&, one = one] { enters ? one->before(c) : after(*one, c); });
}

/// These write memory or order work in ways that no hook follows.
const hook* hook_for_unseen_work(std::string_view name) {
  static const hook& unseen = *new hook{.after = [](const call& c) { c.all.worked_unseen(); }};
  constexpr std::array starts{"cuMemcpy",          "cuMemset",           "cuMemBatch",
                              "cuStreamWaitValue", "cuStreamWriteValue", "cuStreamBatchMemOp",
                              "cuWaitExternal",    "cuIpcGetMemHandle",  "cuCtxWaitEvent",
                              "cuCtxRecordEvent"};
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); })
             ? &unseen
             : nullptr;
}

subscription subscription_for(const hook_table& table, std::string name, bool is_runtimes) {
  if (is_runtimes) name.resize(std::min(name.size(), name.rfind("_v")));
  const bool per_thread = name.ends_with("_ptds") || name.ends_with("_ptsz");
  if (per_thread) name.resize(name.rfind('_'));
  const auto found = table.hooks.find(name);
  return {found != table.hooks.end() ? &found->second : hook_for_unseen_work(name), per_thread};
}

void subscribe() {
  static auto& table = *new hook_table;
  for (const auto add :
       {add_memory_hooks, add_array_hooks, add_runtime_copy_hooks, add_driver_copy_hooks,
        add_object_hooks, add_stream_hooks, add_module_hooks, add_launch_hooks, add_graph_hooks}) {
    add(table);
  }
  static auto& all = *new subscriptions;
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult status = cuptiSubscribe(&subscriber, on_call, &all);
      status != CUPTI_SUCCESS) {
    const char* cause = "";
    cuptiGetResultString(status, &cause);
    throw std::runtime_error(std::string("CUPTI does not let the checker in, as happens beside a "
                                         "profiler or compute-sanitizer: ") +
                             cause);
  }
  for (const bool is_runtimes : {false, true}) {
    const auto domain = is_runtimes ? CUPTI_CB_DOMAIN_RUNTIME_API : CUPTI_CB_DOMAIN_DRIVER_API;
    std::vector<subscription>& own = all[is_runtimes ? 1 : 0];
    own.resize(is_runtimes ? u32{CUPTI_RUNTIME_TRACE_CBID_SIZE}
                           : u32{CUPTI_DRIVER_TRACE_CBID_SIZE});
    for (u32 id = 1; id < own.size(); ++id) {
      const char* name = nullptr;
      if (cuptiGetCallbackName(domain, id, &name) != CUPTI_SUCCESS || name == nullptr) continue;
      own[id] = subscription_for(table, name, is_runtimes);
      if (own[id].to != nullptr) cuptiEnableCallback(1, subscriber, domain, id);
    }
  }
  for (const auto id :
       {CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, CUPTI_CBID_RESOURCE_MODULE_LOADED})
    cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
}

template <class Work>
void at_the_end(const Work& work) {
  if (getpid() != first_process || in_probe::is_so()) return;
  const in_probe guard;
  session& all = session::get();
  const std::scoped_lock held(all.mutex);
  guarded(all, [&] { work(all); });
}

/// While CUDA still works.
void begin_exit() {
  at_the_end([](session& all) {
    for (auto& [handle, one] : all.contexts) await_launches(all, one);
    all.is_exiting = true;
  });
}

/// After the program's own destructors, which may free things.
[[gnu::destructor]] void finish_checking() {
  at_the_end([](session& all) {
    for (auto& [handle, one] : all.contexts) abandon_launches(all, one);
    all.checker.finish();
  });
}

}  // namespace

bool& in_probe::is_so() {
  thread_local bool own = false;
  return own;
}

void guarded(session& all, const std::function<void()>& work) {
  try {
    try {
      work();
    } catch (const driver_error& failed) {
      // The program's own call meets the same trouble, and is told of it.
      constexpr std::array programs_own{
          CUDA_ERROR_INVALID_CONTEXT,    CUDA_ERROR_CONTEXT_IS_DESTROYED,
          CUDA_ERROR_INVALID_HANDLE,     CUDA_ERROR_DEINITIALIZED,
          CUDA_ERROR_DEVICE_UNAVAILABLE, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT};
      if (!is_sticky(failed.status) && !std::ranges::contains(programs_own, failed.status)) throw;
      CUcontext current = nullptr;
      DRIVER(cuCtxGetCurrent)(&current);
      if (is_sticky(failed.status) && all.contexts.contains(current))
        judge_fault(all, all.contexts.at(current), failed.status);
    }
  } catch (const std::exception& why) {
    report::halt_process({why.what(), report::place_of(report::take_backtrace())});
  }
}

}  // namespace texcheck::probe

extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  using namespace texcheck;
  if (!report::is_checked() || probe::first_process != 0) return 1;
  probe::first_process = getpid();
  report::announce_process();
  probe::guarded(probe::session::get(), probe::subscribe);
  std::atexit(probe::begin_exit);
  return 1;
}
