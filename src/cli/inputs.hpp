#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cluster/job.hpp"
#include "io/output_kind.hpp"
#include "io/solver_set.hpp"
#include "io/submission.hpp"

namespace arcbatt::cli {

/// What rank 0 reads for `run`, `solve` or `evolve`. On the other ranks it stays empty.
struct Inputs {
  io::TaskSet set;
  io::Questions questions;
  std::optional<io::SolverSet> solvers;
  std::optional<std::vector<std::size_t>> kept;
  std::vector<engine::SourceFile> differs;

  [[nodiscard]] cluster::Job job(const JobArguments& arguments) const;
};

/// It also makes sure that the `outputs` can be written.
Inputs read_inputs(const JobArguments& arguments, const std::vector<io::Output>& outputs);

/// With warnings going to the console.
cluster::Options options_of(const JobArguments& arguments);

}  // namespace arcbatt::cli
