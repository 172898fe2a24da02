#include "jobs/solve.hpp"

#include <algorithm>
#include <utility>

#include "jobs/driver.hpp"
#include "search/battery_stage.hpp"

namespace arcbatt::jobs {

struct SearchOrder {
  search::Unit unit;   ///< Without a budget, it is for the battery.
  double seconds = 0;  ///< That it may take.
  std::uint32_t next_solver = 0;

  [[nodiscard]] UnitName name() const { return {unit.round, unit.task, unit.shard.index}; }
};
ARCBATT_FIELDS(SearchOrder, unit, seconds, next_solver)

namespace {

using SearchOrders = std::vector<SearchOrder>;
using SearchRecords = std::vector<search::Record>;

/// The share of any limit in seconds that a round of the battery may take from the search.
constexpr double kBatteryShare = 0.1;
/// A battery that is cut short gets another such round if this one fitted this share of the tasks.
constexpr double kBatteryYield = 0.05;

class SolvePolicy final : public Policy {
 public:
  explicit SolvePolicy(const SolveOptions& options) : options_(options) {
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
    // The program and its libraries take about this much whatever the budget.
    constexpr std::uint64_t kResident = std::uint64_t{44} << 20;
    options.memory = (options_.memory - kResident) / 10 * 7;
    options.tick = [&driver] { driver.tick(); };
    battery_.emplace(driver.worker().engine(), driver.worker().sources(), options_.stages);
    searcher_.emplace(driver.worker().engine(), std::move(options));
  }

  /// The driver's rounds are those of the battery, and one for the whole search. What a limit has
  /// kept the battery from doing is left for any time that the search leaves.
  bool plan_round(Driver& driver) override {
    const JobState& state = driver.state();
    if (state.rounds_ended == 0) {
      plan_battery(driver, kBatteryShare);
      return true;
    }
    if (battery_pays(state) && plan_battery(driver, kBatteryShare)) return true;
    if (!std::exchange(has_searched_, true)) {
      plan_search(driver);
      return true;
    }
    return !std::exchange(is_over_, true) && plan_battery(driver, 1);
  }

  void run_round(Driver& driver) override {
    work_.attempt = [&](const SearchOrders& orders) {
      return orders[0].unit.evaluations == 0 ? try_battery(driver, orders)
                                             : try_search(driver, orders);
    };
    if (!driver.deal(work_) || !driver.world().is_root()) return;
    end_rounds(driver, std::max<std::size_t>(driver.state().solve.rounds.size(), 1));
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
           std::ranges::all_of(
               result.tasks, [](const auto& task) { return task.last_budget == 0 && !task.open; });
  }

  /// Ends those before `end`.
  static void end_rounds(Driver& driver, std::size_t end) {
    JobState& state = driver.state();
    if (state.rounds_ended >= end) return;
    const std::size_t first = state.rounds_ended;
    while (state.rounds_ended < end) state.end_round(state.round_so_far(driver.seconds()));
    driver.save();
    for (std::size_t round = first; round < end; ++round)
      driver.journal().keep(state.solve.rounds[round]);
  }

  /// Of the round that is next to end, for which so many tasks have yet to start.
  static Progress progress_of(const JobState& state, std::size_t waiting) {
    const std::uint32_t round = state.rounds_ended;
    const std::size_t done =
        round < state.solve.rounds.size() ? state.solve.rounds[round].tasks : 0;
    return {"tasks of round " + std::to_string(round), done, done + waiting};
  }

  [[nodiscard]] std::vector<std::uint32_t> tasks_for_battery(Driver& driver) const {
    const JobState& state = driver.state();
    std::vector<std::uint32_t> tasks = state.open_tasks();
    std::erase_if(tasks, [&](std::uint32_t task) {
      const search::TaskProgress& standing = state.solve.tasks[task];
      const bool has_time = driver.seconds_left() > 0 && standing.seconds < options_.limits.seconds;
      const bool is_due = state.rounds_ended == 0 || (standing.next_solver && has_time);
      return !is_due || !options_.stages.has(search::Stage::kBattery);
    });
    return tasks;
  }

