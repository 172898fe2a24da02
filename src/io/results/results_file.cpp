#include "io/results/results_file.hpp"

#include <fstream>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "io/results/fault_list.hpp"
#include "io/results/packed_attempts.hpp"
#include "io/results/results_parts.hpp"

namespace arcbatt::io {
namespace {

using std::size_t;

/// Numbers the rows of one list in every record as if the lists were joined. Packed attempts are
/// read from the journal, one run at a time.
template <class Item>
class Joined {
 public:
  struct Row {
    const engine::TaskRecord& record;
    size_t index;
    const Item& item;
  };

  /// `rows_of` says how long the list of some packed attempts is.
  template <class RowsOf>
  Joined(const RunResult& result, std::vector<Item> engine::TaskRecord::*list, RowsOf rows_of)
      : path_(result.journal), list_(list) {
    for (const engine::TaskRecord& record : result.records) {
      add({&record, nullptr, (record.*list_).size()});
      for (const engine::PackedAttempts& packed : record.packed)
        add({&record, &packed, rows_of(packed)});
    }
  }

  [[nodiscard]] size_t size() const { return size_; }

  /// Rows must be asked for in ascending order.
  Row at(size_t row) {
    while (row >= end_) load(parts_[next_++]);
    return {*record_, row - first_, (record_->*list_)[row - first_]};
  }

 private:
  struct Part {
    const engine::TaskRecord* record;
    const engine::PackedAttempts* packed;
    size_t rows;
  };

  void add(Part part) {
    if (part.rows > 0) parts_.push_back(part);
    size_ += part.rows;
  }

  void load(const Part& part) {
    first_ = std::exchange(end_, end_ + part.rows);
    record_ = part.record;
    if (part.packed == nullptr) return;
    std::vector<char> bytes(part.packed->size);
    if (!journal_.is_open()) journal_.open(path_, std::ios::binary);
    journal_.seekg(static_cast<std::streamoff>(part.packed->offset))
        .read(bytes.data(), std::ssize(bytes));
    if (journal_) unpack_attempts(std::as_bytes(std::span(bytes)), unpacked_);
    if (!journal_ || (unpacked_.*list_).size() != part.rows)
      throw InputError(path_ + ": cannot read the job's attempts, which this journal keeps");
    unpacked_.task = part.record->task;
    record_ = &unpacked_;
  }

  std::string path_;
  std::ifstream journal_;
  std::vector<Item> engine::TaskRecord::*list_;
  std::vector<Part> parts_;
  engine::TaskRecord unpacked_;
  const engine::TaskRecord* record_ = nullptr;
  size_t size_ = 0;
  size_t next_ = 0;
  size_t first_ = 0;
  size_t end_ = 0;
};

std::uint8_t code_of(engine::Outcome outcome) { return static_cast<std::uint8_t>(outcome); }

void write_tasks(Hdf5File& file, const Run& run) {
  const auto& records = run.result.records;
  const std::vector<double>& finished = run.result.finished;
  const auto name_of = [&](int solver) {
    return solver < 0 ? "" : run.result.solvers[solver].name;
  };
  const auto outcome_of = [&](size_t i) -> std::string {
    const bool skipped = run.provenance.course.skipped.contains(i);
    const bool is_open = records[i].counts().attempts == 0 || records[i].is_partial;
    if (is_open && records[i].solver < 0 && !skipped) return "untried";
    return task_outcome(records[i].solver >= 0, records[i].timed_out, skipped);
  };
  Hdf5Table table(records.size());
  table.column("id", [&](size_t i) { return run.set.tasks[i].id; })
      .column("outcome", outcome_of)
      .column("solver", [&](size_t i) { return records[i].solver; })
      .column("solver_name", [&](size_t i) { return name_of(records[i].solver); });
  add_score_columns(table, run.set, run.summary);
  table.column("attempts", [&](size_t i) { return records[i].counts().attempts; })
      .column("timed_out", [&](size_t i) { return records[i].timed_out; })
      .column("seconds", [&](size_t i) { return records[i].seconds; })
      .column("finished", [&](size_t i) { return i < finished.size() ? finished[i] : 0.0; });
  file.table("tasks", table);
}

void write_answers(Hdf5File& file, std::span<const engine::TaskRecord> records) {
  AnswerRows rows;
  for (const engine::TaskRecord& record : records) {
    rows.add(record.task, 1, record.answers);
    rows.add(record.task, 2, record.runners_up);
  }
  file.table("answers", rows.table());
  file.bytes("answer_cells", rows.cells());
}

void write_attempts(Hdf5File& file, const RunResult& result) {
  Joined rows(result, &engine::TaskRecord::attempts,
              [](const auto& packed) { return packed.counts.attempts; });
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
  Joined rows(run.result, &engine::TaskRecord::matrix,
              [](const auto& packed) { return packed.cells; });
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

void write_differs(Hdf5File& file, const RunResult& result) {
  const size_t differs = result.differs.size();
  if (differs == 0) return;
  Hdf5Table names(differs);
  names.column("name", [&](size_t i) { return result.differs[i]; });
  file.table("differs", names);

  Joined rows(result, &engine::TaskRecord::differ_scores,
              [](const auto& /*packed*/) { return size_t{0}; });
  Hdf5Table table(rows.size());
  table.column("matrix_row", [&](size_t i) { return i / differs; })
      .column("differ", [&](size_t i) { return static_cast<std::uint32_t>(i % differs); })
      .column("score", [&](size_t i) { return rows.at(i).item; });
  file.table("differ_scores", table);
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

}  // namespace

void write_results(const OutputFile& output, const Run& run, double seconds) {
  Hdf5File file(output);
  write_job(file, "run", run.provenance, run.result.effort, run.summary, seconds);
  write_tasks(file, run);
  write_grids(file, run.set);
  write_answers(file, run.result.records);
  write_attempts(file, run.result);
  write_matrix(file, run);
  write_differs(file, run.result);
  write_solvers(file, run.result);
  file.close();
}

}  // namespace arcbatt::io
