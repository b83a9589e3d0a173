#include <bit>

#include "probe/calls/hook.hpp"
#include "probe/kernels.hpp"
#include "probe/results.hpp"
#include "rules/calls/launch.hpp"

namespace texcheck::probe {
namespace {

/// Shards keep a large launch's atomics apart. Each has to be sent to the host, and takes a slot.
u32 shards_for(dim3 grid, std::size_t tallies) {
  constexpr u64 blocks_for_each = 32, most_tallies = 1024;
  const u64 blocks = u64{grid.x} * grid.y * grid.z;
  return static_cast<u32>(std::bit_floor(
      std::clamp<u64>(std::min(blocks / blocks_for_each, most_tallies / std::max<u64>(tallies, 1)),
                      1, most_shards)));
}

/// For a graph, whose grids and kernels are not known.
constexpr unsigned usual_blocks = 512;
constexpr std::size_t usual_sites = 16;

struct configuration {
  const CUfunction& function;  ///< or a CUkernel; null for a graph
  dim3 grid, block;
  unsigned shared_bytes;
  CUstream stream;
  void **arguments = nullptr, **extra = nullptr;
  bool is_cooperative = false;
};

bool asks_to_cooperate(const CUlaunchAttribute& one) {
  return one.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && one.value.cooperative != 0;
}

configuration configuration_of(const auto& p) {
  const auto of = [](const auto& call, const auto& with, void** extra, bool is_cooperative) {
    return configuration{call.f,
                         {with.gridDimX, with.gridDimY, with.gridDimZ},
                         {with.blockDimX, with.blockDimY, with.blockDimZ},
                         with.sharedMemBytes,
                         with.hStream,
                         call.kernelParams,
                         extra,
                         is_cooperative};
  };
  if constexpr (requires { p.hGraph; }) {
    static constexpr auto none = CUfunction();
    return {none, usual_blocks, {}, 0, p.hStream};
  } else if constexpr (requires { p.config; }) {
    const CUlaunchConfig with = p.config != nullptr ? *p.config : CUlaunchConfig{};
    const std::span attributes(with.attrs, with.attrs != nullptr ? with.numAttrs : 0);
    return of(p, with, p.extra, std::ranges::any_of(attributes, asks_to_cooperate));
  } else if constexpr (requires { p.extra; }) {
    return of(p, p, p.extra, false);
  } else {
    return of(p, p, nullptr, true);
  }
}

/// Between a launch's start and its end, no other thread may launch.
struct launching {
  std::unique_lock<std::recursive_mutex> lock{};
  std::optional<stream> on{};
  std::shared_ptr<const kernel> of{};
  std::string why_not{};  ///< if it is not checked
  bool is_recorded = false, is_rehearsed = false;
};

launching& this_launch() {
  thread_local launching own;
  return own;
}

rules::launch_request request_of(const call& c, const configuration& with) {
  const auto most = [&](CUfunction_attribute which) -> std::size_t {
    return attribute_of(c.all, with.function, which);
  };
  return {with.grid, with.block, with.shared_bytes, most(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          most(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)};
}

/// Of a kernel whose module is not replaced. Returns what kept its copy from running, if anything.
std::string launch_copy(const call& c, const configuration& with, launching& now,
                        const stream& on) {
  const rules::launch_request request = request_of(c, with);
  const auto found = on.in->stages.find(now.of->in.get());
  CUfunction copy = found != on.in->stages.end()
                        ? found->second.kernel_named(now.of->symbol, with.shared_bytes)
                        : nullptr;
  if (copy == nullptr) return "the driver does not load its copy";
  if (u64{with.block.x} * with.block.y * with.block.z > request.most_threads ||
      with.shared_bytes > request.most_dynamic_shared) {
    return "its launch is beyond its limits";
  }
  if (now.of->plan->stands_in) {
    // Fewer of the copy's blocks may fit on the GPU at once.
    if (with.is_cooperative) return "its launch is cooperative";
    substitute(with.function, copy);
    return {};
  }
  found->second.follow_variables(*now.of->plan, on.handle);
  const CUresult status = DRIVER(cuLaunchKernel)(
      copy, with.grid.x, with.grid.y, with.grid.z, with.block.x, with.block.y, with.block.z,
      with.shared_bytes, on.handle, with.arguments, with.extra);
  now.is_rehearsed = status == CUDA_SUCCESS;
  return now.is_rehearsed ? "" : "its copy's launch gives " + name_of(status);
}

void begin_launch(const call& c, const configuration& with) {
  launching& now = this_launch() = {std::unique_lock(c.all.mutex), c.stream_of(with.stream)};
  if (!now.on) {
    now.of = kernel_of(c.all, with.function, c.data.symbolName);
    return;
  }
  const stream& on = *now.on;
  context& in = *on.in;
  if (in.has_faulted) return;
  const made_current here(in);
  connect_images(c.all, in);
  now.of = kernel_of(c.all, with.function, c.data.symbolName);
  const bool is_unseen = !in.recording && !now.of->in && with.function != nullptr;
  now.why_not = is_unseen ? "texcheck did not see it loaded" : now.of->why_not;
  if (!in.recording || now.of->is_idle || !now.why_not.empty()) return;
  const std::size_t sites = now.of->sites.value_or(usual_sites);
  in.recording->begin(
      on.handle, on.info.id, in.reachable, shards_for(with.grid, sites),
      shards_for(with.grid, sites * std::max<std::size_t>(in.storage_by_handle.size() / 4, 1)));
  now.is_recorded = true;
  if (now.of->plan == nullptr) return;
  if (const std::string obstacle = launch_copy(c, with, now, on); !obstacle.empty())
    now.why_not = unrehearsed_since(obstacle);
}

void note_run(const call& c, const configuration& with, const launching& done, const stream& on) {
  context& in = *on.in;
  const rules::ticket when = c.all.checker.order.issue(on.info);
  if (done.is_recorded) {
    in.running.push_back({when, done.of});
    c.all.tell<rules::launched>(in.number, with.block, when);
  }
  if (with.function == nullptr) c.all.worked_unseen();
  if (done.why_not.empty()) return;
  const bool is_vendors = done.of->in && done.of->in->is_vendors;
  note_unchecked(c.all, {done.of->name, done.why_not, is_vendors});
  in.ran_unchecked_kernel = true;
  c.all.checker.add(
      rules::worked_unseen{is_vendors ? rules::unseen::linear_memory : rules::unseen::anything});
}

void end_launch(const call& c, const configuration& with) {
  const launching done = std::exchange(this_launch(), {});
  const bool has_run = c.succeeded() || done.is_rehearsed;
  if (done.on && done.is_recorded) {
    // Even after a refusal, since the next launch must wait for the tables that went with this.
    const made_current here(*done.on->in);
    done.on->in->recording->end(done.on->handle, has_run);
  }
  if (has_run && done.of)
    done.on ? note_run(c, with, done, *done.on) : note_in_a_graph(c.all, *done.of);
  if (with.function != nullptr &&
      (c.status() == CUDA_ERROR_INVALID_VALUE || c.status() == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES))
    c.explain(request_of(c, with), rules::rule::launch_configuration);
}

}  // namespace

void add_launch_hooks(hook_table& table) {
#define LAUNCHES \
  CU(cuLaunchKernel), CU(cuLaunchKernelEx), CU(cuLaunchCooperativeKernel), CU(cuGraphLaunch)
  table.before([](const call& c, const auto& p) { begin_launch(c, configuration_of(p)); },
               LAUNCHES);
  table.after([](const call& c, const auto& p) { end_launch(c, configuration_of(p)); }, LAUNCHES);
  for (const char* name :
       {"cuLaunch", "cuLaunchGrid", "cuLaunchGridAsync", "cuLaunchCooperativeKernelMultiDevice"}) {
    table.hooks[name].before = [](const call& c) {
      throw std::runtime_error(std::string(c.data.functionName) +
                               " cannot be checked: use cuLaunchKernel");
    };
  }
}

}  // namespace texcheck::probe
