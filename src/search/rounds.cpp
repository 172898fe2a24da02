#include "search/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/confidence.hpp"

namespace arcbatt::search {
namespace {

constexpr double kFirstBudget = 5000;
constexpr double kGrowth = 5;
/// A smaller step would mostly repeat the round before.
constexpr double kLeastGrowth = 2;
constexpr double kLeastBudget = 1000;
/// Beyond any real job, and exact in a double.
constexpr double kMostBudget = 1e15;
/// A unit that runs up to a deadline aims short of it, as a cut loses its later stages.
constexpr double kAim = 0.9;
/// Time that one unit cannot use well goes to a further round instead.
constexpr double kMostStretch = 3;
/// Units are joined only while they are this short, and each rank has several more to come.
constexpr double kChunkSeconds = 0.05;
constexpr double kChunksForRank = 4;

/// A limit in seconds has cut its search short, and not just its battery.
bool is_cut(const TaskProgress& task) { return task.timed_out && !task.next_solver; }

/// How many ranks a round can keep busy, if each is to spend these evaluations on two shards or
/// more.
double ranks_for(double evaluations, double ranks) {
  while (ranks > 1 && shards_for(evaluations * ranks) < 2 * ranks) ranks = std::floor(ranks / 2);
  return ranks;
}

}  // namespace

struct Planner::Claim {
  std::uint32_t task = 0;
  Turn turn;
  double need = 0;
  double searched = 0;
  double next_step = 0;

