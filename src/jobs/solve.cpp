#include "jobs/solve.hpp"

#include <algorithm>
#include <utility>

#include "jobs/driver.hpp"
#include "search/battery_stage.hpp"

namespace arcbatt::jobs {

/// Without a budget, it is for the battery.
struct SearchOrder {
  std::uint32_t task = 0;
  std::uint32_t round = 0;
  std::uint64_t budget = 0;
  search::Candidates earlier;
  double seconds = 0;  ///< That it may take.
  std::uint32_t next_solver = 0;
};
ARCBATT_FIELDS(SearchOrder, task, round, budget, earlier, seconds, next_solver)

namespace {

using SearchOrders = std::vector<SearchOrder>;
using SearchRecords = std::vector<search::Record>;
using SearchRound = DealtRound<SearchOrder, search::Record>;

/// The share of any limit in seconds that a round of the battery may take from the search.
constexpr double kBatteryShare = 0.1;
/// A battery that is cut short gets another such round if this one fitted this share of the tasks.
constexpr double kBatteryYield = 0.05;

class SolvePolicy final : public Policy {
 public:
  SolvePolicy(const SolveOptions& options, std::uint64_t seed) : options_(options), seed_(seed) {
    search::TaskLimits& limits = options_.limits;
    if (std::min({options.seconds, limits.seconds, limits.evaluations}) == search::kNoLimit) {
      limits.evaluations = SolveOptions::kDefaultEvaluations;
    }
  }

  void describe(Job& job) override {
    std::string without;
    for (int n = 0; n < static_cast<int>(search::Stage::kEnd); ++n) {
      const auto stage = static_cast<search::Stage>(n);
      if (options_.stages.has(stage)) continue;
      without.append(without.empty() ? "" : ",").append(search::stage_name(stage));
    }
    job.command = Command::kSolve;
    job.settings.insert({{"--time", setting_text(options_.seconds)},
                         {"--task-time", setting_text(options_.limits.seconds)},
                         {"--evaluations", setting_text(options_.limits.evaluations)},
                         {"--memory", std::to_string(options_.memory)},
                         {"--without", without.empty() ? "not given" : without}});
  }

  [[nodiscard]] double evaluations_ahead(const Job& job, double rank_seconds) const override {
    if (job.set.tasks.empty()) return 0;
    const auto tasks = static_cast<double>(job.set.tasks.size());
    const double seconds = std::min(tasks * options_.limits.seconds, rank_seconds);
    return tasks * static_cast<double>(job.battery_size) +
           std::min(tasks * options_.limits.evaluations, seconds / search::kUsualEvaluationSeconds);
  }

  void start(Driver& driver) override {
    search::Options options;
    options.stages = options_.stages;
    // The rest is for the tasks, the engine and the program itself.
    // The program and its libraries take about this much whatever the budget.
    constexpr std::uint64_t kResident = std::uint64_t{44} << 20;
    options.memory = (options_.memory - kResident) / 10 * 7;
    options.seed = seed_;
    options.tick = [&driver] { driver.tick(); };
    battery_.emplace(driver.worker().engine(), driver.worker().sources(), options_.stages);
    searcher_.emplace(driver.worker().engine(), std::move(options));
  }

  /// What a limit has kept the battery from doing is left for any time that the search leaves.
  bool plan_round(Driver& driver) override {
    const JobState& state = driver.state();
    round_ = {};
    round_.number = state.rounds_ended;
    round_.title = "tasks of round " + std::to_string(round_.number);
    if (round_.number == 0) {
      plan_battery(driver, kBatteryShare);
      return true;
    }
    if (battery_pays(state) && plan_battery(driver, kBatteryShare)) return true;
    is_search_over_ = is_search_over_ || !plan_search(driver);
    if (!is_search_over_) return true;
    is_last_round_ = true;
    return !is_over_ && plan_battery(driver, 1);
  }

  void run_round(Driver& driver) override {
    round_.attempt = [&](const SearchOrders& orders) {
      return orders.empty() || orders[0].budget == 0 ? try_battery(driver, orders)
                                                     : try_search(driver, orders);
    };
    if (!driver.deal(round_) || !driver.world().is_root()) return;
    JobState& state = driver.state();
    is_over_ = is_last_round_;
    if (round_.number > 0 && state.solve.rounds.size() == round_.number) {
      is_search_over_ = true;  // Time ran out before any unit began.
      return;
    }
    const io::RoundReport report = state.round_so_far(driver.seconds());
    state.end_round(report);
    driver.save();
    driver.journal().keep(report);
  }

  std::span<io::SolverTotals> finish(Driver& /*driver*/) override {
    searcher_.reset();
    battery_.reset();
    return {};
  }

 private:
  /// Whether the search has yet to begin, and the battery's last round was worth its time.
  static bool battery_pays(const JobState& state) {
    const io::SolveResult& result = state.solve;
    const std::size_t last = state.rounds_ended - 1;
    const double gain = static_cast<double>(result.rounds[last].fitted) -
                        static_cast<double>(last > 0 ? result.rounds[last - 1].fitted : 0);
    return gain >= kBatteryYield * static_cast<double>(result.tasks.size()) &&
           std::ranges::all_of(result.tasks,
                               [](const auto& task) { return task.last_budget == 0; });
  }

