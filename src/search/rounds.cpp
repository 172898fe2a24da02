#include "search/rounds.hpp"

#include <algorithm>
#include <utility>

#include "search/confidence.hpp"

namespace arcbatt::search {
namespace {

constexpr double kFirstBudget = 5000;
constexpr double kGrowth = 5;
/// A smaller step would mostly repeat the round before.
constexpr double kLeastGrowth = 2;
constexpr double kLeastBudget = 1000;
/// Beyond any real job, and within an integer.
constexpr double kMostBudget = 1e17;
/// A unit that runs up to a deadline aims short of it, as a cut loses its later stages.
constexpr double kAim = 0.9;
/// Time that one unit cannot use well goes to a further round instead.
constexpr double kMostStretch = 3;

struct Claim {
  Round::Share share;
  double need = 0;
  double searched = 0;
  double next_step = 0;

  /// What is left to the task if a task in full need gets `level` in all.
  [[nodiscard]] double allowance(double level) const {
    const double left = std::min(need * level - searched, share.most);
    return left >= share.least ? left : 0;
  }
};

double mean_evaluation_seconds(std::span<const TaskProgress> tasks) {
  double sum = 0;
  double measured = 0;
  for (const TaskProgress& task : tasks) {
    if (task.evaluation_seconds <= 0 || task.exhausted) continue;
    sum += task.evaluation_seconds;
    ++measured;
  }
  return measured > 0 ? sum / measured : kUsualEvaluationSeconds;
}

std::vector<Claim> claims_of(std::span<const TaskProgress> tasks, const TaskLimits& limits,
                             double seconds_left) {
  const double usual = mean_evaluation_seconds(tasks);
  std::vector<Claim> claims;
  for (std::uint32_t n = 0; n < tasks.size(); ++n) {
    const TaskProgress& task = tasks[n];
    const double need = need_of_search(task.candidates);
    if (need <= 0 || task.exhausted || (task.timed_out && !task.next_solver)) continue;
    const double rate = task.evaluation_seconds > 0 ? task.evaluation_seconds : usual;
    const double seconds = kAim * std::min(need * limits.seconds - task.seconds, seconds_left);
    const auto searched = static_cast<double>(task.searched);
    const auto last = static_cast<double>(task.last_budget);
    const double most =
        std::min({need * limits.evaluations - searched, seconds / rate, kMostBudget});
    const double least =
        last > 0 ? kLeastGrowth * last : std::clamp(limits.evaluations, 1.0, kLeastBudget);
    if (most < least) continue;
    claims.push_back({{.task = n, .most = most, .least = least, .evaluation_seconds = rate},
                      need,
                      searched,
                      std::max(kGrowth * last, kFirstBudget)});
  }
  return claims;
}

/// The lowest level at which the claims take `seconds`, or no limit if they never do.
double level_for(std::span<const Claim> claims, double seconds) {
  const auto is_affordable = [&](double level) {
    double sum = 0;
    for (const Claim& claim : claims)
      sum += claim.allowance(level) * claim.share.evaluation_seconds;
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

}  // namespace

void TaskProgress::add(Record record) {
  const std::uint64_t spent = record.findings.evaluations;
  candidates = std::move(record.findings.candidates);
  evaluations += spent;
  seconds += record.seconds;
  if (record.budget == 0) {
    timed_out = record.findings.timed_out;
    next_solver = timed_out ? std::optional(record.next_solver) : std::nullopt;
    return;
  }
  timed_out = timed_out || record.findings.timed_out;
  searched += spent;
  exhausted = !record.findings.timed_out && spent < record.budget / 4;
  last_budget = record.budget;
  // A unit that overspends does so by a fixed amount, which a larger budget absorbs.
  evaluation_seconds = record.seconds / static_cast<double>(std::max(record.budget, spent));
}

Round::Round(std::span<const TaskProgress> tasks, const TaskLimits& limits, double seconds_left,
             int ranks)
    : evaluation_seconds_(tasks.size()), ranks_(ranks) {
  const std::vector<Claim> claims = claims_of(tasks, limits, seconds_left);
  if (claims.empty()) return;
  double unclaimed = seconds_left * ranks;
  const double level = level_for(claims, unclaimed);
  for (const Claim& claim : claims) {
    Share share = claim.share;
    // Where there is time for only some of several equal claims, the first have it.
    const double allowance = std::min(claim.allowance(level), unclaimed / share.evaluation_seconds);
    if (allowance < share.least) continue;
    unclaimed -= allowance * share.evaluation_seconds;
    share.is_last = allowance < kGrowth * claim.next_step;
    share.budget = share.is_last ? allowance : claim.next_step;
    later_seconds_ += (allowance - share.budget) * share.evaluation_seconds;
    evaluation_seconds_[share.task] = share.evaluation_seconds;
    shares_.push_back(share);
  }
  std::ranges::stable_sort(shares_, std::ranges::greater(), &Share::seconds);
}

void Round::leave_out(const std::vector<bool>& done) {
  for (const Share& share : shares_) later_seconds_ += done[share.task] ? share.seconds() : 0;
  std::erase_if(shares_, [&](const Share& share) { return done[share.task]; });
}

std::vector<std::uint64_t> Round::budgets(std::size_t first, std::size_t count,
                                          double seconds_left) const {
  // The ranks take turns, so this one can expect every so many chunks of this size.
  double ahead = later_seconds_ / static_cast<double>(ranks_);
  for (std::size_t chunk = first; chunk < shares_.size(); chunk += count * ranks_) {
    for (std::size_t n = chunk; n < std::min(chunk + count, shares_.size()); ++n) {
      ahead += shares_[n].seconds();
    }
  }
  // The first few units say little about the rest.
  const double prior = 2 * shares_.front().seconds();
  const double slowness = (observed_seconds_ + prior) / (expected_seconds_ + prior);
  const bool ends_round = first + count * ranks_ >= shares_.size();
  const double stretch = (ends_round ? kAim : 1) * seconds_left / (ahead * slowness);

  std::vector<std::uint64_t> budgets;
  for (const Share& share : std::span(shares_).subspan(first, count)) {
    const double budget = share.is_last
                              ? std::min(share.budget * std::min(stretch, kMostStretch), share.most)
                              : share.budget;
    const bool is_worthwhile = seconds_left > 0 && budget >= 0.75 * share.least;
    budgets.push_back(is_worthwhile ? static_cast<std::uint64_t>(budget) : 0);
  }
  return budgets;
}

void Round::observe(const Record& record) {
  if (record.findings.timed_out) return;
  expected_seconds_ += static_cast<double>(record.budget) * evaluation_seconds_[record.task];
  observed_seconds_ += record.seconds;
}

}  // namespace arcbatt::search
