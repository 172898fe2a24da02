#include "jobs/merge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "io/submission.hpp"
#include "search/plausibility.hpp"

namespace arcbatt::jobs {
namespace {

/// No file is taken to be surer than this that one of its answers is right.
constexpr double kLeastDoubt = 0.001;
/// How often two solvers that are both wrong give the same grid.
constexpr double kCoincidence = 0.02;
/// The bits against an answer were set to rank programs. This many halve its odds.
constexpr double kBitsToHalve = 4;

/// The bands of distance between two grids end at so many cells. The last is for all the rest.
constexpr std::array kBandEnds = {3, 10, 30};
using ByBand = std::array<double, kBandEnds.size() + 1>;
/// For a first attempt, a second, and each after those.
using ByAttempt = std::array<double, 3>;

/// How far a file is from a grid that is no more than some solver's guess.
constexpr ByBand kFromAnyGrid = {0.04, 0.1, 0.2, 0.66};

// What is assumed of a file at first, and how many test inputs that counts for.
constexpr ByAttempt kUsualChances = {0.4, 0.1, 0.02};
constexpr ByBand kUsualFromRight = {0.25, 0.15, 0.15, 0.45};
constexpr double kAssumedInputs = 10;
constexpr int kRounds = 20;

/// What all the test inputs together tell of a file.
struct Habits {
  ByAttempt chances = kUsualChances;    ///< Of being right, where it gives no confidence.
  ByBand from_right = kUsualFromRight;  ///< How far it is from a right grid that it lacks.
};

/// How one file stands to a grid: it gives it, or only others, or nothing.
struct Stance {
  std::optional<std::size_t> attempt;  ///< As a position in `ByAttempt`.
  std::optional<double> confidence;
  double plausibility = 1;
  std::optional<std::size_t> band;  ///< Of its nearest answer, if it gives only others.

