#pragma once

// Scores compare a layer's objects. A program holds them as a *score map*: a table of the layer's
// shape, in which each cell of an object has its score. So scores that were taken on a whole layer
// also serve for any selection of its objects.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ops/features.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {

/// How an object stands to the cells of another layer, the marks.
enum class Tie : std::uint8_t {
  kCellsInBox,
  kGroupsInBox,
  kCellsTouching,
  kDistance,
  kCellsInLine,
  kGroupsWithin,
  kPathSteps,
  kLikeness,
  kOwnColour,
  kCovered,
  kFirstLike,
  kOffCentre,
  kEnd,
};
inline constexpr std::array<Word, static_cast<int>(Tie::kEnd)> kTieWords = {{
    {"MARKS_IN_BOX", 2, "How many marks lie in the object's box."},
    {"GROUPS_IN_BOX", 4, "How many groups of marks reach into its box."},
    {"MARKS_TOUCHING", 4, "How many marks of others touch it."},
    {"STEPS_TO_MARK", 4, "The steps from its box to the nearest mark of another."},
    {"MARKS_IN_LINE", 5, "How many marks outside its box share a row or a column with it."},
    {"GROUPS_WITHIN", 2, "How many groups of marks have a cell in it."},
    {"STEPS_ALONG", 5, "The steps to it from a mark through the objects' cells, or -1."},
    {"SHAPE_LIKENESS", 4,
     "The percentage of its box that has the marks' shape, scaled, less 1 if turned. 0 for a mark "
     "or a single cell."},
    {"MARKS_OF_ITS_COLOUR", 4, "How many marks have its colour."},
    {"COLOURS_COVERED", 3, "How many of the marks' colours lie under its own."},
    {"FIRST_LIKE_MARK", 5, "How many of the marks' colours are met before its own."},
    {"OFF_CENTRE", 5, "The half steps from its centre to that of the marks."},
}};

/// Each odd one keeps the objects that the one before it drops.
enum class Sieve : std::uint8_t {
  kHighest,
  kNotHighest,
  kLowest,
  kNotLowest,
  kOddest,
  kNotOddest,
  kCommonest,
  kNotCommonest,
  kSecondHighest,
  kNotSecondHighest,
  kSecondLowest,
  kNotSecondLowest,
  kMedian,
  kNotMedian,
  kEnd,
};
inline constexpr std::array<Word, static_cast<int>(Sieve::kEnd)> kSieveWords = {{
    {"TOP_SCORE", 1, "Sieves: is the highest."},
    {"BUT_TOP_SCORE", 3, "Is not the highest."},
    {"LOW_SCORE", 2, "Is the lowest."},
    {"BUT_LOW_SCORE", 3, "Is not the lowest."},
    {"ODDEST_SCORE", 2, "Is the one that the fewest share."},
    {"BUT_ODDEST_SCORE", 5, "Is not the one that the fewest share."},
    {"USUAL_SCORE", 2, "Is the one that the most share."},
    {"BUT_USUAL_SCORE", 4, "Is not the one that the most share."},
    {"SECOND_TOP_SCORE", 6, "Is the second highest."},
    {"BUT_SECOND_TOP_SCORE", 10, "Is not the second highest."},
    {"SECOND_LOW_SCORE", 7, "Is the second lowest."},
    {"BUT_SECOND_LOW_SCORE", 10, "Is not the second lowest."},
    {"MEDIAN_SCORE", 7, "Is the median."},
    {"BUT_MEDIAN_SCORE", 10, "Is not the median."},
}};

enum class Sum : std::uint8_t { kCount, kShared, kTotal, kKinds, kEnd };
inline constexpr std::array<Word, static_cast<int>(Sum::kEnd)> kSumWords = {{
    {"HOW_MANY", 1, "Sums: the count."},
    {"SHARED_SCORE", 1, "The score that all share (or -1)."},
    {"TOTAL_SCORE", 3, "The sum of the scores."},
    {"DISTINCT_SCORES", 5, "The number of different scores."},
}};

/// One constant for each word of each list, with its position there as its value.
std::vector<Constant> constants_of(std::initializer_list<std::span<const Word>> lists);

/// A byte for each object. Amounts too large for that give way to their ranks.
std::vector<int> scores_of(const Scene& scene, const Trait& trait);
std::vector<int> scores_of(const Scene& scene, Tie tie, const Grid& marks);
/// What a score map says of each object. Where it says nothing, the score is 0.
std::vector<int> read_scores(const Objects& objects, const Grid& map);

/// For each score, bit `n` says whether sieve `n` keeps it.
void pass_sieves(std::span<const int> scores, std::vector<std::uint16_t>& passes);
int sum_of(std::span<const int> scores, Sum sum);

}  // namespace arcbatt::ops
