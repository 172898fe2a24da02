#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include "engine/engine.hpp"

namespace arcbatt::engine {

/// What an executor checks between pieces of work: the deadline, and whether a tick is due.
class Watchdog {
 public:
  explicit Watchdog(std::function<void()> tick) : tick_(std::move(tick)) {}

  void set_deadline(Deadline deadline) { deadline_ = deadline; }

  /// Returns whether there is time left.
  bool check(Clock::time_point now) {
    if (tick_ && now >= next_tick_) {
      tick_();
      next_tick_ = now + std::chrono::milliseconds(1);
    }
    return !deadline_ || now < *deadline_;
  }

 private:
  std::function<void()> tick_;
  Deadline deadline_;
  Clock::time_point next_tick_;
};

}  // namespace arcbatt::engine
