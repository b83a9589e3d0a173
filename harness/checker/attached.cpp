#include "checker/attached.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "runner/error.hpp"

namespace texcheck::checker {
namespace {

/// Returns the child, once it has become the program.
pid_t start(const runner::command& what, const sigset_t& mask) {
  runner::exec_form form(what);
  std::array<int, 2> failure{};
  const pid_t child = pipe2(failure.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    execvpe(form.arguments()[0], form.arguments(), form.environment());
    _exit(write(failure[1], &errno, sizeof errno) > 0 ? 126 : 127);
  }
  int why = errno;
  if (child > 0) {
    close(failure[1]);
    const bool started = read(failure[0], &why, sizeof why) == 0;
    close(failure[0]);
    if (started) return child;
  }
  throw runner::error(fmt::format("cannot start {}: {}", what.arguments[0], std::strerror(why)));
}

}  // namespace

runner::process_result run_attached(const runner::command& what) {
  sigset_t awaited{}, before{};
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGQUIT, SIGHUP}) sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  const pid_t child = start(what, before);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t sent{};
    const int signal = sigwaitinfo(&awaited, &sent);
    // What the terminal sends reaches the program by itself.
    if (signal > 0 && signal != SIGCHLD && sent.si_code != SI_KERNEL) kill(child, signal);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (WIFSIGNALED(status)) return {runner::ending::signalled, WTERMSIG(status), {}};
  return {runner::ending::exited, WEXITSTATUS(status), {}};
}

}  // namespace texcheck::checker
