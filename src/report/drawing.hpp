#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "arc/grid.hpp"

// Grids on a terminal.
namespace arcbatt::report {

/// Cells that a drawing may have besides colours. The first is a layer's `CLEAR`.
constexpr std::int8_t kNothing = -1;
constexpr std::int8_t kPlace = INT8_MIN;  ///< In a set of places, which has no colours.
constexpr int kLastColour = 14;

/// A grid with its caption.
struct Drawing {
  std::string caption;
  arc::Grid grid;
  const arc::Grid* expected = nullptr;  ///< Cells that differ from it are marked.
};

enum class Palette : std::uint8_t { kDigits, kIndexed, kExact };

struct Terminal {
  Palette palette = Palette::kDigits;
  std::size_t columns = 0;
};

enum class Tone : std::uint8_t { kStrong, kFaint, kGood, kBad };

/// "3x4".
std::string shape_text(const arc::Grid& grid);

/// A digit, `a` to `e` for 10 to 14, `.` for nothing, `#` for a place, and else `?`.
char letter_of(std::int8_t cell);

/// `text` must be printable already.
std::string styled(const Terminal& terminal, Tone tone, const std::string& text);

/// The drawings side by side under their captions, in as many bands as the width needs.
std::string draw(const Terminal& terminal, std::span<const Drawing> drawings, std::size_t indent);

}  // namespace arcbatt::report
