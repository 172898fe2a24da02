#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "base/stopwatch.hpp"

namespace arcbatt {

/// A budget in evaluations, with a deadline on top. An evaluation is about a microsecond of one
/// core's work, but it is counted and never timed, so a budget gives one result on any machine.
class Budget {
 public:
  Budget(std::uint64_t evaluations, Deadline deadline, const std::function<void()>& tick)
      : limit_(evaluations), deadline_(deadline), tick_(&tick) {}

  /// A sub-budget with `fraction` of what is left. Its spending is charged to this one too.
  [[nodiscard]] Budget share(double fraction) {
    Budget part(static_cast<std::uint64_t>(fraction * static_cast<double>(left())), deadline_,
                *tick_);
    part.parent_ = this;
    return part;
  }

  /// Returns whether any budget is left.
  bool spend(std::uint64_t evaluations) {
    spent_ += evaluations;
    if (parent_ != nullptr) {
      parent_->spend(evaluations);
    } else if (spent_ >= next_look_) {
      look_up();
    }
    return !is_spent();
  }

  /// Looks at the clock, for work that is counted only when it is done.
  bool has_time() {
    if (parent_ != nullptr) return parent_->has_time();
    look_up();
    return !is_late_;
  }

  [[nodiscard]] bool is_spent() const { return left() == 0; }
  [[nodiscard]] bool is_late() const { return parent_ != nullptr ? parent_->is_late() : is_late_; }
  [[nodiscard]] std::uint64_t spent() const { return spent_; }
  [[nodiscard]] std::uint64_t left() const {
    return is_late() ? 0 : limit_ - std::min(spent_, limit_);
  }

 private:
  void look_up() {
    constexpr std::uint64_t kBetweenLooks = 256;
    next_look_ = spent_ + kBetweenLooks;
    if (*tick_) (*tick_)();
    is_late_ = has_passed(deadline_);
  }

  std::uint64_t limit_;
  Deadline deadline_;
  const std::function<void()>* tick_;
  Budget* parent_ = nullptr;
  std::uint64_t spent_ = 0;
  std::uint64_t next_look_ = 0;
  bool is_late_ = false;
};

}  // namespace arcbatt
