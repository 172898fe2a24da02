#include "io/results/solve_file.hpp"

#include "io/program_file.hpp"
#include "io/results/results_parts.hpp"

namespace arcbatt::io {
namespace {

using std::size_t;

void write_tasks(Hdf5File& file, const Solve& solve) {
  const auto& tasks = solve.result.tasks;
  const auto& answers = solve.summary.answers;
  Hdf5Table table(tasks.size());
  table.column("id", [&](size_t i) { return solve.set.tasks[i].id; })
      .column("outcome", [&](size_t i) {
        return task_outcome(answers[i].fits(), tasks[i].timed_out,
                            solve.provenance.course.skipped.contains(i));
      });
  add_score_columns(table, solve.set, solve.summary);
  table.column("evaluations", [&](size_t i) { return tasks[i].evaluations; })
      .column("exhausted", [&](size_t i) { return tasks[i].exhausted; })
      .column("timed_out", [&](size_t i) { return tasks[i].timed_out; })
      .column("seconds", [&](size_t i) { return tasks[i].seconds; });
  file.table("tasks", table);
}

void write_answers(Hdf5File& file, const std::vector<search::Answers>& answers) {
  AnswerRows rows;
  std::vector<size_t> first_programs{0};
  for (std::uint32_t task = 0; task < answers.size(); ++task) {
    for (const int attempt : {1, 2}) rows.add(task, attempt, answers[task].grids(attempt));
    first_programs.push_back(first_programs.back() + answers[task].programs.size());
  }
  Hdf5Table table = rows.table();
  table.column("program", [&](size_t i) {
    const AnswerRows::Row& row = rows[i];
    const size_t own = answers[row.task].program_for(row.test, static_cast<int>(row.attempt));
    return static_cast<std::uint32_t>(first_programs[row.task] + own);
  });
  table.column("confidence", [&](size_t i) {
    return answers[rows[i].task].confidence(rows[i].test, static_cast<int>(rows[i].attempt));
  });
  file.table("answers", table);
  file.bytes("answer_cells", rows.cells());
}

void write_programs(Hdf5File& file, const Solve& solve) {
  struct Row {
    std::uint32_t task;
    std::string name, stage, source;
    const search::Candidate* program;
  };
  std::vector<Row> rows;
  for (std::uint32_t task = 0; task < solve.set.tasks.size(); ++task) {
    const std::string& id = solve.set.tasks[task].id;
    const search::Answers& answers = solve.summary.answers[task];
    for (size_t n = 0; n < answers.programs.size(); ++n) {
      rows.push_back({task, program_name(id, n), std::string(answers.origin(n)),
                      program_source(id, answers, n), &answers.programs[n]});
    }
  }
  Hdf5Table table(rows.size());
  table.column("task", [&](size_t i) { return rows[i].task; })
      .column("name", [&](size_t i) { return rows[i].name; })
      .column("stage", [&](size_t i) { return rows[i].stage; })
      .column("bits", [&](size_t i) { return rows[i].program->bits; })
      .column("fits", [&](size_t i) { return rows[i].program->fits(); })
      .column("demos_wrong", [&](size_t i) { return rows[i].program->demos_wrong; })
      .column("cells_right", [&](size_t i) { return rows[i].program->cells_right; });
  file.table("programs", table);

  std::vector<const char*> sources;
  sources.reserve(rows.size());
  for (const Row& row : rows) sources.push_back(row.source.c_str());
  file.strings("sources", sources);
}

void write_rounds(Hdf5File& file, const std::vector<RoundReport>& rounds) {
  Hdf5Table table(rounds.size());
  table.column("tasks", [&](size_t i) { return rounds[i].tasks; })
      .column("timed_out", [&](size_t i) { return rounds[i].timed_out; })
      .column("evaluations", [&](size_t i) { return rounds[i].evaluations; })
      .column("seconds", [&](size_t i) { return rounds[i].seconds; })
      .column("fitted", [&](size_t i) { return rounds[i].fitted; })
      .column("score", [&](size_t i) { return rounds[i].score; });
  file.table("rounds", table);
}

}  // namespace

void write_findings(Hdf5File& file, const Solve& solve) {
  write_tasks(file, solve);
  write_grids(file, solve.set);
  write_answers(file, solve.summary.answers);
  write_programs(file, solve);
}

void write_results(const OutputFile& output, const Solve& solve, double seconds) {
  Hdf5File file(output);
  write_job(file, "solve", solve.provenance, solve.result.effort, solve.summary, seconds);
  write_findings(file, solve);
  write_rounds(file, solve.result.rounds);
  file.close();
}

}  // namespace arcbatt::io
