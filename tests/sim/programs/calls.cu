// Thousands of seeded runtime calls, valid and not, each printed with what came of it. What a GPU
// prints is the standard for the simulator. No call here can crash the process or ruin the device.
#include <cuda_runtime.h>
#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

#include "conform/dice.hpp"

namespace {

using texcheck::conform::dice;

constexpr std::size_t buffer_bytes = 1 << 16;
/// Larger than anything that a copy below can reach.
constexpr std::size_t host_bytes = 1 << 19;

__device__ int symbol[16];

__global__ void __launch_bounds__(512) idle() {}

cudaError_t last_shown = cudaSuccess;

void show(const std::string& call, cudaError_t status, const std::string& result = "") {
  last_shown = status;
  fmt::print("{} -> {}{}{}\n", call, cudaGetErrorName(status), status == cudaSuccess ? result : "",
             cudaGetLastError() == status ? "" : ", and another last error");
}

std::string text(const cudaExtent& e) {
  return fmt::format("{}x{}x{}", e.width, e.height, e.depth);
}
std::string text(const cudaChannelFormatDesc& f) {
  return fmt::format("{},{},{},{}/{}", f.x, f.y, f.z, f.w, static_cast<int>(f.f));
}

class caller {
 public:
  caller() {
    cudaMalloc(&device_, buffer_bytes);
    cudaMallocHost(&pinned_, buffer_bytes);
    cudaMallocManaged(&managed_, buffer_bytes);
  }

  void make_call(int number) {
    roll_ = dice(1, number);
    constexpr std::array copies{&caller::copy_flat,  &caller::copy_rows, &caller::copy_box,
                                &caller::copy_box,   &caller::fill,      &caller::copy_arrays,
                                &caller::copy_layers};
    constexpr std::array others{&caller::allocate_array, &caller::create_object,
                                &caller::create_view,    &caller::allocate_array,
                                &caller::create_object,  &caller::anything_else};
    fmt::print("{} ", number);
    if (number % 2 == 0) {
      refill();
      (this->*copies[number / 2 % copies.size()])();
      // A GPU may have done part of a copy that it then refuses.
      if (last_shown == cudaSuccess) show_changes();
    } else {
      (this->*others[number / 2 % others.size()])();
    }
    for (cudaArray_t array : std::exchange(arrays_, {})) cudaFreeArray(array);
    array_ = nullptr;
  }

 private:
  void anything_else() {
    (this->*roll_.pick(&caller::allocate, &caller::launch, &caller::use_streams))();
  }

  static std::vector<char> noise(std::size_t bytes, unsigned seed) {
    std::vector<char> all(bytes);
    for (char& one : all) one = static_cast<char>((seed = seed * 1664525 + 1013904223) >> 24);
    return all;
  }

  /// All of an array, to or from packed rows.
  static std::vector<char> exchange(cudaArray_t array, bool upload, unsigned seed = 0) {
    cudaChannelFormatDesc texel{};
    cudaMemcpy3DParms copy{.kind = cudaMemcpyDefault};
    cudaArrayGetInfo(&texel, &copy.extent, nullptr, array);
    auto& [width, height, depth] = copy.extent;
    height += height == 0 ? 1 : 0;
    depth += depth == 0 ? 1 : 0;
    const std::size_t row = width * (texel.x + texel.y + texel.z + texel.w) / 8;
    std::vector<char> bytes = noise(row * height * depth, seed);
    (upload ? copy.dstArray : copy.srcArray) = array;
    (upload ? copy.srcPtr : copy.dstPtr) = cudaPitchedPtr{bytes.data(), row, row, height};
    cudaMemcpy3D(&copy);
    return bytes;
  }

  [[nodiscard]] std::array<char*, 4> buffers() { return {device_, pinned_, managed_, pageable_}; }

