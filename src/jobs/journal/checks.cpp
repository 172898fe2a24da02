#include "jobs/journal/checks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/input_error.hpp"
#include "io/results/digest.hpp"

namespace arcbatt::jobs::journal {
namespace {

/// Far beyond any job, and safe to count in nanoseconds.
constexpr double kMostSeconds = 1e9;

void check_picture(const arc::Grid& grid) {
  const auto area = static_cast<std::int64_t>(grid.height) * grid.width;
  require(grid.height > 0 && area == std::ssize(grid.cells) && arc::is_picture(grid), "a grid");
}

void check_answers(const std::vector<arc::Grid>& answers, std::size_t count) {
  require(answers.size() == count, "a count of answers");
  for (const arc::Grid& answer : answers) check_picture(answer);
}

void check_share(float share) { require(share >= 0 && share < 2, "a share of cells"); }

void check_outcome(engine::Outcome outcome) {
  require(outcome <= engine::Outcome::kNoAnswer, "an outcome");
}

/// The writers of programs rename this function.
void check_source(const std::string& source) {
  require(source.find("def solve(") != std::string::npos, "a program");
}

void check_tasks(const io::TaskSet& set, const io::Questions& questions) {
  require(!set.tasks.empty() && set.solutions.size() == set.tasks.size(), "a count of tasks");
  for (std::size_t n = 0; n < set.tasks.size(); ++n) {
    const arc::Task& task = set.tasks[n];
    require(n == 0 || set.tasks[n - 1].id < task.id, "an order of tasks");
    const auto question = questions.find(task.id);
    const std::size_t tests = task.test_inputs.size();
    require(question != questions.end() && question->second == tests &&
                set.solutions[n].size() == tests,
            "a count of test inputs");
    for (const arc::Pair& demo : task.demos) {
      check_picture(demo.input);
      check_picture(demo.output);
    }
    check_answers(task.test_inputs, tests);
    for (const std::optional<arc::Grid>& solution : set.solutions[n]) {
      if (solution) check_picture(*solution);
    }
  }
}

}  // namespace

void require(bool is_sound, const char* what) {
  if (is_sound) return;
  throw InputError(std::string("the journal is damaged: it holds ") + what +
                   " that cannot be right");
}

void check_seconds(double seconds) { require(seconds >= 0 && seconds < kMostSeconds, "a time"); }

void check(const Job& job) {
  require(job.command <= Command::kEvolve, "a command");
  check_tasks(job.set, job.questions);
  require(
      !job.kept || std::ranges::adjacent_find(*job.kept, std::greater_equal()) == job.kept->end(),
      "a sample of solvers");
  // A submission has an entry for each, also of the tasks that were not selected.
  constexpr std::size_t kMostQuestions = 1 << 24;
  std::size_t questions = 0;
  for (const auto& [id, tests] : job.questions) {
    require(tests <= kMostQuestions - questions, "a count of test inputs");
    questions += tests;
  }
  const std::size_t shelves = job.command == Command::kEvolve ? job.set.tasks.size() : 0;
  require(job.shelves.size() == shelves, "a count of shelves");
  for (std::size_t n = 0; n < shelves; ++n) check(job.shelves[n], job.set.tasks[n]);
}

void check(const io::Effort& effort) {
  for (const io::RankReport& rank : effort.ranks) {
    const auto& [start_up, load, work, wait, gather] = rank.phases;
    for (const double seconds : {start_up, load, work, wait, gather}) {
      check_seconds(std::abs(seconds));
    }
    for (const io::Stretch& stretch : rank.timeline) {
      require(stretch.phase <= io::Stretch::Phase::kGather, "a phase");
    }
  }
}

void check(const io::RoundReport& round) {
  check_seconds(round.seconds);
  require(std::isfinite(round.score), "a score");
}

void check(const engine::TaskRecord& record, const io::TaskSet& set, const io::RunResult& result) {
  require(record.task < set.tasks.size(), "a task's number");
  const arc::Task& task = set.tasks[record.task];
  const std::size_t solvers = result.solvers.size();
  require(record.solver >= -1 && std::cmp_less(record.solver, solvers), "a solver's number");
  check_answers(record.answers, record.solver < 0 ? 0 : task.test_inputs.size());
  if (!record.runners_up.empty()) check_answers(record.runners_up, record.answers.size());
  check_seconds(record.seconds);
  for (const engine::AttemptRecord& attempt : record.attempts) {
    require(attempt.solver < solvers, "a solver's number");
    check_outcome(attempt.outcome);
    check_share(attempt.cells_right);
    check_seconds(attempt.seconds);
  }
  require(record.left_out.attempts <= solvers &&
              record.first_solver + record.attempts.size() + record.left_out.attempts <= solvers,
          "a count of attempts");
  const std::size_t cells = record.matrix.size();
  require((cells == 0 || cells == record.attempts.size() * task.demos.size()) &&
              record.differ_scores.size() == cells * result.differs.size(),
          "a matrix");
  for (const engine::DemoRecord& demo : record.matrix) {
    check_outcome(demo.outcome);
    check_share(demo.cells_right);
  }
}

void check(const search::Record& record, const io::TaskSet& set) {
  require(record.task < set.tasks.size(), "a task's number");
  check_seconds(record.seconds);
  check(record.findings.candidates, set.tasks[record.task]);
}

void check(const search::Candidates& candidates, const arc::Task& task) {
  for (const search::Candidate& candidate : candidates) {
    check_source(candidate.source);
    require(std::isfinite(candidate.bits + candidate.correction) &&
                std::isfinite(candidate.cells_right) && candidate.demos_wrong <= task.demos.size(),
            "a program's score");
    require(candidate.answers.size() == task.test_inputs.size(), "a count of answers");
    for (const arc::Grid& answer : candidate.answers) {
      if (answer != arc::Grid()) check_picture(answer);
    }
  }
}

void check(const search::Shelf& shelf, const arc::Task& task) {
  // The hash goes into the name of the shelf's file.
  require(shelf.task == task.id && shelf.data == io::data_hash({&task, 1}) &&
              shelf.demos == task.demos.size() && (shelf.demos > 0 || shelf.entries.empty()),
          "a shelf");
}

void check(const io::EvolveResult& result, const io::TaskSet& set) {
  const std::size_t tasks = set.tasks.size();
  require(result.shelves.size() == tasks && result.found.tasks.size() == tasks, "a count of tasks");
  for (std::size_t n = 0; n < tasks; ++n) {
    check(result.shelves[n], set.tasks[n]);
    check(result.found.tasks[n].candidates, set.tasks[n]);
    check_seconds(result.found.tasks[n].seconds);
  }
  for (const io::ExchangeReport& round : result.rounds) {
    check_seconds(round.seconds);
    check_seconds(round.cpu_seconds);
    require(std::isfinite(round.score), "a score");
  }
}

}  // namespace arcbatt::jobs::journal
