#include "bench/programs/simulation.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <queue>

namespace arcbatt::scale {
namespace {

std::vector<cluster::Unit> estimates_of(const RecordedRound& round) {
  std::vector<cluster::Unit> units;
  units.reserve(round.units.size());
  for (const RecordedUnit& unit : round.units) units.push_back(unit.estimate);
  return units;
}

class RoundSimulation {
 public:
  RoundSimulation(const RecordedRound& round, int ranks, const Costs& costs, Outcome& outcome)
      : round_(round),
        costs_(costs),
        outcome_(outcome),
        scheduler_(estimates_of(round), ranks),
        peer_free_(ranks) {}

  /// Returns the round's length.
  double run() {
    take_own_chunk();
    for (int held = round_.dealing.reserve ? 2 : 1; held > 0; --held) {
      for (int peer = 1; peer < std::ssize(peer_free_); ++peer) deal(peer);
    }
    while (own_left_ > 0 || !travelling_.empty() || !waiting_.empty()) {
      admit_arrivals();
      if (waiting_.empty()) {
        work_or_wait();
      } else {
        serve();
      }
    }
    return now_;
  }

 private:
  struct Result {
    double arrival = 0;
    int peer = 0;
    std::uint64_t bytes = 0;

    bool operator<(const Result& other) const { return arrival > other.arrival; }
  };

  /// The sum of the next chunk's units. There is none once they have all gone out.
  std::optional<RecordedUnit> next_chunk() {
    const cluster::Chunk chunk = scheduler_.next(round_.dealing.card_batch);
    if (chunk.empty()) return std::nullopt;
    RecordedUnit sum;
    for (const std::uint32_t position : chunk) {
      const RecordedUnit& unit = round_.units[position];
      sum.seconds += unit.seconds;
      sum.order_bytes += unit.order_bytes;
      sum.result_bytes += unit.result_bytes;
    }
    outcome_.units += chunk.size();
    outcome_.work += sum.seconds;
    outcome_.result_bytes += sum.result_bytes;
    return sum;
  }

  void spend(double seconds, std::uint64_t bytes) {
    seconds += costs_.byte * static_cast<double>(bytes);
    now_ += seconds;
    outcome_.serving += seconds;
  }

  void take_own_chunk() {
    while (own_left_ <= 0) {
      const std::optional<RecordedUnit> chunk = next_chunk();
      if (!chunk) return;
      own_left_ = chunk->seconds;
      spend(0, chunk->result_bytes);
    }
  }

  void deal(int peer) {
    if (peer_free_[peer] == kDismissed) return;
    const std::optional<RecordedUnit> chunk = next_chunk();
    spend(costs_.chunk / 3, chunk ? chunk->order_bytes : 0);
    outcome_.messages += 1;
    if (!chunk) {
      peer_free_[peer] = kDismissed;
      return;
    }
    peer_free_[peer] = std::max(peer_free_[peer], now_ + costs_.latency) + chunk->seconds;
    travelling_.push({peer_free_[peer] + costs_.latency, peer, chunk->result_bytes});
  }

  void admit_arrivals() {
    for (; !travelling_.empty() && travelling_.top().arrival <= now_; travelling_.pop()) {
      waiting_.push_back(travelling_.top());
      waiting_bytes_ += waiting_.back().bytes;
    }
    outcome_.backlog_bytes = std::max(outcome_.backlog_bytes, waiting_bytes_);
  }

  /// Rank 0's own chunk gets only the time that the messages leave.
  void work_or_wait() {
    if (own_left_ <= 0) {
      now_ = travelling_.top().arrival;
    } else if (travelling_.empty() || now_ + own_left_ <= travelling_.top().arrival) {
      now_ += std::exchange(own_left_, 0);
      take_own_chunk();
    } else {
      own_left_ -= travelling_.top().arrival - now_;
      now_ = travelling_.top().arrival;
      take_own_chunk();  // In case rounding has used the chunk up.
    }
  }

  /// One tick: every request is answered before any result is filed.
  void serve() {
    const std::deque<Result> results = std::exchange(waiting_, {});
    for (const Result& result : results) deal(result.peer);
    for (const Result& result : results) {
      spend(costs_.chunk * 2 / 3, result.bytes);
      outcome_.messages += 2;
      admit_arrivals();
      waiting_bytes_ -= result.bytes;
    }
  }

  static constexpr double kDismissed = -1;

  const RecordedRound& round_;
  const Costs& costs_;
  Outcome& outcome_;
  cluster::Scheduler scheduler_;
  double now_ = 0;  ///< Rank 0's clock.
  double own_left_ = 0;
  std::vector<double> peer_free_;  ///< When each will have done all that it has been dealt.
  std::priority_queue<Result> travelling_;
  std::deque<Result> waiting_;
  std::uint64_t waiting_bytes_ = 0;
};

}  // namespace

Outcome simulate(std::span<const RecordedRound> rounds, int ranks, const Costs& costs) {
  // A round begins with a broadcast and a gather, each a tree of messages.
  const auto tree_depth = static_cast<double>(std::bit_width(static_cast<unsigned>(ranks - 1)));
  Outcome outcome;
  for (const RecordedRound& round : rounds) {
    if (round.units.empty()) continue;
    outcome.seconds += 2 * tree_depth * costs.latency;
    outcome.seconds += RoundSimulation(round, ranks, costs, outcome).run();
    outcome.longest_units += std::ranges::max(round.units, {}, &RecordedUnit::seconds).seconds;
  }
  return outcome;
}

}  // namespace arcbatt::scale
