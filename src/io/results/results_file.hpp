#pragma once

#include "base/output_file.hpp"
#include "io/results/run_summary.hpp"

namespace arcbatt::io {

/// Writes the HDF5 file that docs/results.md describes. `seconds` is the run's time so far.
void write_results(const OutputFile& output, const Run& run, double seconds);

}  // namespace arcbatt::io