  void refill() {
    for (std::size_t i = 0; char* one : buffers())
      cudaMemcpy(one, &start_[buffer_bytes * i++], buffer_bytes, cudaMemcpyDefault);
    cudaDeviceSynchronize();
  }

  /// How many bytes are not what they were, and a digest of their places and values.
  void show_changes() {
    cudaDeviceSynchronize();
    std::uint32_t count = 0, digest = 0;
    const auto compare = [&](const std::vector<char>& now, const char* before) {
      if (memcmp(now.data(), before, now.size()) == 0) return;
      for (std::uint32_t i = 0; i < now.size(); ++i) {
        if (now[i] == before[i]) continue;
        ++count;
        digest = (digest * 31 + i) * 257 + static_cast<unsigned char>(now[i]);
      }
    };
    std::vector<char> now(buffer_bytes);
    for (std::size_t i = 0; const char* one : buffers()) {
      cudaMemcpy(now.data(), one, buffer_bytes, cudaMemcpyDefault);
      compare(now, &start_[buffer_bytes * i++]);
    }
    for (unsigned i = 0; i < arrays_.size(); ++i) {
      now = exchange(arrays_[i], false);
      compare(now, noise(now.size(), i + 1).data());
    }
    if (count != 0) fmt::print("  changed {} bytes, {:08x}\n", count, digest);
  }

  std::size_t size(int most) { return roll_.one_in(12) ? 0 : roll_.between(1, most); }
  std::size_t mostly_zero(int most) { return roll_.one_in(3) ? roll_.between(0, most) : 0; }

  cudaChannelFormatDesc format(bool valid) {
    const int bits = valid ? roll_.pick(16, 32) : roll_.pick(8, 16, 32, 8, 16, 32, 4, 64, 0);
    const int channels = valid ? roll_.pick(1, 2, 4) : roll_.pick(1, 2, 4, 1, 2, 4, 3);
    return {
        bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0,
        static_cast<cudaChannelFormatKind>(roll_.between(0, valid || !roll_.one_in(8) ? 2 : 3))};
  }

  std::pair<char*, const char*> pointer() {
    const std::array<std::pair<char*, const char*>, 5> all{{{device_, "device"},
                                                            {pinned_, "pinned"},
                                                            {managed_, "managed"},
                                                            {pageable_, "pageable"},
                                                            {nullptr, "null"}}};
    return all[roll_.pick(0, 0, 0, 0, 1, 2, 3, 3, 3, 3, 4)];
  }

  cudaMemcpyKind direction() {
    return static_cast<cudaMemcpyKind>(roll_.pick(4, 4, 4, 4, 1, 2, 3, 5));
  }

  std::string make_array() {
    const cudaChannelFormatDesc texel = format(true);
    const cudaExtent extent = make_cudaExtent(roll_.between(4, 24), roll_.pick(0, 6, 9), 0);
    const int layers = roll_.pick(0, 0, 3);
    cudaMalloc3DArray(
        &array_, &texel, make_cudaExtent(extent.width, extent.height, layers),
        layers != 0 && (extent.height == 0 || roll_.one_in(2)) ? cudaArrayLayered : 0);
    arrays_.push_back(array_);
    exchange(array_, true, arrays_.size());
    return fmt::format("array({} {}x{}x{})", text(texel), extent.width, extent.height, layers);
  }

  void allocate() {
    const std::size_t width = roll_.one_in(10) ? std::size_t{1} << 50 : size(3000),
                      height = size(9);
    void* memory = nullptr;
    std::size_t pitch = 0;
    const bool pitched = roll_.one_in(2);
    const cudaError_t status =
        pitched ? cudaMallocPitch(&memory, &pitch, width, height) : cudaMalloc(&memory, width);
    show(fmt::format("{}({}, {})", pitched ? "cudaMallocPitch" : "cudaMalloc", width, height),
         status, memory == nullptr ? " null" : fmt::format(" pitch {}", pitch));
    if (memory != nullptr && width > 4)
      show("  cudaFree(inside)", cudaFree(static_cast<char*>(memory) + 4));
    cudaFree(memory);
    if (memory != nullptr) show("  cudaFree(again)", cudaFree(memory));
  }

