#pragma once

#include "base/output_file.hpp"
#include "io/results/evolve_summary.hpp"

namespace arcbatt::io {

/// Writes the HDF5 file that docs/results.md describes. `seconds` is the job's time so far.
void write_results(const OutputFile& output, const Evolve& evolve, double seconds);

}  // namespace arcbatt::io
