#include "jobs/run.hpp"

#include <utility>

#include "base/output_file.hpp"
#include "jobs/driver.hpp"
#include "jobs/totals.hpp"

namespace arcbatt::jobs {
namespace {

struct AttemptOrder {
  std::uint32_t task = 0;
};

class RunPolicy final : public Policy {
 public:
  RunPolicy(const engine::AttemptOptions& options, std::string results)
      : options_(options), results_(std::move(results)) {}

  void describe(Job& job) override {
    job.command = Command::kRun;
    job.settings.insert({{"--all", options_.all ? "given" : "not given"},
                         {"--keep-attempts", std::to_string(options_.most_kept)},
                         {"--timeout", setting_text(options_.task_seconds)}});
    if (options_.all && options_.task_seconds == 0 && !results_.empty()) check_room(job);
  }

  [[nodiscard]] double evaluations_ahead(const Job& job, double /*rank_seconds*/) const override {
    return static_cast<double>(cluster::evaluations_of(estimates_of(job)));
  }

  void start(Driver& driver) override {
    options_.differs = driver.worker().differs();
    driver.state().run.totals.resize(driver.worker().engine().battery().solvers().size());
  }

  bool plan_round(Driver& driver) override { return !driver.state().open_tasks().empty(); }

  void run_round(Driver& driver) override {
    JobState& state = driver.state();
    DealtRound<AttemptOrder, engine::TaskRecord> round;
    round.attempt = [&](const std::vector<AttemptOrder>& orders) {
      std::vector<std::uint32_t> tasks(orders.size());
      std::ranges::transform(orders, tasks.begin(), &AttemptOrder::task);
      auto records = engine::attempt_tasks(driver.worker().engine(), tasks, options_);
      count_attempts(records, state.run.totals);
      return records;
    };
    round.tasks = state.open_tasks();
    const std::vector<cluster::Unit> all = estimates_of(state.job);
    for (const std::uint32_t task : round.tasks) round.estimates.push_back(all[task]);
    round.orders = [&](const cluster::Chunk& chunk) {
      std::vector<AttemptOrder> orders;
      for (const std::uint32_t place : chunk) orders.push_back({round.tasks[place]});
      return orders;
    };
    driver.deal(round);
  }

  std::span<io::SolverTotals> finish(Driver& driver) override { return driver.state().run.totals; }

 private:
  [[nodiscard]] std::vector<cluster::Unit> estimates_of(const Job& job) const {
    return cluster::units_of(job.set.tasks, job.battery_size, options_.all);
  }

  /// With `--all` the size of the results is known in advance, and can be large.
  void check_room(const Job& job) const {
    // A row of `attempts`, and one of `matrix`: a little less than each takes.
    constexpr std::uint64_t kAttemptBytes = 32;
    constexpr std::uint64_t kCellBytes = 16;
    std::uint64_t size = 0;
    for (const arc::Task& task : job.set.tasks)
      size += kAttemptBytes + kCellBytes * task.demos.size();
    arcbatt::check_room(results_, size * job.battery_size);
  }

  engine::AttemptOptions options_;
  std::string results_;
};

}  // namespace

std::unique_ptr<Policy> run_policy(const engine::AttemptOptions& options, std::string results) {
  return std::make_unique<RunPolicy>(options, std::move(results));
}

}  // namespace arcbatt::jobs
