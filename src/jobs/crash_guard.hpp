#pragma once

#include <string>
#include <vector>

#include "jobs/state.hpp"

namespace arcbatt::jobs {

/// Leaves evidence if the process crashes while this lives: by a fault, by an abort, or by running
/// on without a tick. A kill from outside leaves none. A process has one at a time.
class CrashGuard {
 public:
  /// `evidence` is appended to the file at `path`. After `patience` seconds of CPU time without a
  /// pause the process is ended; 0 is for no limit.
  CrashGuard(std::string path, Bytes evidence, double patience);
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

  // Around a tick, whose faults are not the unit's.
  void pause() const;
  void resume() const;
  /// Appends the evidence, unless it is paused. A signal handler may call it.
  void note_crash() const;

 private:
  std::string path_;
  Bytes evidence_;
  double patience_;
  std::vector<char> stack_;  ///< For the handler, as the crash may be an overflow of the other.
};

/// Of this host. The boot is empty where Linux does not tell.
MemoryKills count_memory_kills();

}  // namespace arcbatt::jobs
