#include "jobs/crash_guard.hpp"

#include <fcntl.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <utility>

namespace arcbatt::jobs {
namespace {

constexpr std::array kFaults{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM};

std::atomic<const CrashGuard*> armed_guard = nullptr;
std::array<struct sigaction, NSIG> usual_actions;
stack_t usual_stack;

void on_fault(int signal) {
  if (const CrashGuard* const guard = armed_guard) guard->note_crash();
  sigaction(signal, &usual_actions[signal], nullptr);
  raise(signal);
}

/// It counts only the time in which the process runs, so a job may be suspended. 0 stops it.
void set_cpu_timer(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(std::min(seconds, 1e7) * 1e6);
  const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

}  // namespace

CrashGuard::CrashGuard(std::string path, Bytes evidence, double patience)
    : path_(std::move(path)),
      evidence_(std::move(evidence)),
      patience_(patience),
      stack_(std::size_t{1} << 18) {
  stack_t stack{};
  stack.ss_sp = stack_.data();
  stack.ss_size = stack_.size();
  sigaltstack(&stack, &usual_stack);
  struct sigaction action {};
  action.sa_handler = on_fault;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : kFaults) sigaction(signal, &action, &usual_actions[signal]);
  resume();
}

CrashGuard::~CrashGuard() {
  pause();
  for (const int signal : kFaults) sigaction(signal, &usual_actions[signal], nullptr);
  sigaltstack(&usual_stack, nullptr);
}

void CrashGuard::pause() const {
  armed_guard = nullptr;
  if (patience_ > 0) set_cpu_timer(0);
}

void CrashGuard::resume() const {
  armed_guard = this;
  if (patience_ > 0) set_cpu_timer(patience_);
}

void CrashGuard::note_crash() const {
  if (armed_guard.exchange(nullptr) != this) return;
  const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  // If this fails there is no evidence, and the next run tries the unit again.
  [[maybe_unused]] const ssize_t written = write(file, evidence_.data(), evidence_.size());
  close(file);
}

MemoryKills count_memory_kills() {
  MemoryKills kills;
  std::ifstream counters("/proc/vmstat");
  for (std::string name; counters >> name >> kills.count;) {
    if (name != "oom_kill") continue;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> kills.boot;
    return kills;
  }
  return {};
}

}  // namespace arcbatt::jobs
