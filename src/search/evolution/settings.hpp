#pragma once

#include <cstdint>

#include "lang/limits.hpp"

namespace arcbatt::engine {
class Differs;
}

namespace arcbatt::search::evolution {

/// An evaluation's work, unless the user gives another.
constexpr std::uint64_t kUsualWork = 10'000'000;

struct Settings {
  std::uint64_t seed = 0;
  lang::Limits budget{kUsualWork};
  engine::Differs* differs = nullptr;
  int tweaks = 2;  ///< The most mutants in a generation that need the interpreter.
  /// A program that takes the interpreter more ticks than this on a grid is tweaked less often.
  std::uint32_t tweak_ticks = 40'000;
  bool takes_lookups = true;  ///< Whether a seed may read more of `S` than facts.
};

}  // namespace arcbatt::search::evolution
