#include "conform/gpu.hpp"

#include <algorithm>
#include <array>

#include "conform/hardware.cuh"
#include "conform/model.hpp"

namespace texcheck::conform {
namespace {

constexpr unsigned block_size = 128;
/// Launches stay short, so that a display's watchdog lets them finish.
constexpr std::uint64_t accesses_per_launch = 1 << 24;

struct tally {
  unsigned long long mismatches = 0, first_mismatch = ~0ULL;
};

struct findings {
  tally total;
  texel hardware[window_limit], model[window_limit];
};

struct answers {
  texel hardware, model;
};

__device__ std::uint64_t thread_index() {
  return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

unsigned blocks_for(std::uint64_t threads) {
  return static_cast<unsigned>((threads + block_size - 1) / block_size);
}

__global__ void fill_texels(const __grid_constant__ trial what, unsigned char* texels,
                            std::size_t count) {
  if (thread_index() < count) store_texel(what, texels, thread_index());
}

__device__ texel read_surface(cudaSurfaceObject_t handle, const trial& what, surface_place place) {
  texel result;
  with_access_type(what.access_bytes, [&]<class T>(T) {
    const T value = read_hardware<T>(handle, what.shape, place);
    memcpy(result.bits, &value, sizeof value);
  });
  return result;
}

__device__ void write_surface(cudaSurfaceObject_t handle, const trial& what, int index) {
  with_access_type(what.access_bytes, [&]<class T>(T) {
    write_hardware(written_value(what, index).as<T>(), handle, what.shape, place_at(what, index));
  });
}

/// One thread, so that the later of two writes to one place wins.
__global__ void write_both(const __grid_constant__ trial what, cudaSurfaceObject_t handle,
                           const __grid_constant__ surface model) {
  for (int i = 0; i < what.writes; ++i) {
    write_model(model, what, i);
    write_surface(handle, what, i);
    __threadfence();
  }
}

__global__ void access_once(const __grid_constant__ trial what, cudaSurfaceObject_t handle,
                            findings* out) {
  if (what.writes > 0) {
    write_surface(handle, what, 0);
    // A thread that exits straight after a faulting store can take the fault with it.
    __threadfence();
  } else {
    out->hardware[0] = read_surface(handle, what, place_at(what, 0));
  }
}

__device__ answers ask(const sampler& model, cudaTextureObject_t handle, const trial& what,
                       std::uint64_t index) {
  const request one = request_at(what, index);
  return {fetch_hardware(handle, one), model.fetch(one)};
}

__device__ answers ask(const surface& model, cudaSurfaceObject_t handle, const trial& what,
                       std::uint64_t index) {
  const surface_place place = place_at(what, index);
  return {read_surface(handle, what, place), read_model(model, what, place)};
}

template <class Model>
__global__ void ask_both(const __grid_constant__ trial what, unsigned long long handle,
                         const __grid_constant__ Model model, std::uint64_t start, window wanted,
                         findings* out) {
  const std::uint64_t index = start + thread_index();
  if (index >= what.accesses) return;
  const answers got = ask(model, handle, what, index);
  if (got.hardware != got.model) {
    atomicAdd(&out->total.mismatches, 1);
    atomicMin(&out->total.first_mismatch, static_cast<unsigned long long>(index));
  }
  if (const std::uint64_t slot = index - wanted.first; slot < wanted.count) {
    out->hardware[slot] = got.hardware;
    out->model[slot] = got.model;
  }
}

template <class Model>
void launch(const trial& what, const resource& object, const Model& model, window wanted,
            findings* out) {
  for (std::uint64_t start = 0; start < what.accesses; start += accesses_per_launch) {
    const unsigned blocks = blocks_for(std::min(what.accesses - start, accesses_per_launch));
    ask_both<<<blocks, block_size>>>(what, object.handle(), model, start, wanted, out);
  }
}

template <class T>
std::vector<T> download(const T* from, std::size_t count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost),
        "running the kernels");
  return values;
}

}  // namespace

gpu::gpu(int device) {
  check(cudaSetDevice(device), "selecting the device");
  findings_ = allocate(sizeof(findings));
}

unsigned char* gpu::fill(const trial& what) {
  if (what.bytes() > capacity_) {
    texels_.reset();
    capacity_ = 0;
    texels_ = allocate(what.bytes());
    capacity_ = what.bytes();
  }
  const std::size_t count = what.bytes() / (what.format.x / 8);
  fill_texels<<<blocks_for(count), block_size>>>(what, texels_.get(), count);
  return texels_.get();
}

comparison gpu::compare(const trial& what, window wanted) try {
  auto* out = reinterpret_cast<findings*>(findings_.get());
  const tally none;
  check(cudaMemcpy(&out->total, &none, sizeof none, cudaMemcpyHostToDevice), "clearing the counts");
  unsigned char* texels = fill(what);
  const resource object(what, texels);
  if (what.is_surface()) {
    const surface model = surface_for(what, texels);
    write_both<<<1, 1>>>(what, object.handle(), model);
    launch(what, object, model, wanted, out);
  } else {
    launch(what, object, sampler_for(what, texels), wanted, out);
  }
  check(cudaGetLastError(), "launching the kernels");
  const tally total = download(&out->total, 1)[0];
  return {false, total.mismatches, total.first_mismatch, download(out->hardware, wanted.count),
          download(out->model, wanted.count)};
} catch (const no_room&) {
  return {.out_of_memory = true};
}

cudaError_t gpu::provoke(const trial& what) {
  const resource object(what, fill(what));
  check(cudaDeviceSynchronize(), "preparing the surface");
  access_once<<<1, 1>>>(what, object.handle(), reinterpret_cast<findings*>(findings_.get()));
  check(cudaGetLastError(), "launching the kernel");
  return cudaDeviceSynchronize();
}

}  // namespace texcheck::conform
