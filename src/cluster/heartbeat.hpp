#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "cluster/group.hpp"

namespace arcbatt::cluster {

/// Passes a request to stop among the ranks, and finds one that has fallen silent. Rank 0 listens
/// to all the others, and rank 1 to rank 0. Only a rank's working thread gives signs of life, so
/// one that is stuck counts as silent too.
class Heartbeat {
 public:
  /// `is_asked_to_stop` tells of this process alone. `patience` is in seconds, and 0 for no limit.
  Heartbeat(Group& everyone, std::function<bool()> is_asked_to_stop, double patience);

  /// Call it every millisecond or so. Returns the complaint about a silent rank, if there is one.
  std::optional<std::string> keep();
  /// Whether any rank has been asked to, as far as this one has heard.
  [[nodiscard]] bool is_stopping() const { return is_stopping_; }
  /// Every rank calls it last, so that no message is under way when MPI ends.
  void close();

 private:
  struct Sign;
  struct Neighbour {
    std::string host;
    double heard = 0;  ///< See `watched_`.
  };

  void send(int to);
  void listen();
  void stop();
  [[nodiscard]] std::optional<std::string> find_silent() const;

  Group& everyone_;
  std::function<bool()> is_asked_to_stop_;
  double patience_;
  bool is_stopping_ = false;
  bool is_closing_ = false;

  Stopwatch since_sign_;
  /// Seconds, less those in which this rank was not listening: the whole job may be suspended.
  double watched_ = 0;
  double doubted_until_ = 0;           ///< On that clock. Until then this rank names no other.
  std::vector<Neighbour> neighbours_;  ///< By rank.
  std::vector<std::uint64_t> sent_;    ///< Likewise.
  std::uint64_t received_ = 0;
};

}  // namespace arcbatt::cluster
