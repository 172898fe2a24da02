#pragma once

#include <string>
#include <vector>

#include "engine/battery.hpp"
#include "io/bad_inputs.hpp"
#include "io/library/export.hpp"

namespace arcbatt::io {

/// The solvers that a job has read.
struct SolverSet {
  std::vector<engine::SourceFile> sources;
  engine::Battery battery;
  std::vector<std::string> files;  ///< The files and libraries that were read.
};

/// Reads files, libraries and folders of `*.py`, in the order of the arguments and then of sorted
/// paths. A file that is named twice is read once, and no paths means the embedded battery. Throws
/// `InputError` if no solver loads. Otherwise `warn` is told of a file that yields none, unless the
/// battery's rejections say why. Without it or `leave_out`, that is an error too.
SolverSet load_solvers(const std::vector<std::string>& paths,
                       Programs of_libraries = Programs::kDistinct, const LeaveOut& leave_out = {},
                       const LeaveOut& warn = {});

}  // namespace arcbatt::io
