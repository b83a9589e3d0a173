#include "runner/process.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <exception>
#include <list>

#include "runner/error.hpp"

namespace texcheck::runner {
namespace {

/// How long to wait for a killed process, or for a pipe that an escaped grandchild holds open.
constexpr std::uint64_t grace_ms = 2000;
constexpr std::array stop_signals{SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGPIPE};

template <class Handle>
uv_handle_t* as_handle(Handle& handle) {
  return reinterpret_cast<uv_handle_t*>(&handle);
}

/// One process, from its start until libuv has let go of it, when `closed` is called.
class child {
 public:
  child(uv_loop_t& loop, const command& what, const process_limits& limits,
        std::function<void(const process_result&)> closed)
      : output_limit_(limits.output_bytes), closed_(std::move(closed)) {
    uv_pipe_init(&loop, &pipe_, 0);
    uv_timer_init(&loop, &timer_);
    process_.data = pipe_.data = timer_.data = this;
    if (const int status = spawn(loop, what); status < 0) {
      result_.how = ending::not_started;
      result_.output = fmt::format("cannot start {}: {}", what.arguments[0], uv_strerror(status));
      close();
      return;
    }
    uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe_), on_allocate, on_read);
    uv_update_time(&loop);
    uv_timer_start(
        &timer_, [](uv_timer_t* timer) { of(timer).stop(ending::timed_out); },
        static_cast<std::uint64_t>(std::ceil(limits.timeout.count() * 1000)), 0);
  }
  child(const child&) = delete;
  child& operator=(const child&) = delete;
  ~child() = default;

  /// Kills the process and all that it started.
  void stop(ending why) {
    if (closing_) return;
    if (result_.how == ending::exited) result_.how = why;
    kill(-process_.pid, SIGKILL);
    uv_timer_start(&timer_, [](uv_timer_t* timer) { of(timer).close(); }, grace_ms, 0);
  }

 private:
  template <class Handle>
  static child& of(Handle* handle) {
    return *static_cast<child*>(handle->data);
  }

  int spawn(uv_loop_t& loop, const command& what) {
    std::array<uv_file, 2> ends{};
    if (const int status = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0); status < 0) return status;
    uv_pipe_open(&pipe_, ends[0]);
    std::array<uv_stdio_container_t, 3> stdio{};
    stdio[1].flags = UV_INHERIT_FD;
    stdio[1].data.fd = ends[1];
    stdio[2] = stdio[1];

    exec_form form(what);
    uv_process_options_t options{};
    options.exit_cb = on_exit;
    options.file = form.arguments()[0];
    options.args = form.arguments();
    options.env = form.environment();
    options.flags = UV_PROCESS_DETACHED;  // a session and a process group of its own
    options.stdio_count = stdio.size();
    options.stdio = stdio.data();
    const int status = uv_spawn(&loop, &process_, &options);
    ::close(ends[1]);
    return status;
  }

  static void on_allocate(uv_handle_t* pipe, std::size_t /*suggested*/, uv_buf_t* buffer) {
    auto& space = of(pipe).buffer_;
    *buffer = uv_buf_init(space.data(), static_cast<unsigned>(space.size()));
  }

  static void on_read(uv_stream_t* pipe, ssize_t count, const uv_buf_t* buffer) {
    child& self = of(pipe);
    if (count > 0) self.result_.output.append(buffer->base, count);
    const bool flooded = self.result_.output.size() > self.output_limit_;
    if (count >= 0 && !flooded) return;
    if (flooded) self.stop(ending::flooded);
    uv_read_stop(pipe);
    self.drained_ = true;
    if (self.reaped_) self.close();
  }

  static void on_exit(uv_process_t* process, std::int64_t status, int signal) {
    child& self = of(process);
    process_result& result = self.result_;
    // The timer can be served first although the process had ended, if texcheck itself was held up.
    const bool cut_short =
        result.how == ending::flooded || (result.how == ending::timed_out && signal == SIGKILL);
    if (!cut_short) result.how = signal != 0 ? ending::signalled : ending::exited;
    result.code = signal != 0 ? signal : static_cast<int>(status);
    self.reaped_ = true;
    self.stop(result.how);
    if (self.drained_) self.close();
  }

  void close() {
    if (closing_) return;
    closing_ = true;
    result_.time = std::chrono::steady_clock::now() - start_;
    for (uv_handle_t* handle : {as_handle(process_), as_handle(pipe_), as_handle(timer_)}) {
      if (handle->loop == nullptr) continue;  // there was no pipe, so nothing was spawned
      ++open_handles_;
      uv_close(handle, [](uv_handle_t* closed) {
        child& self = of(closed);
        if (--self.open_handles_ == 0) self.closed_(self.result_);
      });
    }
  }

  std::size_t output_limit_;
  std::function<void(const process_result&)> closed_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  process_result result_;
  uv_process_t process_{};
  uv_pipe_t pipe_{};
  uv_timer_t timer_{};
  std::array<char, 16384> buffer_{};
  bool reaped_ = false, drained_ = false, closing_ = false;
  int open_handles_ = 0;
};

/// Keeps `jobs` children going until all have run, a signal arrives or the listener throws.
class pool {
 public:
  pool(std::span<const command> commands, const process_limits& limits,
       const process_listener& done)
      : commands_(commands), limits_(limits), done_(&done) {}

  void run() {
    if (const int status = uv_loop_init(&loop_); status < 0) throw error(uv_strerror(status));
    watch_signals();
    for (int job = 0; job < limits_.jobs && next_ < commands_.size(); ++job) start_next();
    uv_run(&loop_, UV_RUN_DEFAULT);
    for (uv_signal_t& watcher : watchers_) uv_close(as_handle(watcher), nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void watch_signals() {
    for (const int number : stop_signals) {
      struct sigaction current{};
      sigaction(number, nullptr, &current);
      if (number == SIGHUP && current.sa_handler == SIG_IGN) continue;  // under nohup
      uv_signal_t& watcher = watchers_.emplace_back();
      uv_signal_init(&loop_, &watcher);
      watcher.data = this;
      uv_signal_start(
          &watcher,
          [](uv_signal_t* self, int signal) {
            static_cast<pool*>(self->data)->abandon(std::make_exception_ptr(interrupted(signal)));
          },
          number);
      uv_unref(as_handle(watcher));
    }
  }

  void start_next() {
    const std::size_t index = next_++;
    children_.emplace_back(loop_, commands_[index], limits_,
                           [this, index](const process_result& result) { ended(index, result); });
  }

  void ended(std::size_t index, const process_result& result) {
    if (failure_) return;
    try {
      if (next_ < commands_.size()) start_next();
      (*done_)(index, result);
    } catch (...) {
      abandon(std::current_exception());
    }
  }

  void abandon(std::exception_ptr why) {
    if (!failure_) failure_ = std::move(why);
    for (child& one : children_) one.stop(ending::signalled);
  }

  std::span<const command> commands_;
  process_limits limits_;
  const process_listener* done_;
  uv_loop_t loop_{};
  std::list<uv_signal_t> watchers_;
  std::list<child> children_;
  std::size_t next_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::string signal_name(int number) {
  const char* name = sigabbrev_np(number);
  return name != nullptr ? fmt::format("SIG{}", name) : std::to_string(number);
}

void run_processes(std::span<const command> commands, const process_limits& limits,
                   const process_listener& done) {
  pool(commands, limits, done).run();
}

process_result run_process(const command& one, const process_limits& limits) {
  process_result result;
  run_processes({&one, 1}, limits,
                [&](std::size_t, const process_result& ended) { result = ended; });
  return result;
}

}  // namespace texcheck::runner