  void allocate_array() {
    const cudaChannelFormatDesc texel = format(roll_.one_in(2));
    std::array<std::size_t, 3> sizes{size(20), roll_.one_in(3) ? 0 : size(20),
                                     roll_.pick<std::size_t>(0, 0, 0, 1, 6, 12)};
    if (roll_.one_in(2)) sizes[1] = sizes[0];
    if (roll_.one_in(3))
      sizes[roll_.between(0, 2)] = (1U << roll_.pick(11, 14, 15, 16, 17)) + roll_.between(0, 1);
    const cudaExtent extent = make_cudaExtent(sizes[0], sizes[1], sizes[2]);
    const unsigned flags = roll_.pick(0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 8, 16),
                   levels = roll_.between(0, 9);
    const std::string arguments = fmt::format("{}, {}, {:#x}", text(texel), text(extent), flags);
    if (roll_.one_in(3)) {
      cudaMipmappedArray_t chain = nullptr;
      show(fmt::format("cudaMallocMipmappedArray({}, {})", arguments, levels),
           cudaMallocMipmappedArray(&chain, &texel, extent, levels, flags));
      cudaArray_t level = nullptr;
      const unsigned index = roll_.between(0, 5);
      const cudaError_t status = cudaGetMipmappedArrayLevel(&level, chain, index);
      show(fmt::format("  level {}", index), status, status == cudaSuccess ? info(level) : "");
      cudaFreeMipmappedArray(chain);
      return;
    }
    const bool flat = extent.depth == 0 && roll_.one_in(2);
    const cudaError_t status =
        flat ? cudaMallocArray(&array_, &texel, extent.width, extent.height, flags)
             : cudaMalloc3DArray(&array_, &texel, extent, flags);
    show(fmt::format("cudaMalloc{}Array({})", flat ? "" : "3D", arguments), status,
         array_ != nullptr ? info(array_) : "");
    arrays_.push_back(array_);
  }

  static std::string info(cudaArray_t array) {
    cudaChannelFormatDesc texel{};
    cudaExtent extent{};
    unsigned flags = 0;
    cudaArrayGetInfo(&texel, &extent, &flags, array);
    return fmt::format(" {} {} {:#x}", text(texel), text(extent), flags);
  }

  void copy_flat() {
    const auto [to, to_name] = pointer();
    const auto [from, from_name] = pointer();
    const std::size_t bytes = roll_.one_in(5) ? buffer_bytes / 2 + roll_.between(0, 1) : size(100);
    const cudaMemcpyKind kind = direction();
    const std::string rest =
        fmt::format("{}, {}, kind {})", from_name, bytes, static_cast<int>(kind));
    const std::size_t x = mostly_zero(40), y = mostly_zero(7);
    if (roll_.one_in(3)) {
      show(fmt::format("cudaMemcpyToSymbol(+{}, {}", x, rest),
           cudaMemcpyToSymbol(symbol, from, bytes, x, kind));
    } else if (roll_.one_in(2)) {
      const std::string array = make_array();
      show(fmt::format("cudaMemcpyToArray({} at {},{}, {}", array, x, y, rest),
           cudaMemcpyToArray(array_, x, y, from, bytes, kind));
    } else {
      show(fmt::format("cudaMemcpy({}, {}", to_name, rest),
           cudaMemcpy(second_half(to), from, bytes, kind));
    }
  }

  static char* second_half(char* buffer) {
    return buffer != nullptr ? buffer + buffer_bytes / 2 : nullptr;
  }

