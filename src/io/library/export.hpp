#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "search/library/entry.hpp"

namespace arcbatt::io {

enum class Programs : std::uint8_t {
  kDistinct,  ///< Each text once, whichever tasks have it.
  kFitting,   ///< Those that fit their task, for each task that they fit.
  kBest,      ///< Each task's first.
  kEvery,     ///< All, for each task that has them.
};

struct ExportOptions {
  Programs programs = Programs::kDistinct;
  bool arc_dsl_only = false;                    ///< Leaves out programs with extensions.
  std::size_t keep = search::Shelf::kCapacity;  ///< For each task, of those that are left.
};

struct SolverText {
  std::string text;
  std::size_t programs = 0;
};

/// A solver file, with names from `program_name`. Fits come first, and among the fits and the rest
/// every task's best comes before any second best.
SolverText export_library(std::span<const search::Shelf> shelves, const ExportOptions& options);

}  // namespace arcbatt::io