  /// With `share` of the time that is left. Returns whether there is anything to do.
  bool plan_battery(Driver& driver, double share) {
    const JobState& state = driver.state();
    const auto all = cluster::units_of(state.job.set.tasks, state.job.battery_size, false);
    round_.tasks.clear();
    round_.estimates.clear();
    cost_left_ = 0;
    for (const std::uint32_t task : state.open_tasks()) {
      const search::TaskProgress& standing = state.solve.tasks[task];
      const bool has_time = driver.seconds_left() > 0 && standing.seconds < options_.limits.seconds;
      const bool is_due = round_.number == 0 || (standing.next_solver && has_time);
      if (!is_due || !options_.stages.has(search::Stage::kBattery)) continue;
      round_.tasks.push_back(task);
      cost_left_ += static_cast<double>(round_.estimates.emplace_back(all[task]).cost);
    }
    round_.is_batched = true;
    round_.observe = {};
    const double end = driver.seconds() + share * driver.seconds_left();
    round_.orders = [this, &driver, share, end](const cluster::Chunk& chunk) {
      SearchOrders orders;
      const double left = end - driver.seconds();
      for (const std::uint32_t place : chunk) {
        const search::TaskProgress& standing = driver.state().solve.tasks[round_.tasks[place]];
        // Twice its part, as costs are only estimates, and few batteries need all their share.
        const auto cost = static_cast<double>(round_.estimates[place].cost);
        const double part = std::min(2 * driver.world().size() * cost / cost_left_, 1.0);
        const double seconds =
            std::min(part * left, share * (options_.limits.seconds - standing.seconds));
        orders.push_back({round_.tasks[place], round_.number, 0, standing.candidates, seconds,
                          standing.next_solver.value_or(0)});
      }
      for (const std::uint32_t place : chunk)
        cost_left_ -= static_cast<double>(round_.estimates[place].cost);
      return orders;
    };
    return !round_.tasks.empty();
  }

  /// Returns whether the round has units, done or to do.
  bool plan_search(Driver& driver) {
    const JobState& state = driver.state();
    std::vector<search::TaskProgress> tasks = state.solve.tasks;
    for (std::uint32_t task = 0; task < tasks.size(); ++task) {
      tasks[task].exhausted = tasks[task].exhausted || !state.takes_part(task);
    }
    plan_.emplace(tasks, options_.limits, driver.seconds_left(), driver.world().size());
    plan_->leave_out(state.done);
    // The scheduler keeps the plan's order, so a chunk is a run of shares.
    for (const search::Round::Share& share : plan_->shares()) {
      round_.tasks.push_back(share.task);
      round_.estimates.push_back({static_cast<std::uint64_t>(std::min(share.seconds(), 3e7) * 1e6),
                                  static_cast<std::uint64_t>(share.budget)});
    }
    round_.is_batched = false;
    round_.observe = [this](const search::Record& record) { plan_->observe(record); };
    round_.orders = [this, &driver](const cluster::Chunk& chunk) {
      const auto budgets = plan_->budgets(chunk.front(), chunk.size(), driver.seconds_left());
      SearchOrders orders;
      for (std::size_t n = 0; n < chunk.size(); ++n) {
        if (budgets[n] == 0) continue;
        const std::uint32_t task = round_.tasks[chunk[n]];
        const search::TaskProgress& standing = driver.state().solve.tasks[task];
        orders.push_back({task, round_.number, budgets[n], standing.candidates,
                          options_.limits.seconds - standing.seconds});
      }
      return orders;
    };
    return !round_.tasks.empty() || state.solve.rounds.size() > round_.number;
  }

  SearchRecords try_battery(const Driver& driver, const SearchOrders& orders) {
    SearchRecords records;
    // With a limit for each task, they cannot share batches.
    const bool shares_batches = options_.limits.seconds == search::kNoLimit;
    std::size_t tried = 0;
    double seconds = 0;
    for (const SearchOrder& order : orders) {
      records.push_back({order.task, order.round, 0, {order.earlier}, 0, order.next_solver});
      seconds += order.seconds;
      if (shares_batches && records.size() < orders.size()) continue;
      battery_->run(std::span(records).subspan(std::exchange(tried, records.size())),
                    driver.deadline(std::exchange(seconds, 0)));
    }
    return records;
  }

  SearchRecords try_search(const Driver& driver, const SearchOrders& orders) {
    SearchRecords records;
    for (const SearchOrder& order : orders) {
      const Stopwatch working;
      search::Findings findings =
          driver.is_late()
              ? search::Findings{order.earlier, 0, true}
              : searcher_->search({order.task, order.round, order.budget, order.earlier},
                                  driver.deadline(order.seconds));
      records.push_back(
          {order.task, order.round, order.budget, std::move(findings), working.seconds()});
    }
    return records;
  }

  SolveOptions options_;
  std::uint64_t seed_;
  std::optional<search::BatteryStage> battery_;
  std::optional<search::Searcher> searcher_;
  SearchRound round_;

  // On rank 0 only.
  std::optional<search::Round> plan_;
  double cost_left_ = 0;  ///< Of the battery's units that have yet to go out.
  bool is_search_over_ = false;
  bool is_last_round_ = false;
  bool is_over_ = false;
};

}  // namespace

std::unique_ptr<Policy> solve_policy(const SolveOptions& options, std::uint64_t seed) {
  return std::make_unique<SolvePolicy>(options, seed);
}

}  // namespace arcbatt::jobs