  void copy_rows() {
    const auto [to, to_name] = pointer();
    const auto [from, from_name] = pointer();
    const std::size_t width = size(12) * roll_.pick(1, 8, 8), height = size(7);
    // With one row and a pitch of 0, the driver divides by zero.
    const std::size_t pitch = roll_.pick(width, width, 128, 128, size(64) + (height == 1 ? 1 : 0),
                                         9000),
                      x = mostly_zero(8) * roll_.pick(1, 8), y = mostly_zero(4);
    const cudaMemcpyKind kind = direction();
    const std::string rest =
        fmt::format("pitch {}, {}x{}, kind {})", pitch, width, height, static_cast<int>(kind));
    if (roll_.one_in(3)) {
      const bool async = roll_.one_in(3);
      show(fmt::format("cudaMemcpy2D{}({}, {}, {}", async ? "Async" : "", to_name, from_name, rest),
           async ? cudaMemcpy2DAsync(second_half(to), pitch, from, 128, width, height, kind)
                 : cudaMemcpy2D(second_half(to), pitch, from, 128, width, height, kind));
      return;
    }
    const std::string place = fmt::format("{} at {},{}", make_array(), x, y);
    if (roll_.one_in(2)) {
      show(fmt::format("cudaMemcpy2DToArray({}, {}, {}", place, from_name, rest),
           cudaMemcpy2DToArray(array_, x, y, from, pitch, width, height, kind));
    } else {
      show(fmt::format("cudaMemcpy2DFromArray({}, {}, {}", to_name, place, rest),
           cudaMemcpy2DFromArray(to, pitch, array_, x, y, width, height, kind));
    }
  }

  void copy_arrays() {
    const std::string from = make_array();
    const std::string to = make_array();
    const std::array at{mostly_zero(4) * roll_.pick(1, 16), mostly_zero(2),
                        mostly_zero(4) * roll_.pick(1, 16), mostly_zero(2)};
    const cudaExtent extent{size(5) * roll_.pick(1, 16), roll_.one_in(2) ? 1 : size(4), 1};
    const int dimensions = roll_.between(1, 3);
    const cudaMemcpy3DParms copy{arrays_[0], {at[0], at[1], 0},       {},
                                 array_,     {at[2], at[3], 0},       {},
                                 extent,     cudaMemcpyDeviceToDevice};
    cudaError_t status = cudaSuccess;
    if (dimensions == 1) {
      status = cudaMemcpyArrayToArray(array_, at[2], at[3], arrays_[0], at[0], at[1], extent.width);
    } else if (dimensions == 2) {
      status = cudaMemcpy2DArrayToArray(array_, at[2], at[3], arrays_[0], at[0], at[1],
                                        extent.width, extent.height);
    } else {
      status = cudaMemcpy3DAsync(&copy);
    }
    show(fmt::format("{}D copy({} at {},{} to {} at {},{}, {})", dimensions, from, at[0], at[1], to,
                     at[2], at[3], text(extent)),
         status);
  }

  /// Valid copies of several layers, which the others seldom are.
  void copy_layers() {
    const cudaChannelFormatDesc texel = format(true);
    const std::size_t height = roll_.pick(0, 1, 3), z = mostly_zero(1);
    const unsigned flags = height == 0 || roll_.one_in(2) ? cudaArrayLayered : 0;
    cudaMalloc3DArray(&array_, &texel, {6, height, 4}, flags);
    arrays_.push_back(array_);
    exchange(array_, true, 1);
    const auto [memory, name] = pointer();
    const bool upload = roll_.one_in(2);
    cudaMemcpy3DParms copy{.extent = {5, std::max<std::size_t>(height, 1), size(3)},
                           .kind = cudaMemcpyDefault};
    (upload ? copy.dstArray : copy.srcArray) = array_;
    (upload ? copy.srcPtr : copy.dstPtr) =
        cudaPitchedPtr{memory, 128, 0, roll_.pick<std::size_t>(3, 5)};
    (upload ? copy.srcPos : copy.dstPos) = {0, 0, z};
    show(fmt::format("layers({} {} at z {}, height {}, {:#x}, {})", upload ? "from" : "to", name, z,
                     height, flags, text(copy.extent)),
         cudaMemcpy3D(&copy));
  }

