#pragma once

#include <chrono>
#include <utility>

namespace arcbatt::cluster {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return between(start_, Clock::now()); }

  /// The seconds so far; it then counts from zero again.
  double lap() {
    const auto now = Clock::now();
    return between(std::exchange(start_, now), now);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static double between(Clock::time_point from, Clock::time_point to) {
    return std::chrono::duration<double>(to - from).count();
  }

  Clock::time_point start_ = Clock::now();
};

}  // namespace arcbatt::cluster
