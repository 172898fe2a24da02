#include "jobs/run.hpp"

#include <map>
#include <optional>
#include <utility>

#include "base/output_file.hpp"
#include "cluster/slicer.hpp"
#include "io/results/packed_attempts.hpp"
#include "jobs/driver.hpp"
#include "jobs/totals.hpp"

namespace arcbatt::jobs {
namespace {

/// A job that could have more attempts than this packs them, and rank 0 keeps them on the disk.
constexpr std::uint64_t kMostPlainAttempts = 1 << 20;

struct AttemptOrder : cluster::Slice {
  [[nodiscard]] UnitName name() const { return {0, task}; }
};

using TaskRecords = std::vector<engine::TaskRecord>;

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
    return static_cast<double>(
        cluster::evaluations_of(cluster::units_of(job.set.tasks, job.battery_size, options_.all)));
  }

  void start(Driver& driver) override {
    options_.differs = driver.worker().differs();
    driver.state().run.totals.resize(driver.worker().engine().battery().solvers().size());
  }

  bool plan_round(Driver& driver) override { return !driver.state().open_tasks().empty(); }

  void run_round(Driver& driver) override {
    DealtWork<AttemptOrder, engine::TaskRecord> work;
    work.attempt = [&](const std::vector<AttemptOrder>& orders) { return attempt(driver, orders); };
    work.begin = [&] { begin(driver); };
    work.next = [&](const cluster::ChunkPolicy& policy) {
      std::vector<AttemptOrder> orders;
      for (const cluster::Slice& slice : slicer_->next(policy)) orders.push_back({slice});
      return orders;
    };
    work.file = [&](TaskRecords records) { file(driver, std::move(records)); };
    work.progress = [&] { return progress_; };
    driver.deal(work);
    for (auto& [place, record] : std::exchange(early_, {}))
      discount_attempts(std::move(record), driver.state().run.totals);
  }

  std::span<io::SolverTotals> finish(Driver& driver) override { return driver.state().run.totals; }

 private:
  static constexpr std::uint32_t kClosed = UINT32_MAX;

  TaskRecords attempt(Driver& driver, std::span<const AttemptOrder> orders) const {
    engine::Engine& engine = driver.worker().engine();
    const std::vector<engine::Solver>& solvers = engine.battery().solvers();
    // The summary reads every differ's scores.
    const bool packs = options_.most_kept == 0 && options_.differs == nullptr &&
                       engine.tasks().size() * solvers.size() > kMostPlainAttempts;
    TaskRecords records;
    while (!orders.empty()) {
      engine::AttemptOptions options = options_;
      options.first_solver = orders[0].first;
      options.end_solver = orders[0].end;
      std::vector<std::uint32_t> tasks;
      for (; !orders.empty() && orders[0].first == options.first_solver &&
             orders[0].end == options.end_solver;
           orders = orders.subspan(1))
        tasks.push_back(orders[0].task);
      std::ranges::move(engine::attempt_tasks(engine, tasks, options), std::back_inserter(records));
    }
    // Only now, as a stop gives the whole chunk up.
    for (engine::TaskRecord& record : records) {
      if (packs) io::round_times(record);
      count_attempts({&record, 1}, driver.state().run.totals);
      if (packs) io::pack_attempts(record, solvers);
    }
    return records;
  }

  void begin(Driver& driver) {
    const JobState& state = driver.state();
    const auto solvers = static_cast<std::uint32_t>(state.job.battery_size);
    // These two judge a task's attempts together.
    const bool is_sliced = options_.most_kept == 0 && options_.task_seconds == 0;
    const auto all = cluster::units_of(
        state.job.set.tasks, is_sliced ? std::min(solvers, cluster::Slicer::kFirstSlice) : solvers,
        options_.all);
    std::vector<cluster::Slice> firsts;
    std::vector<cluster::Unit> estimates;
    due_.assign(all.size(), kClosed);
    for (const std::uint32_t task : state.open_tasks()) {
      const auto first = due_[task] = state.run.records[task].counts().attempts;
      const bool is_whole = !is_sliced || state.crashes.is_suspect(0, task);
      firsts.push_back(
          {task, first,
           is_whole ? solvers : std::min(first + cluster::Slicer::kFirstSlice, solvers)});
      estimates.push_back(all[task]);
    }
    const auto done = static_cast<std::size_t>(std::ranges::count(state.done, true));
    progress_ = {"tasks", done, done + firsts.size()};
    slicer_.emplace(firsts, std::move(estimates), solvers, driver.world().size());
  }

  /// Keeps each task's slices in the order of the battery, up to its last.
  void file(Driver& driver, TaskRecords records) {
    TaskRecords ready;
    for (engine::TaskRecord& record : records) {
      const std::uint32_t task = record.task;
      slicer_->observe(task, record.counts().attempts, record.seconds, !record.is_partial);
      const std::pair place(task, record.first_solver);
      early_.emplace(place, std::move(record));
      for (auto next = early_.lower_bound({task, 0});
           next != early_.end() && next->first.first == task; next = early_.erase(next)) {
        engine::TaskRecord& slice = next->second;
        if (due_[task] == kClosed) {
          discount_attempts(std::move(slice), driver.state().run.totals);
          continue;
        }
        if (slice.first_solver != due_[task]) break;
        due_[task] = slice.is_partial ? due_[task] + slice.counts().attempts : kClosed;
        progress_.done += slice.is_partial ? 0 : 1;
        ready.push_back(std::move(slice));
      }
    }
    driver.keep(std::move(ready));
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

  // On rank 0 only.
  std::optional<cluster::Slicer> slicer_;
  std::vector<std::uint32_t> due_;  ///< By task: the first solver of the slice to keep next.
  /// By task and first solver: slices that have overtaken an earlier one.
  std::map<std::pair<std::uint32_t, std::uint32_t>, engine::TaskRecord> early_;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Policy> run_policy(const engine::AttemptOptions& options, std::string results) {
  return std::make_unique<RunPolicy>(options, std::move(results));
}

}  // namespace arcbatt::jobs
