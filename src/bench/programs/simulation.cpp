#include "bench/programs/simulation.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <utility>
#include <vector>

namespace arcbatt::scale {
namespace {

class Simulation {
 public:
  Simulation(const SimulatedJob& job, int ranks, const Costs& costs)
      : job_(job), costs_(costs), peer_free_(ranks) {}

  Outcome run() {
    // The work begins with a broadcast and a gather, each a tree of messages.
    now_ = 2 * costs_.latency * static_cast<double>(std::bit_width(peer_free_.size() - 1));
    for (int held = job_.reserve ? 2 : 1; held > 0; --held) {
      for (int peer = 1; peer < std::ssize(peer_free_); ++peer) requests_.push_back(peer);
    }
    for (;;) {
      if (!own_) own_ = next_chunk();
      answer_requests();
      admit_arrivals();
      if (!waiting_.empty()) {
        serve();
      } else if (own_ || !travelling_.empty()) {
        work_or_wait();
      } else {
        outcome_.seconds = now_;
        return outcome_;
      }
    }
  }

 private:
  struct Result {
    int peer = 0;
    SimulatedChunk chunk;
  };

  std::optional<SimulatedChunk> next_chunk() {
    std::optional<SimulatedChunk> chunk = job_.next();
    if (!chunk) return chunk;
    outcome_.chunks += 1;
    outcome_.work += chunk->seconds;
    outcome_.result_bytes += chunk->result_bytes;
    return chunk;
  }

  void spend(double seconds, std::uint64_t bytes) {
    seconds += costs_.byte * static_cast<double>(bytes);
    now_ += seconds;
    outcome_.serving += seconds;
  }

  void file(const SimulatedChunk& chunk, double seconds) {
    spend(seconds, chunk.result_bytes);
    if (chunk.file) chunk.file();
  }

  void answer_requests() {
    for (; !requests_.empty(); requests_.pop_front()) {
      std::optional<SimulatedChunk> chunk = next_chunk();
      if (!chunk) return;
      spend(costs_.chunk / 3, chunk->order_bytes);
      double& free = peer_free_[requests_.front()];
      free = std::max(free, now_ + costs_.latency) + chunk->seconds;
      travelling_.emplace(free + costs_.latency, Result{requests_.front(), std::move(*chunk)});
    }
  }

  void admit_arrivals() {
    while (!travelling_.empty() && travelling_.begin()->first <= now_) {
      waiting_.push_back(std::move(travelling_.extract(travelling_.begin()).mapped()));
      waiting_bytes_ += waiting_.back().chunk.result_bytes;
    }
    outcome_.backlog_bytes = std::max(outcome_.backlog_bytes, waiting_bytes_);
  }

  /// Rank 0's own chunk gets only the time that the messages leave.
  void work_or_wait() {
    if (own_ && (travelling_.empty() || now_ + own_->seconds <= travelling_.begin()->first)) {
      now_ += own_->seconds;
      file(*own_, 0);
      own_.reset();
      return;
    }
    const double arrival = travelling_.begin()->first;
    if (own_) own_->seconds -= arrival - now_;
    now_ = arrival;
  }

  /// One tick: every request is answered before any result is filed.
  void serve() {
    const std::deque<Result> results = std::exchange(waiting_, {});
    for (const Result& result : results) requests_.push_back(result.peer);
    answer_requests();
    for (const Result& result : results) {
      file(result.chunk, costs_.chunk * 2 / 3);
      answer_requests();
      admit_arrivals();
      waiting_bytes_ -= result.chunk.result_bytes;
    }
  }

  const SimulatedJob& job_;
  const Costs& costs_;
  Outcome outcome_;
  double now_ = 0;                     ///< Rank 0's clock.
  std::optional<SimulatedChunk> own_;  ///< With the seconds that are left of it.
  std::vector<double> peer_free_;      ///< When each will have done all that it has been dealt.
  std::deque<int> requests_;
  std::multimap<double, Result> travelling_;  ///< By arrival.
  std::deque<Result> waiting_;
  std::uint64_t waiting_bytes_ = 0;
};

}  // namespace

Outcome simulate(const SimulatedJob& job, int ranks, const Costs& costs) {
  return Simulation(job, ranks, costs).run();
}

}  // namespace arcbatt::scale