  void copy_box() {
    cudaMemcpy3DParms copy{};
    const std::string array = make_array();
    const auto side = [&](cudaArray_t& own, cudaPitchedPtr& linear, cudaPos& at, bool is_array,
                          bool second) {
      at = {mostly_zero(5), mostly_zero(2), mostly_zero(1)};
      const auto [memory, name] = pointer();
      if (is_array) own = array_;
      if (!is_array || roll_.one_in(20)) {
        linear = {second ? second_half(memory) : memory,
                  roll_.pick<std::size_t>(256, 256, 256, 8, second ? 4096 : 512), mostly_zero(64),
                  roll_.pick<std::size_t>(8, 8, 8, 2, 0)};
      }
      return fmt::format("{}{} at {},{},{}", is_array ? array : "",
                         linear.ptr != nullptr ? fmt::format("{}({},{},{})", name, linear.pitch,
                                                             linear.xsize, linear.ysize)
                                               : "",
                         at.x, at.y, at.z);
    };
    const int arrays = roll_.between(0, 2);
    const std::string from = side(copy.srcArray, copy.srcPtr, copy.srcPos, arrays == 1, false);
    const std::string to = side(copy.dstArray, copy.dstPtr, copy.dstPos, arrays == 2, true);
    copy.extent = {size(9), roll_.one_in(2) ? 1 : size(5), roll_.one_in(2) ? 1 : size(3)};
    copy.kind = direction();
    show(fmt::format("cudaMemcpy3D({} to {}, {}, kind {})", from, to, text(copy.extent),
                     static_cast<int>(copy.kind)),
         cudaMemcpy3D(&copy));
  }

  void fill() {
    const auto [to, name] = pointer();
    const cudaPitchedPtr linear{to, roll_.pick<std::size_t>(64, 64, 10, 9000), 0, size(6)};
    const cudaExtent extent{size(40), size(5), roll_.one_in(2) ? 1 : size(3)};
    const bool flat = extent.depth == 1 && roll_.one_in(2);
    show(fmt::format("cudaMemset{}({}, pitch {}, ysize {}, {})", flat ? "2D" : "3D", name,
                     linear.pitch, linear.ysize, text(extent)),
         flat ? cudaMemset2D(to, linear.pitch, 1, extent.width, extent.height)
              : cudaMemset3D(linear, 1, extent));
  }

  std::string describe_resource(cudaResourceDesc& resource) {
    if (roll_.one_in(2)) {
      const std::string array = make_array();
      resource.res.array.array = array_;
      return array;
    }
    const auto [memory, name] = pointer();
    const std::size_t offset = memory == device_ ? roll_.pick(0, 0, 0, 512, 256, 4) : 0;
    const cudaChannelFormatDesc texel = format(!roll_.one_in(4));
    const std::string start = fmt::format("{}+{} {}", name, offset, text(texel));
    if (roll_.one_in(2)) {
      resource.resType = cudaResourceTypeLinear;
      resource.res.linear = {
          memory + offset, texel,
          roll_.pick<std::size_t>(4096, 4096, 4096, 0, 3, 4097, 1 << 20, 1UL << 30,
                                  (1UL << 30) + 16, (1UL << 31) - 16, 1UL << 31, 1UL << 32,
                                  1UL << 33, (1UL << 34) + 16)};
      return fmt::format("linear({}, {})", start, resource.res.linear.sizeInBytes);
    }
    resource.resType = cudaResourceTypePitch2D;
    auto& pitched =
        resource.res.pitch2D = {memory + offset, texel, size(20), roll_.one_in(8) ? 65001 : size(9),
                                roll_.pick<std::size_t>(512, 512, 512, 352, 32, 400, 1 << 21, 0)};
    return fmt::format("pitch2D({}, {}x{}, {})", start, pitched.width, pitched.height,
                       pitched.pitchInBytes);
  }

