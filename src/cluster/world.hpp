#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/stopwatch.hpp"

namespace arcbatt::cluster {

class Group;
class Heartbeat;

/// Shows one message to the user.
using Say = std::function<void(const std::string&)>;

/// The ranks of this job. Every rank makes the same calls on it in the same order.
class World {
 public:
  /// Of the ranks that `join` gives, which is `join_ranks` or, for this process alone, null.
  explicit World(std::unique_ptr<Group> (*join)() = nullptr);
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// Runs the program's `body` and returns the exit status, which is the same on every rank: the
  /// highest that a body returned, 2 after an `InputError`, and 1 after any other exception.
  /// One rank passes the error to `say_error`. An exception from outside `on_root` and `together`
  /// finds the other ranks at work, so the job is aborted with that status instead.
  int run(const std::function<int()>& body, const Say& say_error);

  /// From now on the ranks pass on a request to stop, and abort the job if one of them is silent
  /// for `patience` seconds. Every rank calls it, inside `run`. See `Heartbeat`.
  void start_heartbeat(std::function<bool()> is_asked_to_stop, double patience);
  /// Whether this rank has heard of such a request.
  [[nodiscard]] bool is_stopping() const;

  /// Runs `step` on rank 0 while the others sleep. If it throws, every rank throws.
  void on_root(const std::function<void()>& step);

  /// Runs `step`, which must not communicate, on every rank. If it throws on any, every rank
  /// throws the error of the lowest.
  void together(const std::function<void()>& step);

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  [[nodiscard]] bool is_root() const { return rank() == 0; }
  /// The position among the ranks of this host.
  [[nodiscard]] int local_rank() const { return local_rank_; }
  /// How long it took to join the other ranks.
  [[nodiscard]] double start_up_seconds() const { return start_up_seconds_; }
  /// How long ago that was done.
  [[nodiscard]] double seconds_since_start_up() const { return since_start_up_.seconds(); }
  /// The two together.
  [[nodiscard]] double seconds() const { return start_up_seconds_ + seconds_since_start_up(); }
  [[nodiscard]] Group& everyone() { return *everyone_; }

 private:
  Stopwatch since_start_up_;  ///< First, so that it times the joining.
  std::unique_ptr<Group> everyone_;
  std::unique_ptr<Heartbeat> heartbeat_;
  int local_rank_ = 0;
  double start_up_seconds_ = 0;
};

}  // namespace arcbatt::cluster
