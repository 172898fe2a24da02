#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

namespace arcbatt {

using Clock = std::chrono::steady_clock;
using Deadline = std::optional<Clock::time_point>;

inline bool has_passed(Deadline deadline) { return deadline && Clock::now() >= *deadline; }

/// Wall-clock time, in laps.
class Stopwatch {
 public:
  /// Since the start or the last lap.
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// Ends a lap, and returns its nanoseconds.
  std::uint64_t lap() {
    const Clock::time_point before = std::exchange(start_, Clock::now());
    return std::chrono::nanoseconds(start_ - before).count();
  }
  double lap_seconds() { return static_cast<double>(lap()) / 1e9; }

  /// When the last lap ended.
  [[nodiscard]] Clock::time_point now() const { return start_; }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace arcbatt
