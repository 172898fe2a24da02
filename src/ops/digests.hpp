#pragma once

// Pictures of a new size. The help for each is in `digests_family`.

#include <array>
#include <cstdint>

#include "ops/assembly.hpp"

namespace arcbatt::ops {

/// How a picture takes a new shape. The first are the anchors, which pad it or crop it.
enum class Refit : std::uint8_t {
  kStretched = static_cast<int>(Anchor::kEnd),
  kRepeated,
  kReflected,
  kWrapped,
  kSnaked,
  kVoted,
  kPooled,
  kWidened,
  kSpaced,
  kCornered,
  kEnd,
};
inline constexpr std::array<Word, static_cast<int>(Refit::kEnd)> kRefitWords = {{
    {"HELD_TOP_LEFT", 3, "Padded or cropped, with its top left corner kept."},
    {"HELD_BOTTOM_RIGHT", 4, "Padded or cropped, with its bottom right corner kept."},
    {"HELD_CENTRE", 3, "Padded or cropped, with its centre kept."},
    {"HELD_TOP_RIGHT", 4, "Padded or cropped, with its top right corner kept."},
    {"HELD_BOTTOM_LEFT", 4, "Padded or cropped, with its bottom left corner kept."},
    {"BY_STRETCHING", 1, "Scaled, with each cell taken from the nearest."},
    {"BY_REPEATING", 3, "Tiled."},
    {"BY_REFLECTING", 3, "Tiled with its mirror images."},
    {"BY_WRAPPING", 4, "Its cells in reading order, in rows of the new length."},
    {"BY_SNAKING", 5,
     "Its cells in reading order, in rows of the new length, with every second row reversed."},
    {"BY_VOTING", 3, "Scaled, with each cell the commonest of those that it stands for."},
    {"BY_POOLING", 2,
     "Scaled, with each cell the commonest colour of those that it stands for, and clear only "
     "where all are."},
    {"BY_WIDENING", 4, "With its middle row and column repeated, or its middle ones dropped."},
    {"BY_SPACING", 4, "Tiled, with a clear line between the copies."},
    {"BY_CORNER_PILE", 5,
     "Its four corners of the new shape, laid together with the first on top."},
}};
/// The cell at `place` of `refit(layer, shape, how)`.
Colour refitted(const Grid& layer, Offset shape, Refit how, Offset place);
Grid refit(const Grid& layer, Offset shape, Refit how);
Grid inset(const Grid& base, const Grid& layer, int margin);

enum class DroppedLines : std::uint8_t {
  kRepeats,
  kEmpty,
  kEmptyAndRepeats,
  kPlain,
  kCopies,
  kEmptyRows,
  kEmptyColumns,
  kRepeatedRows,
  kRepeatedColumns,
  kEnd,
};
inline constexpr std::array<Word, static_cast<int>(DroppedLines::kEnd)> kSurplusWords = {{
    {"REPEATED_LINES", 1, "The rows and columns that are the same as the one before."},
    {"EMPTY_LINES", 1, "The rows and columns that are all clear."},
    {"EMPTY_OR_REPEATED", 3,
     "The rows and columns that are all clear, or the same as the one before."},
    {"PLAIN_LINES", 3, "The rows and columns that are all alike."},
    {"COPIED_LINES", 4, "The rows and columns that are the same as any before."},
    {"EMPTY_ROWS", 4, "The rows that are all clear."},
    {"EMPTY_COLUMNS", 4, "The columns that are all clear."},
    {"REPEATED_ROWS", 4, "The rows that are the same as the one above."},
    {"REPEATED_COLUMNS", 4, "The columns that are the same as the one before."},
}};
Grid drop_lines(const Grid& layer, DroppedLines surplus);

enum class Crossing : std::uint8_t { kBoth, kRows, kColumns, kNeither, kEnd };
inline constexpr std::array<Word, static_cast<int>(Crossing::kEnd)> kCrossingWords = {{
    {"MARKED_LINES", 2, "The rows and columns that hold a mark."},
    {"MARKED_ROWS", 2, "The whole of each row that holds a mark."},
    {"MARKED_COLUMNS", 2, "The whole of each column that holds a mark."},
    {"UNMARKED_LINES", 2, "The rows and columns that hold no mark."},
}};
Grid keep_lines(const Grid& layer, const Grid& marks, Crossing crossing);

Grid patchwork(const Grid& layer);
Grid excerpt(const Grid& layer, const Grid& marks, Offset before, Offset after);
Grid nested_squares(const Grid& list, int core, Anchor anchor);
Grid first_places(const Numbers& order, int count);

// Layers in which what a task selects stands apart.
Grid between_lines(const Grid& layer);
Grid framed_parts(const Grid& layer);
Grid largest_solid(const Grid& layer);
Grid dense_blocks(const Grid& layer);

}  // namespace arcbatt::ops
