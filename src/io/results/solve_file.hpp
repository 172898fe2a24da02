#pragma once

#include "base/output_file.hpp"
#include "io/results/solve_summary.hpp"

namespace arcbatt::io {

class Hdf5File;

/// Writes the HDF5 file that docs/results.md describes. `seconds` is the job's time so far.
void write_results(const OutputFile& output, const Solve& solve, double seconds);

/// The tables of tasks, answers and programs.
void write_findings(Hdf5File& file, const Solve& solve);

}  // namespace arcbatt::io
