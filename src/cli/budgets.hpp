#pragma once

#include "lang/limits.hpp"

namespace arcbatt::cli {

/// The default of the commands that run a solver on its own task, where to meet a limit is a wrong
/// verdict. It covers what takes CPython about two seconds. On other tasks solvers run wild too
/// often.
constexpr lang::Limits kOwnTaskBudget{300'000'000, std::uint64_t{256} << 20};

}  // namespace arcbatt::cli
