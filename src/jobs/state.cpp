#include "jobs/state.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "engine/differs.hpp"

namespace arcbatt::jobs {

JobState::JobState(Job given, const engine::Battery* battery)
    : job(std::move(given)), done(job.set.tasks.size()) {
  const std::size_t tasks = done.size();
  if (job.command == Command::kSolve) solve.tasks.resize(tasks);
  if (job.command == Command::kEvolve) {
    evolve.shelves = job.shelves;
    evolve.found.tasks.resize(tasks);
  }
  if (job.command != Command::kRun) return;
  run.solvers = battery != nullptr ? battery->solvers() : battery_of(job).solvers();
  // Its records know the solvers by their places.
  if (job.battery_size != 0 && job.battery_size != run.solvers.size()) {
    throw InputError("this arcbatt loads " + count_of(run.solvers.size(), "solver") +
                     " from the job's files, and the job had " + with_commas(job.battery_size));
  }
  run.totals.resize(run.solvers.size());
  if (!job.differs.empty()) run.differs = engine::Differs(job.differs, {}).names();
  run.records.resize(tasks);
  run.finished.resize(tasks);
  for (std::uint32_t task = 0; task < tasks; ++task) run.records[task].task = task;
}

bool JobState::takes_part(std::uint32_t task) const {
  return !io::is_stand_in(job.set.tasks[task]) && !crashes.skipped().contains(task);
}

std::vector<std::uint32_t> JobState::open_tasks() const {
  std::vector<std::uint32_t> tasks;
  for (std::uint32_t task = 0; task < done.size(); ++task) {
    if (!done[task] && takes_part(task)) tasks.push_back(task);
  }
  return tasks;
}

io::Effort& JobState::effort() {
  if (job.command == Command::kRun) return run.effort;
  return job.command == Command::kSolve ? solve.effort : evolve.found.effort;
}

io::JobProgress JobState::course() const {
  return {is_finished, runs, earlier_seconds, crashes.skipped()};
}

void JobState::with_results(double now, const std::function<void(const Results&)>& view) {
  if (solve.rounds.size() > rounds_ended) {
    const io::RoundReport present = round_so_far(now);
    for (io::RoundReport& round : std::span(solve.rounds).subspan(rounds_ended))
      std::tie(round.seconds, round.fitted, round.score) =
          std::tie(now, present.fitted, present.score);
  }
  const io::Provenance provenance{job.command_line, job.version, job.seed, course()};
  const io::TaskSet& set = job.set;
  switch (job.command) {
    case Command::kRun: return view(io::Run{set, run, io::summarise(set, run), provenance});
    case Command::kSolve: return view(io::Solve{set, solve, io::summarise(set, solve), provenance});
    case Command::kEvolve:
      return view(io::Evolve{set, evolve, io::summarise(set, evolve), provenance});
  }
}

void JobState::begin_run() {
  crashes.begin_run(std::exchange(is_running, true));
  ++runs;
  earlier_seconds = seconds;
  is_delivered = false;
}

void JobState::add(engine::TaskRecord record, double now) {
  const std::uint32_t task = record.task;
  has_work = true;
  done.at(task) = !record.is_partial;
  crashes.finish({0, task});
  run.finished[task] = now;
  run.records[task].append(std::move(record));
}

void JobState::add(search::Record record) {
  has_work = true;
  if (record.budget == 0) done.at(record.task) = true;
  crashes.finish({record.round, record.task, record.shard.index});
  solve.rounds.resize(std::max<std::size_t>(solve.rounds.size(), record.round + 1));
  solve.add(std::move(record));
}

io::RoundReport JobState::round_so_far(double now) const {
  io::RoundReport round =
      solve.rounds.size() > rounds_ended ? solve.rounds[rounds_ended] : io::RoundReport();
  const io::SolveSummary summary = io::summarise(job.set, solve);
  round.seconds = now;
  round.fitted = summary.fitted;
  round.score = summary.board.score;
  return round;
}

void JobState::end_round(const io::RoundReport& round) {
  solve.rounds.resize(std::max<std::size_t>(solve.rounds.size(), rounds_ended + 1));
  solve.rounds[rounds_ended++] = round;
  done.assign(done.size(), false);
}

void JobState::end_run(bool finishes, io::Effort spent) {
  is_running = false;
  is_finished = finishes;
  crashes.clear();
  if (!spent.ranks.empty()) effort() = std::move(spent);
}

}  // namespace arcbatt::jobs
