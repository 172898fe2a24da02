#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"
#include "io/results/run_summary.hpp"

// The parts that the HDF5 files of `run` and `solve` share.
namespace arcbatt::io {

/// The attributes, and the tables of ranks, kernels and primitives. `kind` is the command.
void write_job(Hdf5File& file, const std::string& kind, const Provenance& provenance,
               const Effort& effort, const JobSummary& summary, double seconds);

/// The tasks' own grids, with the test outputs that are known.
void write_grids(Hdf5File& file, const TaskSet& set);

std::string task_outcome(bool fitted, bool timed_out, bool skipped);
/// For a table with a row for each task.
void add_score_columns(Hdf5Table& table, const TaskSet& set, const JobSummary& summary);

/// The table `answers`, and the cells that it points into.
class AnswerRows {
 public:
  struct Row {
    std::uint32_t task, test, attempt;
    int height, width;
    std::int64_t offset;
  };

  void add(std::uint32_t task, std::uint32_t attempt, std::span<const arc::Grid> grids);

  [[nodiscard]] const Row& operator[](std::size_t row) const { return rows_[row]; }
  [[nodiscard]] Hdf5Table table() const;
  [[nodiscard]] std::span<const std::int8_t> cells() const { return cells_; }

 private:
  std::vector<Row> rows_;
  std::vector<std::int8_t> cells_;
};

}  // namespace arcbatt::io
