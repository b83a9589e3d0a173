// All the state behind the CUDA runtime's functions.
#pragma once

#include <deque>

#include <map>
#include <set>
#include <thread>

#include "rules/checker.hpp"
#include "sim/kernel/error.hpp"
#include "sim/kernel/grid.hpp"
#include "sim/runtime/binary.hpp"
#include "sim/runtime/objects.hpp"
#include "sim/runtime/queue.hpp"

namespace texcheck::sim {

/// Things whose handle is their address.
template <class T>
class handles {
 public:
  template <class Handle>
  Handle add(const std::shared_ptr<T>& one) {
    live_[rules::address_of(one.get())] = one;
    return reinterpret_cast<Handle>(one.get());
  }
  [[nodiscard]] const std::shared_ptr<T>& at(u64 handle) const {
    const auto found = live_.find(handle);
    require(found != live_.end(), cudaErrorInvalidResourceHandle);
    return found->second;
  }
  [[nodiscard]] const std::shared_ptr<T>& at(const void* handle) const {
    return at(rules::address_of(handle));
  }
  [[nodiscard]] bool contains(u64 handle) const { return live_.contains(handle); }
  void erase(const void* handle) { live_.erase(rules::address_of(handle)); }
  void erase_all_of(int device) {
    std::erase_if(live_, [&](const auto& entry) { return entry.second->device == device; });
  }

 private:
  std::map<u64, std::shared_ptr<T>> live_;
};

struct event {
  int device;
  unsigned flags;
  mark recorded{};
  std::shared_ptr<u64> nanoseconds{};  ///< of the latest recording, once that is reached
};

/// What a reset of the device ends.
struct context {
  std::shared_ptr<stream> legacy_stream;
  std::map<std::thread::id, std::shared_ptr<stream>> thread_streams{};
  object_table objects{};
  std::set<int> peers{};
  std::size_t bytes_in_use = 0;
  std::map<cudaLimit, std::size_t> limits{};
  std::map<const void*, std::size_t> most_dynamic_shared{};  ///< by kernel, where it was raised
  unsigned flags = 0;
};

class device final : public device_view {
 public:
  device(int number, const address_space& memory);

  [[nodiscard]] allocation_view allocation_at(u64 address) const override;
  [[nodiscard]] region region_at(u64 address) const override;
  [[nodiscard]] const object& object_at(u64 handle) const override;

  /// Throws `failure` if the GPU would have no room.
  void require_room(std::size_t bytes) const;
  void start_afresh();

  const int index;
  const cudaDeviceProp properties;
  context state;
  cudaError_t sticky = cudaSuccess;
  u64 nanoseconds = 0;  ///< a made-up time, the same in every run

 private:
  const address_space* memory_;
};

/// A kernel or a variable, as the host knows it.
struct registration {
  std::shared_ptr<binary> in;
  std::string name;
};

class machine final : public rules::inventory {
 public:
  machine();

  [[nodiscard]] rules::buffer buffer_at(rules::address at) const override;
  [[nodiscard]] const rules::array_request* array_named(rules::address handle) const override;

  [[nodiscard]] device& device_numbered(int number);
  /// The calling thread's device. Throws `failure` if a fault has ruined it.
  [[nodiscard]] device& current();
  [[nodiscard]] std::shared_ptr<stream> stream_for(cudaStream_t handle);

  /// `action` is left out if the stream's device has faulted by then. Returns its end.
  mark enqueue(const std::shared_ptr<stream>& to, std::function<void()> action,
               const mark& after = {});
  /// These throw `failure` if the device has faulted, before or meanwhile.
  void wait_for(const mark& goal);
  void wait_for(const std::shared_ptr<stream>& one);
  void wait_for(device& whole);

  void reset(device& one);

  /// Tells the checker, if there is one, of an event and of the call that caused it.
  template <class Event, class... Fields>
  void tell(const Fields&... fields) {
    if (checker) checker->add(Event{fields..., report::take_backtrace()});
  }

  address_space memory;
  std::deque<device> devices;
  work_queue queue;
  grid_runner runner;
  handles<array> arrays;
  handles<stream> streams;
  handles<event> events;
  std::map<const void*, std::shared_ptr<binary>> binaries;
  std::map<const void*, registration> kernels, variables;
  std::unique_ptr<rules::checker> checker;
  bool is_exiting = false;
};

/// What each host thread has of its own.
struct host_thread {
  int device = 0;
  cudaError_t last_error = cudaSuccess;
  bool in_call = false;
};

host_thread& this_thread();

}  // namespace texcheck::sim
