#pragma once

// Where in the search a program is found. The models know each finder and each kind of view.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace arcbatt::search {

enum class Finder : std::uint8_t {
#define RULE(name, share) name,
#include "search/rules/rules.def"
#undef RULE
  enumeration,
  composition,
  joining,
  battery,
  evolution,
};

inline constexpr std::array kFinderNames = std::to_array<std::string_view>({
#define RULE(name, share) #name,
#include "search/rules/rules.def"
#undef RULE
    "enumeration", "composition", "joining", "battery", "evolution"});

constexpr std::string_view name_of(Finder finder) {
  return kFinderNames.at(static_cast<std::size_t>(finder));
}

enum class ViewKind : std::uint8_t {
  kWhole,  ///< The task itself, or a sample of its pairs.
  kUpright,
  kRanked,
  kRecoloured,
  kCoarse,
  kOutputPart,
  kFirstStep,
  kInPlace,
  kSomeChanges,
  kLeftOut,
  kPieces,
  kGrowth,
  kItems,
};

inline constexpr std::array kViewNames = std::to_array<std::string_view>(
    {"", "upright", "ranked", "recoloured", "coarse", "output_part", "first_step", "in_place",
     "some_changes", "left_out", "pieces", "growth", "items"});

/// The views that lead from a task to one of its subproblems.
struct Route {
  std::uint32_t kinds = 0;  ///< A bit for each `ViewKind`.
  int depth = 0;
  double bits = 0;
  std::string name{};  ///< For docstrings, as ", view upright".

  [[nodiscard]] Route then(ViewKind kind, double more_bits) const {
    if (kind == ViewKind::kWhole) return *this;
    return {kinds | 1U << static_cast<int>(kind), depth + 1, bits + more_bits,
            name + ", view " + std::string(kViewNames.at(static_cast<std::size_t>(kind)))};
  }
  [[nodiscard]] bool has(ViewKind kind) const { return (kinds >> static_cast<int>(kind) & 1) != 0; }
};

}  // namespace arcbatt::search