  void create_object() {
    cudaResourceDesc resource{};
    const std::string over = describe_resource(resource);
    cudaTextureObject_t object = 0;
    if (roll_.one_in(6)) {
      show("cudaCreateSurfaceObject(" + over + ")", cudaCreateSurfaceObject(&object, &resource));
      cudaDestroySurfaceObject(object);
      return;
    }
    const auto mode = [&](int last) {
      return roll_.one_in(25) ? last + 1 : roll_.between(0, last);
    };
    const std::array modes{mode(3), mode(1), roll_.one_in(2) ? 0 : mode(1), roll_.between(0, 1),
                           static_cast<int>(roll_.one_in(20))};
    cudaTextureDesc sampling{};
    memcpy(&sampling.addressMode[0], modes.data(), sizeof(int));
    memcpy(&sampling.filterMode, &modes[1], sizeof(int));
    memcpy(&sampling.readMode, &modes[2], sizeof(int));
    sampling.normalizedCoords = modes[3];
    sampling.seamlessCubemap = modes[4];
    show(fmt::format("cudaCreateTextureObject({}, address {}, filter {}, read {}, normalized {}, "
                     "seamless {})",
                     over, modes[0], modes[1], modes[2], modes[3], modes[4]),
         cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
    if (object == 0) return;
    cudaResourceViewDesc view{};
    show("  its view", cudaGetTextureObjectResourceViewDesc(&view, object));
    cudaDestroyTextureObject(object);
    show("  destroyed again", cudaDestroyTextureObject(object));
  }

  void create_view() {
    const cudaChannelFormatDesc texel = cudaCreateChannelDesc<float>();
    const unsigned layers = roll_.pick(0, 0, 3), levels = roll_.pick(0, 3);
    const unsigned flags = layers != 0 && !roll_.one_in(3) ? cudaArrayLayered : 0;
    const cudaExtent extent{8, roll_.pick<std::size_t>(8, 4), layers};
    cudaResourceDesc resource{levels != 0 ? cudaResourceTypeMipmappedArray : cudaResourceTypeArray};
    if (levels != 0) {
      cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &texel, extent, levels, flags);
    } else {
      cudaMalloc3DArray(&resource.res.array.array, &texel, extent, flags);
      arrays_.push_back(resource.res.array.array);
    }
    const auto mostly = [&](std::size_t right) { return roll_.one_in(10) ? size(9) : right; };
    const auto index = [&] { return roll_.one_in(4) ? roll_.pick(1U, 2, 3) : 0; };
    const cudaResourceViewDesc view{
        static_cast<cudaResourceViewFormat>(roll_.pick(0, 3, 8, 13, 16, 20, 22, 22, 22, 1, 23)),
        mostly(extent.width),
        mostly(extent.height),
        mostly(layers),
        index(),
        index(),
        index(),
        index()};
    const cudaTextureDesc sampling{.normalizedCoords = roll_.between(0, 1)};
    cudaTextureObject_t object = 0;
    show(fmt::format(
             "view({} of {}, {:#x}, {} levels as {}, levels {}-{}, layers {}-{}, normalized {})",
             static_cast<int>(view.format), text(extent), flags, levels,
             text(cudaExtent{view.width, view.height, view.depth}), view.firstMipmapLevel,
             view.lastMipmapLevel, view.firstLayer, view.lastLayer, sampling.normalizedCoords),
         cudaCreateTextureObject(&object, &resource, &sampling, &view));
    cudaDestroyTextureObject(object);
    if (levels != 0) cudaFreeMipmappedArray(resource.res.mipmap.mipmap);
  }