  /// With `share` of the time that is left. Returns whether there is anything to do.
  bool plan_battery(Driver& driver, double share) {
    const JobState& state = driver.state();
    work_.is_batched = true;
    work_.begin = [this, &driver, &state] {
      const auto all = cluster::units_of(state.job.set.tasks, state.job.battery_size, false);
      tasks_ = tasks_for_battery(driver);
      waiting_ = tasks_.size();
      estimates_.clear();
      cost_left_ = 0;
      for (const std::uint32_t task : tasks_)
        cost_left_ += static_cast<double>(estimates_.emplace_back(all[task]).cost);
      scheduler_.emplace(estimates_, driver.world().size());
    };
    const double end = driver.seconds() + share * driver.seconds_left();
    work_.next = [this, &driver, &state, share, end](const cluster::ChunkPolicy& policy) {
      const cluster::Chunk chunk = scheduler_->next(policy.card_batch, policy.most_units);
      SearchOrders orders;
      const double left = end - driver.seconds();
      for (const std::uint32_t place : chunk) {
        const search::TaskProgress& standing = state.solve.tasks[tasks_[place]];
        // Twice its part, as costs are only estimates, and few batteries need all their share.
        const auto cost = static_cast<double>(estimates_[place].cost);
        const double part = std::min(2 * driver.world().size() * cost / cost_left_, 1.0);
        const double seconds =
            std::min(part * left, share * (options_.limits.seconds - standing.seconds));
        orders.push_back({{tasks_[place], state.rounds_ended, 0, standing.candidates},
                          seconds,
                          standing.next_solver.value_or(0)});
      }
      for (const std::uint32_t place : chunk)
        cost_left_ -= static_cast<double>(estimates_[place].cost);
      return orders;
    };
    work_.file = [this, &driver](SearchRecords records) {
      waiting_ -= records.size();
      driver.keep(std::move(records));
    };
    work_.progress = [this, &state] { return progress_of(state, waiting_); };
    return !tasks_for_battery(driver).empty();
  }

  void plan_search(Driver& driver) {
    const JobState& state = driver.state();
    work_.is_batched = false;
    work_.begin = [this, &driver, &state] {
      std::vector<std::uint32_t> open;
      for (std::uint32_t task = 0; task < state.solve.tasks.size(); ++task) {
        if (state.takes_part(task)) open.push_back(task);
      }
      planner_.emplace(state.solve.tasks, std::move(open), options_.limits, driver.world().size(),
                       state.rounds_ended);
    };
    work_.next = [this, &driver, &state](const cluster::ChunkPolicy& policy) {
      SearchOrders orders;
      for (search::Unit& unit : planner_->next(driver.seconds_left(), policy.most_units)) {
        const double seconds = options_.limits.seconds - state.solve.tasks[unit.task].seconds;
        orders.push_back({std::move(unit), seconds});
      }
      end_rounds(driver, std::min<std::size_t>(planner_->first_round(), state.solve.rounds.size()));
      return orders;
    };
    work_.file = [this, &driver](SearchRecords records) {
      for (const search::Record& record : records) planner_->observe(record);
      driver.keep(std::move(records));
    };
    work_.progress = [this, &state] { return progress_of(state, planner_->waiting()); };
  }

  SearchRecords try_battery(const Driver& driver, const SearchOrders& orders) {
    SearchRecords records;
    // With a limit for each task, they cannot share batches.
    const bool shares_batches = options_.limits.seconds == search::kNoLimit;
    std::size_t tried = 0;
    double seconds = 0;
    for (const SearchOrder& order : orders) {
      const search::Unit& unit = order.unit;
      records.push_back({unit.task, unit.round, 0, {unit.earlier}, 0, order.next_solver});
      seconds += order.seconds;
      if (shares_batches && records.size() < orders.size()) continue;
      battery_->run(std::span(records).subspan(std::exchange(tried, records.size())),
                    driver.deadline(std::exchange(seconds, 0)));
    }
    return records;
  }

  SearchRecords try_search(const Driver& driver, const SearchOrders& orders) {
    SearchRecords records;
    for (const auto& [unit, seconds, next_solver] : orders) {
      const Stopwatch working;
      search::Findings findings = driver.is_late()
                                      ? search::Findings{unit.earlier, 0, true}
                                      : searcher_->search(unit, driver.deadline(seconds));
      records.push_back({unit.task, unit.round, unit.evaluations, std::move(findings),
                         working.seconds(), 0, unit.shard});
    }
    return records;
  }

  SolveOptions options_;
  std::optional<search::BatteryStage> battery_;
  std::optional<search::Searcher> searcher_;
  DealtWork<SearchOrder, search::Record> work_;

  // On rank 0 only.
  std::optional<search::Planner> planner_;
  bool has_searched_ = false;
  bool is_over_ = false;
  // The battery's round.
  std::optional<cluster::Scheduler> scheduler_;
  std::vector<std::uint32_t> tasks_;
  std::vector<cluster::Unit> estimates_;
  std::size_t waiting_ = 0;
  double cost_left_ = 0;  ///< Of the units that have yet to go out.
};

}  // namespace

std::unique_ptr<Policy> solve_policy(const SolveOptions& options) {
  return std::make_unique<SolvePolicy>(options);
}

}  // namespace arcbatt::jobs
