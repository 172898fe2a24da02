#include "jobs/evolve.hpp"

#include <algorithm>
#include <utility>

#include "base/output_lock.hpp"
#include "base/text.hpp"
#include "io/library/store.hpp"
#include "jobs/checkpoints.hpp"
#include "jobs/islands.hpp"
#include "lang/module.hpp"

namespace arcbatt::jobs {
namespace {

constexpr double kUsualProgramSeconds = 1e-5;

class EvolvePolicy final : public Policy {
 public:
  EvolvePolicy(EvolveOptions options, std::uint64_t seed, Warn warn)
      : options_(std::move(options)), seed_(seed), warn_(std::move(warn)) {}

  void describe(Job& job) override {
    const auto text = [](std::uint64_t count) {
      return count == EvolveOptions::kUnlimited ? "not given" : std::to_string(count);
    };
    job.command = Command::kEvolve;
    job.settings.insert(
        {{"--time", setting_text(options_.seconds)},
         {"--generations", text(options_.generations)},
         {"--evaluations", text(options_.evaluations)},
         {"--search", std::to_string(options_.search)},
         {"--without-pictures", options_.without_pictures ? "given" : "not given"}});
    const std::vector<search::Shelf> stored = library_.emplace(options_.library).read();
    if (!library_->is_locked()) warn_(no_locks_text(options_.library));
    job.shelves = io::shelves_for(job.set.tasks, stored);
    for (const search::Shelf& shelf : stored) {
      if (!shelf.entries.empty() && shelf.fits(shelf.entries[0]))
        job.finds.push_back(shelf.entries[0]);
    }
  }

  void resume(const JobState& state) override {
    at_resumption_ = io::shelves_for(state.job.set.tasks, library_->read());
    for (std::uint32_t task = 0; task < at_resumption_.size(); ++task) {
      if (state.evolve.shelves[task] != state.job.shelves[task]) store(state, task);
    }
  }

  [[nodiscard]] double evaluations_ahead(const Job& job, double rank_seconds) const override {
    const auto tasks = static_cast<double>(job.set.tasks.size());
    return std::min(
        {tasks * static_cast<double>(options_.evaluations),
         tasks * static_cast<double>(options_.generations) * search::evolution::Breeder::kBrood,
         rank_seconds / kUsualProgramSeconds});
  }

  void start(Driver& driver) override {
    keeps_checkpoints_ = driver.journal().is_kept();
    driver.world().everyone().broadcast(keeps_checkpoints_);
    islands_.emplace(driver, options_, seed_);
    driver.world().on_root([&] { warn_of_unused(driver.worker().engine().battery()); });
  }

  bool plan_round(Driver& /*driver*/) override { return !islands_->evolution().is_over; }

  void run_round(Driver& driver) override {
    const Islands::Outcome outcome = islands_->run_round();
    driver.world().on_root([&] {
      for (const std::uint32_t task : outcome.changed) store(driver.state(), task);
      note_standing(driver);
      if (outcome.unsown == 0) return;
      warn_("the time ran out before " + count_of(outcome.unsown, "task") +
            " had tried every seed");
    });
    if (islands_->evolution().is_over) return;
    if (outcome.is_stopped) return driver.stop();
    bool is_due = keeps_checkpoints_ && pace_.is_due(driver.state().done.size(), driver.seconds());
    driver.world().everyone().broadcast(is_due);
    if (!is_due) return;
    pace_.begin();
    write_checkpoint(driver, islands_->stored(), islands_->evolution());
    driver.journal().drop_old_checkpoints();
    pace_.end();
  }

  std::span<io::SolverTotals> finish(Driver& driver) override {
    if (keeps_checkpoints_ && islands_->evolution().is_over) {
      write_checkpoint(driver, {}, islands_->evolution());
      driver.journal().drop_old_checkpoints();
    } else if (keeps_checkpoints_) {
      at_stop_.emplace(islands_->stored(), islands_->evolution());
    }
    islands_.reset();
    return {};
  }

  /// Only now, as a launcher may leave no more than the time for the output files.
  void clean_up(Driver& driver) override {
    if (at_stop_) write_checkpoint(driver, std::move(at_stop_->first), at_stop_->second);
  }

  [[nodiscard]] bool is_endless() const override {
    return options_.seconds == search::kNoLimit &&
           std::min(options_.generations, options_.evaluations) == EvolveOptions::kUnlimited;
  }

 private:
  void warn_of_unused(const engine::Battery& battery) const {
    const auto is_script = [&](const engine::Solver& solver) {
      return battery.module().origin(solver.program).script != nullptr;
    };
    const auto first = std::ranges::find_if(battery.solvers(), is_script);
    if (first == battery.solvers().end()) return;
    warn_("only straight-line solvers are seeds, which leaves out " +
          count_of(std::ranges::count_if(battery.solvers(), is_script), "solver") + ", such as " +
          first->name + " in " + first->path);
  }

  /// The library may be ahead of the journal, or others may have added to it between the runs.
  void store(const JobState& state, std::uint32_t task) {
    search::Shelf shelf = state.evolve.shelves[task];
    if (!at_resumption_.empty()) shelf.add(at_resumption_[task].entries);
    library_->replace(shelf);
  }

  static void note_standing(Driver& driver) {
    JobState& state = driver.state();
    const io::SolveSummary summary = io::summarise(state.job.set, state.evolve.found);
    io::ExchangeReport& round = state.evolve.rounds.back();
    round.seconds = driver.seconds();
    round.fitted = summary.fitted;
    round.score = summary.board.score;
    const double rate = static_cast<double>(summary.evaluations) / round.seconds;
    driver.show({"tasks fitted", summary.fitted, state.job.set.tasks.size(),
                 ", generation " + std::to_string(round.generation) + ", " +
                     with_commas(static_cast<std::uint64_t>(rate)) + " evaluations a second "});
  }

  EvolveOptions options_;
  std::uint64_t seed_;
  Warn warn_;
  std::optional<Islands> islands_;
  bool keeps_checkpoints_ = false;
  CheckpointPace pace_;
  std::optional<std::pair<std::vector<StoredIsland>, Evolution>> at_stop_;

  // On rank 0 only.
  std::optional<io::LibraryWriter> library_;
  std::vector<search::Shelf> at_resumption_;
};

}  // namespace

std::unique_ptr<Policy> evolve_policy(EvolveOptions options, std::uint64_t seed, Warn warn) {
  return std::make_unique<EvolvePolicy>(std::move(options), seed, std::move(warn));
}

}  // namespace arcbatt::jobs