  void use_streams() {
    const unsigned flags = roll_.pick(0, 1, 1, 2);
    const int priority = roll_.between(-7, 2);
    cudaStream_t stream = nullptr;
    int got = 0;
    const cudaError_t status = cudaStreamCreateWithPriority(&stream, flags, priority);
    if (status == cudaSuccess) cudaStreamGetPriority(stream, &got);
    show(fmt::format("cudaStreamCreateWithPriority({}, {})", flags, priority), status,
         fmt::format(" {}", got));
    std::array<cudaEvent_t, 2> events{};
    for (cudaEvent_t& one : events) {
      const unsigned kind = roll_.pick(0, 0, 0, 1, 2, 4, 6, 16);
      show(fmt::format("  event {}", kind), cudaEventCreateWithFlags(&one, kind));
      if (!roll_.one_in(4)) show("  recorded", cudaEventRecord(one, stream));
    }
    show("  waited for", cudaStreamWaitEvent(stream, events[0]));
    show("  synchronized", cudaEventSynchronize(events[1]));
    cudaStreamSynchronize(stream);
    float time = 0;
    show("  timed", cudaEventElapsedTime(&time, events[0], events[1]));
    show("  destroyed", cudaEventDestroy(events[0]));
    if (events[1] != nullptr) cudaEventDestroy(events[1]);
    show("  stream destroyed", cudaStreamDestroy(stream));
  }

  void launch() {
    const dim3 grid{static_cast<unsigned>(size(3)), roll_.one_in(10) ? 65536U : 1U};
    const dim3 block{roll_.pick(32U, 32, 32, 512, 513, 1025, 0), 1, roll_.pick(1U, 1, 1, 2, 65)};
    const std::size_t shared = roll_.pick(0, 0, 0, 48 << 10, (48 << 10) + 1);
    show(fmt::format("cudaLaunchKernel({}x{}, {}x1x{}, {})", grid.x, grid.y, block.x, block.z,
                     shared),
         cudaLaunchKernel(reinterpret_cast<const void*>(idle), grid, block, nullptr, shared));
    cudaDeviceSynchronize();
  }

  dice roll_{0, 0};
  /// Whether a texture may lie over it depends on its alignment, so that is not left to the heap.
  alignas(4096) static inline std::array<char, 16 + host_bytes> host_{};
  char* pageable_ = &host_[16];
  char *device_ = nullptr, *pinned_ = nullptr, *managed_ = nullptr;
  std::vector<char> start_ = noise(4 * buffer_bytes, 0);
  std::vector<cudaArray_t> arrays_;
  cudaArray_t array_ = nullptr;  ///< the latest of them
};

void show_limits() {
  constexpr std::array<std::pair<int, int>, 6> ranges{
      {{1, 12}, {14, 16}, {21, 30}, {37, 43}, {45, 49}, {51, 77}}};
  for (const auto& [first, last] : ranges) {
    for (int attribute = first; attribute <= last; ++attribute) {
      int value = 0;
      const cudaError_t status =
          cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0);
      show(fmt::format("cudaDeviceGetAttribute({})", attribute), status, fmt::format(" {}", value));
    }
  }
  for (const cudaChannelFormatDesc& texel :
       {cudaCreateChannelDesc<char>(), cudaCreateChannelDesc<short>(),
        cudaCreateChannelDesc<float>(), cudaCreateChannelDesc<float2>(),
        cudaCreateChannelDesc<float4>()}) {
    std::size_t width = 0;
    const cudaError_t status = cudaDeviceGetTexture1DLinearMaxWidth(&width, &texel, 0);
    show("cudaDeviceGetTexture1DLinearMaxWidth(" + text(texel) + ")", status,
         fmt::format(" {}", width));
  }
}

}  // namespace

int main() {
  cudaDeviceProp device{};
  cudaGetDeviceProperties(&device, 0);
  fmt::print("# recorded on {}, with CUDA {}\n", device.name, CUDART_VERSION);
  show_limits();
  caller calls;
  for (int number = 0; number < 7200; ++number) calls.make_call(number);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
