#include "probe/kernels.hpp"

#include "probe/results.hpp"

namespace texcheck::probe {
namespace {

void connect(session& all, context& in, const image& code, CUmodule loaded) {
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  if (DRIVER(cuModuleGetGlobal)(&address, &bytes, loaded, "texcheck_state") == CUDA_SUCCESS)
    in.recording->connect(address);
  for (const std::string& name : code.facts.variables) {
    if (DRIVER(cuModuleGetGlobal)(&address, &bytes, loaded, name.c_str()) == CUDA_SUCCESS)
      all.add_anonymous_memory(address, bytes);
  }
}

void connect(session& all, context& in, const session::loaded_image& loaded) {
  auto* own = static_cast<CUmodule>(loaded.handle);
  // If it does not load here, then neither do its kernels run here.
  if (loaded.owner == nullptr &&
      DRIVER(cuLibraryGetModule)(&own, static_cast<CUlibrary>(loaded.handle)) != CUDA_SUCCESS)
    return;
  all.image_of[own] = loaded.code;
  connect(all, in, *loaded.code, own);
  if (!loaded.code->rehearsals) return;
  const stage& added = in.stages.try_emplace(loaded.code.get(), *loaded.code, own).first->second;
  if (added.copy() != nullptr) connect(all, in, *loaded.code, added.copy());
}

template <class Map>
const Map::mapped_type* entry_of(const Map& all, const std::string& name) {
  const auto found = all.find(name);
  return found != all.end() ? &found->second : nullptr;
}

}  // namespace

void connect_images(session& all, context& in) {
  if (in.images_connected == all.next_image) return;
  const beside_any_capture safe;
  if (!in.recording) keep_receiving(in.recording = std::make_shared<recorder>(in.device));
  for (auto next = all.images.lower_bound(in.images_connected); next != all.images.end(); ++next) {
    if (next->second.owner == nullptr || next->second.owner == in.handle)
      connect(all, in, next->second);
  }
  in.images_connected = all.next_image;
}

void disconnect_image(session& all, const image& code) {
  for (auto& [handle, one] : all.contexts) {
    const auto ended = one.stages.extract(&code);
    if (!ended) continue;
    const made_current here(one);
    DRIVER(cuModuleUnload)(ended.mapped().copy());
  }
  std::erase_if(all.image_of, [&](const auto& one) { return one.second.get() == &code; });
  std::erase_if(all.images, [&](const auto& one) { return one.second.code.get() == &code; });
  all.kernels.clear();
}

std::shared_ptr<const image> image_behind(session& all, CUfunction function) {
  auto found = all.image_of.find(function);
  if (CUmodule code = nullptr;
      found == all.image_of.end() && DRIVER(cuFuncGetModule)(&code, function) == CUDA_SUCCESS)
    found = all.image_of.find(code);
  return found != all.image_of.end() ? found->second : nullptr;
}

std::shared_ptr<const kernel> kernel_of(session& all, CUfunction function, const char* symbol) {
  std::shared_ptr<const kernel>& known = all.kernels[function];
  if (known) return known;
  if (function == nullptr) return known = std::make_shared<kernel>(kernel{"a graph", nullptr});
  const std::string name = symbol != nullptr ? symbol : "a kernel";
  kernel made{ptx::source_name(name), image_behind(all, function), name};
  if (made.in) {
    made.why_not = made.in->why_not;
    made.is_idle = made.in->facts.idle_kernels.contains(name);
    if (const std::size_t* count = entry_of(made.in->facts.sites_by_kernel, name))
      made.sites = *count;
    if (const auto& plans = made.in->rehearsals; plans && !made.is_idle) {
      made.plan = entry_of(*plans, name);
      const std::string obstacle =
          made.plan != nullptr ? made.plan->obstacle : "it is not in the PTX";
      if (!obstacle.empty()) made.why_not = unrehearsed_since(obstacle);
    }
  }
  return known = std::make_shared<kernel>(std::move(made));
}

int attribute_of(session& all, CUfunction function, CUfunction_attribute which) {
  int value = 0;
  if (DRIVER(cuFuncGetAttribute)(&value, which, function) != CUDA_SUCCESS)
    DRIVER(cuKernelGetAttribute)(&value, which, reinterpret_cast<CUkernel>(function),
                                 all.current().device);
  return value;
}

void note_in_a_graph(session& all, const kernel& which) {
  const std::string cause = which.why_not.empty() && which.plan != nullptr
                                ? unrehearsed_since("it is in a graph")
                                : which.why_not;
  if (!cause.empty()) note_unchecked(all, {which.name, cause, which.in->is_vendors});
}

}  // namespace texcheck::probe
