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
  bool adds_pictures = true;  ///< Whether it breeds litters.
};

}  // namespace arcbatt::search::evolution