  [[nodiscard]] bool backs_it() const { return attempt && confidence != 0; }
  [[nodiscard]] double chance(const Habits& habits) const {
    return attempt ? confidence.value_or(habits.chances[*attempt]) : 0;
  }
};

/// A grid that some file gives for a test input.
struct Contender {
  const arc::Grid* grid = nullptr;
  std::vector<Stance> stances;  ///< By file.
  double confidence = 0;
};
using Contest = std::vector<Contender>;

bool is_drawable(const arc::Grid& grid) { return ops::is_allowed_shape(grid.height, grid.width); }

/// What is left of the odds of an answer that breaks what holds in every demo.
double plausibility(const arc::Task& task, const arc::Grid& input, const arc::Grid& answer) {
  search::Problem problem;
  for (const arc::Pair& demo : task.demos) {
    problem.inputs.push_back(demo.input);
    problem.outputs.push_back(demo.output);
  }
  problem.inputs.push_back(input);
  if (!is_drawable(answer) || !std::ranges::all_of(problem.inputs, is_drawable) ||
      !std::ranges::all_of(problem.outputs, is_drawable)) {
    return 1;
  }
  return std::exp2(-search::implausibility(problem, {&answer, 1}) / kBitsToHalve);
}

std::size_t band_between(const arc::Grid& a, const arc::Grid& b) {
  if (!ops::same_shape(a, b)) return kBandEnds.size();
  const int apart = std::inner_product(a.cells.begin(), a.cells.end(), b.cells.begin(), 0,
                                       std::plus(), std::not_equal_to());
  return std::ranges::lower_bound(kBandEnds, apart) - kBandEnds.begin();
}

Stance stance_of(std::span<const io::GivenAnswer> answers, const arc::Grid& grid,
                 const arc::Task& task, std::size_t test) {
  Stance stance;
  const auto own = std::ranges::find(answers, grid, &io::GivenAnswer::grid);
  if (own == answers.end()) {
    for (const io::GivenAnswer& answer : answers) {
      if (answer.confidence == 0) continue;
      stance.band =
          std::min(stance.band.value_or(kBandEnds.size()), band_between(grid, answer.grid));
    }
    return stance;
  }
  stance.attempt = std::min<std::size_t>(own - answers.begin(), kUsualChances.size() - 1);
  stance.confidence = own->confidence;
  // A program's confidence has taken the demos into account.
  if (!own->confidence || own->program.empty()) {
    stance.plausibility = plausibility(task, task.test_inputs[test], grid);
  }
  return stance;
}

Contest contest_for(const arc::Task& task, std::size_t test, std::span<const MergeSource> sources) {
  std::vector<std::span<const io::GivenAnswer>> given(sources.size());
  for (std::size_t n = 0; n < sources.size(); ++n) {
    const auto entry = sources[n].answers.find(task.id);
    if (entry != sources[n].answers.end()) given[n] = entry->second[test];
  }
  Contest contest;
  for (const auto& answers : given) {
    for (const io::GivenAnswer& answer : answers) {
      const auto is_same = [&](const Contender& other) { return *other.grid == answer.grid; };
      if (std::ranges::any_of(contest, is_same)) continue;
      Contender& contender = contest.emplace_back(Contender{&answer.grid, {}});
      for (const auto& each : given) {
        contender.stances.push_back(stance_of(each, answer.grid, task, test));
      }
    }
  }
  return contest;
}

/// The chance that none of a file's answers is right. Whatever its confidences sum to, a file that
/// is torn between rivals has not understood the task, and may well lack the right grid too.
double doubt_of(const Contest& contest, std::size_t source, const Habits& habits) {
  double sum = 0;
  double best = 0;
  for (const Contender& contender : contest) {
    const double chance = contender.stances[source].chance(habits);
    sum += chance;
    best = std::max(best, chance);
  }
  return std::max({1 - sum, (1 - best) / 2, kLeastDoubt});
}

/// Sets the confidences. A file of no weight has no say.
void weigh(Contest& contest, std::span<const Habits> habits, std::span<const double> weights) {
  std::vector<double> doubts(habits.size());
  for (std::size_t n = 0; n < habits.size(); ++n) doubts[n] = doubt_of(contest, n, habits[n]);
  double total = 1;
  for (Contender& contender : contest) {
    double odds = 0;
    double support = 1;
    for (std::size_t n = 0; n < habits.size(); ++n) {
      const Stance& stance = contender.stances[n];
      const double own = weights[n] * stance.plausibility * stance.chance(habits[n]) / doubts[n];
      odds = std::min(odds + own + odds * own / kCoincidence, 1e100);
      if (!stance.band) continue;
      const double ratio = habits[n].from_right[*stance.band] / kFromAnyGrid[*stance.band];
      support = std::min(support * std::pow(ratio, std::min(weights[n], 1.0)), 1e100);
    }
    total += contender.confidence = odds * support;
  }
  for (Contender& contender : contest) contender.confidence /= total;
}

/// What a file's habits would be, were the confidences true.
Habits habits_of(std::size_t source, std::span<const Contest> contests) {
  Habits habits;
  ByAttempt attempts{};
  attempts.fill(1);
  for (const Contest& contest : contests) {
    for (const Contender& contender : contest) {
      const Stance& stance = contender.stances[source];
      const double right = contender.confidence / kAssumedInputs;
      if (stance.band) {
        habits.from_right[*stance.band] += right;
      } else if (stance.attempt && !stance.confidence) {
        habits.chances[*stance.attempt] += right;
        attempts[*stance.attempt] += 1 / kAssumedInputs;
      }
    }
  }
  for (std::size_t n = 0; n < attempts.size(); ++n) habits.chances[n] /= attempts[n];
  const double sum = std::accumulate(habits.from_right.begin(), habits.from_right.end(), 0.0);
  for (double& share : habits.from_right) share /= sum;
  return habits;
}

std::array<MergedAnswer, 2> best_two(Contest contest) {
  std::ranges::stable_sort(contest, std::greater(), [](const Contender& one) {
    return std::pair(one.confidence, std::ranges::any_of(one.stances, &Stance::backs_it));
  });
  std::array<MergedAnswer, 2> answers;
  for (std::size_t n = 0; n < 2; ++n) {
    if (n >= contest.size()) {
      answers[n].grid = n == 0 ? io::blank_answer() : answers[0].grid;
      continue;
    }
    answers[n] = {*contest[n].grid, contest[n].confidence};
    for (std::size_t source = 0; source < contest[n].stances.size(); ++source) {
      if (contest[n].stances[source].backs_it()) answers[n].sources.push_back(source);
    }
  }
  return answers;
}

}  // namespace

std::vector<MergedTask> merge_tasks(std::span<const arc::Task> tasks,
                                    std::span<const MergeSource> sources) {
  std::vector<Contest> contests;
  for (const arc::Task& task : tasks) {
    for (std::size_t test = 0; test < task.test_inputs.size(); ++test) {
      contests.push_back(contest_for(task, test, sources));
    }
  }
  // Expectation and maximisation. It leaves the weights out, as it would only undo them.
  std::vector<Habits> habits(sources.size());
  std::vector<double> weights;
  for (const MergeSource& source : sources) weights.push_back(source.weight > 0 ? 1 : 0);
  for (int round = 0; round < kRounds; ++round) {
    for (Contest& contest : contests) weigh(contest, habits, weights);
    for (std::size_t n = 0; n < sources.size(); ++n) habits[n] = habits_of(n, contests);
  }
  std::ranges::transform(sources, weights.begin(), &MergeSource::weight);

  std::vector<MergedTask> merged(tasks.size());
  auto contest = contests.begin();
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    for (; merged[task].size() < tasks[task].test_inputs.size(); ++contest) {
      weigh(*contest, habits, weights);
      merged[task].push_back(best_two(std::move(*contest)));
    }
  }
  return merged;
}

}  // namespace arcbatt::jobs
