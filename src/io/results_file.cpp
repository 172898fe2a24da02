#include "io/results_file.hpp"

#include <set>

#include "io/fault_list.hpp"
#include "io/hdf5_file.hpp"
#include "io/measures.hpp"
#include "io/processor.hpp"
#include "io/text.hpp"

namespace arcbatt::io {
namespace {

using std::size_t;

/// Raised when a name goes or changes its meaning, and not when one is added.
constexpr std::uint64_t kFormatVersion = 1;

/// Numbers the rows of one list in every record as if the lists were joined.
template <class Item>
class Joined {
 public:
  struct Row {
    const engine::TaskRecord& record;
    size_t index;
    const Item& item;
  };

  Joined(const RunResult& result, std::vector<Item> engine::TaskRecord::*list)
      : records_(result.records), list_(list) {
    for (const engine::TaskRecord& record : records_) size_ += (record.*list_).size();
  }

  [[nodiscard]] size_t size() const { return size_; }

  /// Rows must be asked for in ascending order.
  Row at(size_t row) {
    while (row - first_ >= (records_[task_].*list_).size()) {
      first_ += (records_[task_++].*list_).size();
    }
    return {records_[task_], row - first_, (records_[task_].*list_)[row - first_]};
  }

 private:
  std::span<const engine::TaskRecord> records_;
  std::vector<Item> engine::TaskRecord::*list_;
  size_t size_ = 0;
  size_t task_ = 0;
  size_t first_ = 0;
};

std::uint8_t code_of(engine::Outcome outcome) { return static_cast<std::uint8_t>(outcome); }

std::string hardware_of(const RunResult& result) {
  std::set<std::string> parts;
  for (const RankReport& rank : result.ranks) {
    parts.insert(rank.isa);
    if (rank.device != "cpu") parts.insert(rank.device);
  }
  std::string text = processor_name() + ", " + count_of(result.ranks.size(), "rank");
  for (const std::string& part : parts) text += ", " + part;
  return text;
}

void write_attributes(Hdf5File& file, const Run& run, double seconds) {
  file.attribute("format", std::string("arcbatt-results"));
  file.attribute("format_version", kFormatVersion);
  file.attribute("version", run.provenance.version);
  file.attribute("command", run.provenance.command);
  file.attribute("seed", run.provenance.seed);
  file.attribute("hardware", hardware_of(run.result));
  file.attribute("data_hash", run.summary.data_hash);
  file.attribute("digest", run.summary.digest);
  file.attribute("fitted", run.summary.fitted);
  file.attribute("score", run.summary.board.score);
  file.attribute("evaluations", run.summary.evaluations);
  file.attribute("seconds", seconds);
}

std::string outcome_of(const engine::TaskRecord& record) {
  if (record.solver >= 0) return "fitted";
  return record.timed_out ? "timed_out" : "unfitted";
}

void write_tasks(Hdf5File& file, const Run& run) {
  const auto& records = run.result.records;
  const auto& scores = run.summary.scores;
  const auto name_of = [&](int solver) {
    return solver < 0 ? "" : run.result.solvers[solver].name;
  };
  Hdf5Table table(records.size());
  table.column("id", [&](size_t i) { return run.set.tasks[i].id; })
      .column("outcome", [&](size_t i) { return outcome_of(records[i]); })
      .column("solver", [&](size_t i) { return records[i].solver; })
      .column("solver_name", [&](size_t i) { return name_of(records[i].solver); })
      .column("score", [&](size_t i) { return scores[i].share(); })
      .column("demos", [&](size_t i) { return run.set.tasks[i].demos.size(); })
      .column("tests", [&](size_t i) { return scores[i].outputs; })
      .column("tests_known", [&](size_t i) { return scores[i].known; })
      .column("tests_right", [&](size_t i) { return scores[i].right; })
      .column("attempts", [&](size_t i) { return records[i].attempts.size(); })
      .column("timed_out", [&](size_t i) { return records[i].timed_out; })
      .column("seconds", [&](size_t i) { return records[i].seconds; });
  file.table("tasks", table);
}

void write_answers(Hdf5File& file, const RunResult& result) {
  struct Answer {
    std::uint32_t task, test, attempt;
    int height, width;
    size_t offset;
  };
  std::vector<Answer> answers;
  std::vector<std::int8_t> cells;
  for (const engine::TaskRecord& record : result.records) {
    for (const std::uint32_t attempt : {1, 2}) {
      std::uint32_t test = 0;
      for (const arc::Grid& grid : attempt == 1 ? record.answers : record.runners_up) {
        answers.push_back({record.task, test++, attempt, grid.height, grid.width, cells.size()});
        cells.insert(cells.end(), grid.cells.begin(), grid.cells.end());
      }
    }
  }
  Hdf5Table table(answers.size());
  table.column("task", [&](size_t i) { return answers[i].task; })
      .column("test", [&](size_t i) { return answers[i].test; })
      .column("attempt", [&](size_t i) { return answers[i].attempt; })
      .column("height", [&](size_t i) { return answers[i].height; })
      .column("width", [&](size_t i) { return answers[i].width; })
      .column("offset", [&](size_t i) { return static_cast<std::int64_t>(answers[i].offset); });
  file.table("answers", table);
  file.bytes("answer_cells", cells);
}

void write_attempts(Hdf5File& file, const RunResult& result) {
  Joined rows(result, &engine::TaskRecord::attempts);
  FaultList list;
  Hdf5Table table(rows.size());
  table.column("task", [&](size_t i) { return rows.at(i).record.task; })
      .column("solver", [&](size_t i) { return rows.at(i).item.solver; })
      .column("outcome", [&](size_t i) { return code_of(rows.at(i).item.outcome); })
      .column("evaluations", [&](size_t i) { return rows.at(i).item.evaluations; })
      .column("demos_right", [&](size_t i) { return rows.at(i).item.demos_right; })
      .column("stopped_at", [&](size_t i) { return rows.at(i).item.stopped_at; })
      .column("cells_right", [&](size_t i) { return rows.at(i).item.cells_right; })
      .column("fault", [&](size_t i) { return list.number(rows.at(i).item.fault); })
      .column("fault_line", [&](size_t i) { return rows.at(i).item.fault.line; })
      .column("seconds", [&](size_t i) { return rows.at(i).item.seconds; });
  file.table("attempts", table);

  Hdf5Table faults(list.faults().size());
  faults.column("primitive", [&](size_t i) { return engine::primitive_name(list.faults()[i]); })
      .column("reason", [&](size_t i) { return engine::reason_text(list.faults()[i]); });
  file.table("faults", faults);

  Hdf5Table outcomes(code_of(engine::Outcome::kNoAnswer) + 1);
  outcomes.column("name",
                  [](size_t i) { return engine::outcome_name(static_cast<engine::Outcome>(i)); });
  file.table("outcomes", outcomes);
}

void write_matrix(Hdf5File& file, const Run& run) {
  Joined rows(run.result, &engine::TaskRecord::matrix);
  const auto demos = [&](size_t i) { return run.set.tasks[rows.at(i).record.task].demos.size(); };
  const auto solver = [&](size_t i) {
    return rows.at(i).record.attempts[rows.at(i).index / demos(i)].solver;
  };
  Hdf5Table table(rows.size());
  table.column("task", [&](size_t i) { return rows.at(i).record.task; })
      .column("solver", solver)
      .column("demo",
              [&](size_t i) { return static_cast<std::uint32_t>(rows.at(i).index % demos(i)); })
      .column("outcome", [&](size_t i) { return code_of(rows.at(i).item.outcome); })
      .column("cells_right", [&](size_t i) { return rows.at(i).item.cells_right; });
  file.table("matrix", table);
}

void write_solvers(Hdf5File& file, const RunResult& result) {
  const auto& solvers = result.solvers;
  const auto& totals = result.totals;
  Hdf5Table table(solvers.size());
  table.column("name", [&](size_t i) { return solvers[i].name; })
      .column("task_id", [&](size_t i) { return solvers[i].task_id; })
      .column("path", [&](size_t i) { return solvers[i].path; })
      .column("line", [&](size_t i) { return solvers[i].line; })
      .column("attempts", [&](size_t i) { return totals[i].attempts; })
      .column("fits", [&](size_t i) { return totals[i].fits; })
      .column("evaluations", [&](size_t i) { return totals[i].evaluations; })
      .column("seconds", [&](size_t i) { return to_seconds(totals[i].nanoseconds); });
  file.table("solvers", table);

  std::vector<const char*> sources;
  sources.reserve(solvers.size());
  for (const engine::Solver& solver : solvers) sources.push_back(solver.source.c_str());
  file.strings("sources", sources);
}

void write_ranks(Hdf5File& file, const std::vector<RankReport>& ranks) {
  Hdf5Table table(ranks.size());
  table.column("rank", [&](size_t i) { return ranks[i].rank; })
      .column("host", [&](size_t i) { return ranks[i].host; })
      .column("cores", [&](size_t i) { return ranks[i].cores; })
      .column("isa", [&](size_t i) { return ranks[i].isa; })
      .column("device", [&](size_t i) { return ranks[i].device; })
      .column("device_note", [&](size_t i) { return ranks[i].device_note; })
      .column("collectives", [&](size_t i) { return ranks[i].collectives; })
      .column("tasks", [&](size_t i) { return ranks[i].tasks; });
  for (const Phase& phase : kPhases) {
    table.column(phase.first, [&](size_t i) { return ranks[i].phases.*phase.second; });
  }
  for (const Counter& timer : kTimers) {
    table.column(timer.first,
                 [&](size_t i) { return to_seconds(ranks[i].statistics.*timer.second); });
  }
  for (const Counter& counter : kCounters) {
    table.column(counter.first, [&](size_t i) { return ranks[i].statistics.*counter.second; });
  }
  file.table("ranks", table);
}

void write_calls(Hdf5File& file, const char* name,
                 const std::map<std::string, engine::CallProfile>& calls) {
  const std::vector<std::pair<std::string, engine::CallProfile>> rows(calls.begin(), calls.end());
  Hdf5Table table(rows.size());
  table.column("name", [&](size_t i) { return rows[i].first; })
      .column("calls", [&](size_t i) { return rows[i].second.calls; })
      .column("seconds", [&](size_t i) { return to_seconds(rows[i].second.nanoseconds); });
  file.table(name, table);
}

}  // namespace

void write_results(const std::string& path, const Run& run, double seconds) {
  Hdf5File file(path);
  write_attributes(file, run, seconds);
  write_tasks(file, run);
  write_answers(file, run.result);
  write_attempts(file, run.result);
  write_matrix(file, run);
  write_solvers(file, run.result);
  write_ranks(file, run.result.ranks);
  write_calls(file, "kernels", run.result.statistics.kernels);
  write_calls(file, "primitives", run.result.statistics.primitives);
  file.commit();
}

}  // namespace arcbatt::io