  /// What is left to the task if a task in full need gets `level` in all.
  [[nodiscard]] double allowance(double level) const {
    const double left = std::min(need * level - searched, turn.most);
    return left >= turn.least ? left : 0;
  }
};

Planner::Planner(std::span<const TaskProgress> tasks, std::vector<std::uint32_t> open,
                 const TaskLimits& limits, int ranks, std::uint32_t first_round)
    : tasks_(tasks),
      open_(std::move(open)),
      limits_(limits),
      ranks_(ranks),
      first_round_(first_round),
      turns_(tasks.size()) {
  const double usual = usual_evaluation_seconds();
  for (const std::uint32_t task : open_) {
    const TaskProgress& progress = tasks[task];
    if (!progress.open || progress.next_round <= first_round) continue;
    enqueue(task, {.round = progress.next_round - 1,
                   .budget = static_cast<double>(progress.open->budget),
                   .evaluation_seconds = usual,
                   .shards = static_cast<std::uint32_t>(progress.open->done.size())});
  }
}

double Planner::usual_evaluation_seconds() const {
  double sum = 0;
  double measured = 0;
  for (const std::uint32_t task : open_) {
    if (tasks_[task].evaluation_seconds <= 0 || tasks_[task].exhausted) continue;
    sum += tasks_[task].evaluation_seconds;
    ++measured;
  }
  return measured > 0 ? sum / measured : kUsualEvaluationSeconds;
}

/// For the rounds after any that is in hand.
std::optional<Planner::Claim> Planner::claim_of(std::uint32_t task, double usual,
                                                double seconds_left) const {
  const TaskProgress& progress = tasks_[task];
  const Turn& turn = turns_[task];
  const bool is_busy = turn.is_in_hand();
  const double need = need_of_search(progress.candidates);
  if (need <= 0 || progress.exhausted || is_cut(progress) || (progress.open && !is_busy)) return {};
  const double rate = progress.evaluation_seconds > 0 ? progress.evaluation_seconds : usual;
  const double searched = static_cast<double>(progress.searched) + (is_busy ? turn.budget : 0);
  const double last = is_busy ? turn.budget : static_cast<double>(progress.last_budget);
  const double own_seconds = need * limits_.seconds - progress.seconds;
  const double by_one_rank = std::min(kAim * seconds_left / rate, kMostBudget);
  const double most = std::min({need * limits_.evaluations - searched, kAim * own_seconds / rate,
                                by_one_rank * ranks_for(by_one_rank, ranks_), kMostBudget});
  const double least =
      last > 0 ? kLeastGrowth * last : std::clamp(limits_.evaluations, 1.0, kLeastBudget);
  if (most < least) return {};
  return Claim{task,
               {.round = std::max(progress.next_round, first_round_),
                .most = most,
                .least = least,
                .evaluation_seconds = rate},
               need,
               searched,
               std::max(kGrowth * last, kFirstBudget)};
}

/// The lowest level at which the claims take `seconds`, or no limit if they never do.
double Planner::level_for(std::span<const Claim> claims, double seconds) {
  const auto is_affordable = [&](double level) {
    double sum = 0;
    for (const Claim& claim : claims) sum += claim.allowance(level) * claim.turn.evaluation_seconds;
    return sum <= seconds;
  };
  if (is_affordable(kNoLimit)) return kNoLimit;
  double high = 1;
  while (is_affordable(high)) high *= 2;
  for (double step = high / 4; step > high * 1e-6; step /= 2) {
    if (!is_affordable(high - step)) high -= step;
  }
  return high;
}

void Planner::plan(double seconds_left) {
  has_news_ = has_straggler_ = false;
  if (queue_.empty()) queued_seconds_ = 0;
  const double usual = usual_evaluation_seconds();
  std::vector<Claim> claims;
  std::uint32_t lowest = UINT32_MAX;
  std::erase_if(open_, [&](std::uint32_t task) {
    const std::optional<Claim> claim = claim_of(task, usual, seconds_left);
    if (claim) claims.push_back(*claim);
    if (!turns_[task].is_in_hand()) return !claim;
    lowest = std::min(lowest, turns_[task].round);
    return false;
  });
  double unclaimed =
      std::max(seconds_left * ranks_ - seconds_out(seconds_left) - queued_seconds_, 0.0);
  const double level = level_for(claims, unclaimed);
  later_seconds_ = 0;
  for (const Claim& claim : claims) {
    Turn turn = claim.turn;
    // Where there is time for only some of several equal claims, the first have it.
    const double allowance = std::min(claim.allowance(level), unclaimed / turn.evaluation_seconds);
    if (allowance < turn.least) continue;
    unclaimed -= allowance * turn.evaluation_seconds;
    if (!turns_[claim.task].is_in_hand()) {
      turn.is_last = allowance < kGrowth * claim.next_step;
      turn.budget = turn.is_last ? allowance : claim.next_step;
      lowest = std::min(lowest, turn.round);
      enqueue(claim.task, turn);
    }
    later_seconds_ += (allowance - turn.budget) * turn.evaluation_seconds;
  }
  std::ranges::stable_sort(queue_, {}, [&](std::uint32_t task) {
    return std::pair(turns_[task].round, -turns_[task].seconds());
  });
  if (lowest == UINT32_MAX || lowest == first_round_) return;
  first_round_ = lowest;
  expected_seconds_ = observed_seconds_ = 0;
}

void Planner::enqueue(std::uint32_t task, const Turn& turn) {
  turns_[task] = turn;
  turns_[task].is_queued = true;
  queue_.push_back(task);
  queued_seconds_ += turn.seconds();
}

double Planner::seconds_out(double seconds_left) const {
  double sum = 0;
  if (seconds_left == kNoLimit) return sum;
  for (const auto& [unit, due] : due_) sum += std::max(seconds_left - due, 0.0);
  return sum;
}

double Planner::slowness() const {
  // The first few units say little about the rest.
  const Turn& turn = turns_[queue_.front()];
  const double prior = 2 * turn.seconds() / shards_for(turn.budget);
  return (observed_seconds_ + prior) / (expected_seconds_ + prior);
}

void Planner::start(Turn& turn, double seconds_left) const {
  if (turn.is_last) {
    const double shards = shards_for(turn.budget);
    const double shard_seconds = turn.seconds() * slowness() / shards;
    const double by_all =
        ((queued_seconds_ + later_seconds_) * slowness() + seconds_out(seconds_left)) / ranks_;
    // The last shard may start only when the other ranks have run out of work.
    const double needed =
        shards > 1 && ranks_ > 1 ? by_all + shard_seconds : std::max(by_all, shard_seconds);
    const bool ends_job = static_cast<double>(queue_.size()) <= ranks_;
    const double stretch = (ends_job ? kAim : 1) * seconds_left / needed;
    turn.budget = std::min(turn.budget * std::min(stretch, kMostStretch), turn.most);
  }
  turn.budget = std::floor(turn.budget);
  turn.shards = shards_for(turn.budget);
}

std::optional<Unit> Planner::take(double seconds_left) {
  const std::uint32_t task = queue_.front();
  const TaskProgress& progress = tasks_[task];
  Turn& turn = turns_[task];
  if (turn.shards == 0) {
    const double planned = turn.seconds();
    start(turn, seconds_left);
    queued_seconds_ += turn.seconds() - planned;
  }
  const bool is_worthwhile = seconds_left > 0 && turn.budget >= 0.75 * turn.least &&
                             progress.seconds < limits_.seconds && !is_cut(progress);
  const Shard shard{turn.next_shard++, turn.shards};
  const double seconds = turn.seconds() / shard.count;
  const double due = seconds_left - seconds * slowness();
  queued_seconds_ = std::max(queued_seconds_ - seconds, 0.0);
  const bool has_records = progress.next_round > turn.round;
  if (turn.next_shard == turn.shards) {
    queue_.pop_front();
    turn.is_queued = false;
    // A round that is dropped whole is no news, or it would be planned again and again.
    has_news_ = has_news_ || (turn.units_out == 0 && has_records);
  }
  const bool is_done = has_records && (!progress.open || progress.open->done[shard.index] != 0);
  if (!is_worthwhile || is_done) return {};
  ++turn.units_out;
  due_[{task, shard.index}] = due;
  return Unit{task, turn.round, static_cast<std::uint64_t>(turn.budget),
              progress.open ? progress.open->earlier : progress.candidates, shard};
}

std::vector<Unit> Planner::next(double seconds_left, std::size_t most) {
  std::vector<Unit> units;
  double seconds = 0;
  while (units.size() < most) {
    if (units.empty() && (has_straggler_ || (queue_.empty() && has_news_))) plan(seconds_left);
    if (queue_.empty()) break;
    seconds += turns_[queue_.front()].seconds();
    if (!units.empty() &&
        (seconds > kChunkSeconds || static_cast<double>(queue_.size()) <= kChunksForRank * ranks_))
      break;
    if (std::optional<Unit> unit = take(seconds_left)) units.push_back(std::move(*unit));
  }
  return units;
}

void Planner::observe(const Record& record) {
  Turn& turn = turns_[record.task];
  due_.erase({record.task, record.shard.index});
  --turn.units_out;
  if (!turn.is_in_hand()) {
    has_news_ = true;
    // Among fewer tasks than ranks, a slow one that falls behind would be the last by far.
    has_straggler_ =
        has_straggler_ || (static_cast<double>(open_.size()) < ranks_ && !queue_.empty() &&
                           turn.round < turns_[queue_.back()].round);
  }
  if (record.findings.timed_out) return;
  expected_seconds_ += turn.seconds() / turn.shards;
  observed_seconds_ += record.seconds;
}

}  // namespace arcbatt::search
