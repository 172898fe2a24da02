#pragma once

namespace arcbatt::cli {

/// The whole of `arcbatt`. Returns the exit status: 0, 1 for a failure, or 2 for bad input.
int run_program(int argc, const char* const* argv);

}  // namespace arcbatt::cli
