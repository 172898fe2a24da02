// Scoring objects, and choosing and counting them by their scores.

#include "ops/scores.hpp"

#include <bit>
#include <cstdlib>
#include <numeric>

namespace arcbatt::ops {
namespace {

constexpr int kHighestScore = INT8_MAX;

std::vector<int> distinct(std::vector<int> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::vector<int> as_bytes(std::vector<int> amounts) {
  if (amounts.empty() || std::ranges::max(amounts) <= kHighestScore) return amounts;
  const std::vector<int> order = distinct(amounts);
  for (int& amount : amounts) {
    amount = std::min<int>(std::ranges::lower_bound(order, amount) - order.begin(), kHighestScore);
  }
  return amounts;
}

/// A code has the same byte in every grid, unless another in its grid took that first.
std::vector<int> codes_as_bytes(std::vector<int> codes) {
  std::array<int, kHighestScore> holders{};
  holders.fill(-1);
  for (int& code : codes) {
    int byte = code % kHighestScore;
    for (int tries = 0; tries < kHighestScore && holders[byte] >= 0 && holders[byte] != code;
         ++tries) {
      byte = (byte + 1) % kHighestScore;
    }
    holders[byte] = code;
    code = byte;
  }
  return codes;
}

using ByColour = std::array<int, kColours>;

/// For each pair of colours, how surely the first lies on the second: most if it is on the rim of
/// the other's box and that has no gap, and else by how briefly it interrupts a line of the other.
std::array<ByColour, kColours> signs_of_cover(const Grid& layer) {
  constexpr int kSurest = 4 * kLongestSide;
  std::array<ByColour, kColours> brevity{};
  for_each_cell(layer, [&](Offset start, Colour under) {
    for (const Offset step : {kSteps[1], kSteps[3], kSteps[5], kSteps[7]}) {
      int length = 1;
      const auto colour_at = [&](int n) { return peek(layer, start + step * n); };
      while (colour_at(length) != kClear && colour_at(length) != under) ++length;
      if (colour_at(length) != under) continue;
      // A diagonal also cuts the corner of a bend, and so counts least.
      const bool goes_on = colour_at(-1) == under || colour_at(length + 1) == under;
      const int weight = (goes_on ? 3 : step.i * step.j == 0 ? 2 : 1) * kLongestSide - length;
      for (int n = 1; n < length; ++n) {
        brevity[colour_at(n)][under] = std::max(brevity[colour_at(n)][under], weight);
      }
    }
  });
  for (const Object& object : Objects(layer, Reading::kByColour)) {
    const Box& box = object.box;
    const Box inside{box.top + 1, box.left + 1, box.height - 2, box.width - 2};
    const Colour under = at(layer, object.places[0]);
    Census rim;
    bool is_whole = true;
    for_each_place(box, [&](Offset place) {
      if (inside.contains(place)) return;
      rim.add(at(layer, place));
      is_whole &= at(layer, place) != kClear;
    });
    for (int over = 0; over < kColours; ++over) {
      if (is_whole && rim.counts[over] > 0) brevity[over][under] += kSurest;
    }
  }
  return brevity;
}

ByColour colours_covered(const Grid& layer) {
  const std::array<ByColour, kColours> signs = signs_of_cover(layer);
  std::array<unsigned, kColours> below{};
  for (int round = 0; round < kColours; ++round) {
    for (int a = 0; a < kColours; ++a) {
      for (int b = 0; b < kColours; ++b) {
        if (signs[a][b] > signs[b][a]) below[a] |= below[b] | 1U << b;
      }
    }
  }
  ByColour counts{};
  std::ranges::transform(below, counts.begin(), [](unsigned set) { return std::popcount(set); });
  return counts;
}

ByColour order_met(const Grid& layer) {
  ByColour order{};
  order.fill(kColours);
  int next = 0;
  for_each_cell(layer, [&](Offset, Colour colour) {
    if (order[colour] == kColours) order[colour] = next++;
  });
  return order;
}

int groups_met(const Object& object, const Objects& groups, bool is_by_box) {
  std::vector<int> met = {Objects::kNone};
  const auto meet = [&](Offset place) {
    if (groups.owner(place) != met.back()) met.push_back(groups.owner(place));
  };
  is_by_box ? for_each_place(object.box, meet) : void(std::ranges::for_each(object.places, meet));
  return static_cast<int>(distinct(std::move(met)).size()) - 1;
}

int tie_to_cells(const Objects& objects, int n, Tie tie, const std::vector<Offset>& marks) {
  const Box& box = objects[n].box;
  int count = 0;
  int nearest = kHighestScore;
  for (const Offset mark : marks) {
    const int rows = std::max({box.top - mark.i, mark.i - box.bottom(), 0});
    const int columns = std::max({box.left - mark.j, mark.j - box.right(), 0});
    if (tie == Tie::kCellsInBox) {
      count += rows + columns == 0 ? 1 : 0;
    } else if (tie == Tie::kCellsInLine) {
      count += (rows == 0) != (columns == 0) ? 1 : 0;
    } else if (objects.owner(mark) != n) {
      nearest = std::min(nearest, rows + columns);
      const auto reaches = [&](Offset step) { return objects.owner(mark + step) == n; };
      count += rows <= 1 && columns <= 1 && std::ranges::any_of(kSteps, reaches) ? 1 : 0;
    }
  }
  return tie == Tie::kDistance ? nearest : count;
}

std::vector<int> steps_along(const Scene& scene, const Grid& marks) {
  std::vector<int> steps(scene.size(), -1);
  Grid open = scene.layer();
  std::vector<std::pair<Offset, int>> queue;
  const auto reach = [&](Offset place, int count) {
    queue.emplace_back(place, count);
    if (peek(open, place) == kClear) return;
    at(open, place) = kClear;
    int& own = steps[scene.objects().owner(place)];
    if (own < 0) own = count;
  };
  for_each_cell(marks, [&](Offset place, Colour) { reach(place, 0); });
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [place, count] = queue[next];
    for (const Offset step : kSteps) {
      if (peek(open, place + step) != kClear) reach(place + step, count + 1);
    }
  }
  return steps;
}

/// `key` is the marks in their box. A turn counts a little against it.
int likeness(const Grid& cut, const Grid& key) {
  int best = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    const Grid own = turned(cut, turn);
    int same = 0;
    for_each_place(own, [&](Offset p) {
      const Colour mark = at(key, {(2 * p.i + 1) * key.height / (2 * own.height),
                                   (2 * p.j + 1) * key.width / (2 * own.width)});
      same += (mark == kClear) == (at(own, p) == kClear) ? 1 : 0;
    });
    best = std::max(best, 100 * same / (own.height * own.width) - (turn == kNoTurn ? 0 : 1));
  }
  return best;
}

Grid score_map(const Scene& scene, const std::vector<int>& scores) {
  if (static_cast<int>(scores.size()) != scene.size()) return {};
  Grid map = blank_like(scene.layer());
  for (int n = 0; n < scene.size(); ++n) {
    for (const Offset place : scene[n].places) at(map, place) = static_cast<Colour>(scores[n]);
  }
  return map;
}

Grid score(const Grid& layer, Reading reading, const Trait& trait) {
  const Scene scene(layer, reading);
  return score_map(scene, scores_of(scene, trait));
}

Grid score_marks(const Grid& layer, Reading reading, Tie tie, const Grid& marks) {
  const Scene scene(layer, reading);
  return score_map(scene, scores_of(scene, tie, marks));
}

template <class Keeps>
Grid sift_by(const Grid& layer, Reading reading, const Numbers& map, Keeps keeps) {
  const Scene scene(layer, reading);
  const std::vector<int> scores = read_scores(scene.objects(), map);
  std::vector<std::uint16_t> passes;
  pass_sieves(scores, passes);
  Flags chosen(scores.size());
  for (int n = 0; n < scene.size(); ++n) chosen[n] = keeps(n, scores[n], passes[n]);
  return scene.keeping(chosen);
}

Grid sift(const Grid& layer, Reading reading, const Numbers& map, Sieve sieve) {
  return sift_by(layer, reading, map,
                 [=](int, int, unsigned passes) { return passes >> static_cast<int>(sieve) & 1; });
}
Grid scoring(const Grid& layer, Reading reading, const Numbers& map, int wanted) {
  return sift_by(layer, reading, map, [=](int, int own, unsigned) { return own == wanted; });
}
Grid first_object(const Grid& layer, Reading reading) {
  return sift_by(layer, reading, {}, [](int n, int, unsigned) { return n == 0; });
}

Grid tally(const Grid& layer, Reading reading, const Numbers& map, Sum sum) {
  return blank(1, 1, static_cast<Colour>(sum_of(read_scores(Objects(layer, reading), map), sum)));
}

}  // namespace

std::vector<Constant> constants_of(std::initializer_list<std::span<const Word>> lists) {
  std::vector<Constant> constants;
  for (const std::span<const Word> words : lists) {
    int value = 0;
    for (const Word& word : words) constants.push_back({word.name, value++, word.help});
  }
  return constants;
}

std::vector<int> scores_of(const Scene& scene, const Trait& trait) {
  if (trait.size() != 1 || trait[0] < 0 || trait[0] >= static_cast<int>(Feature::kEnd)) {
    return scene.values(trait);
  }
  const auto feature = static_cast<Feature>(trait[0]);
  const std::vector<int>& values = scene.values(feature);
  return word_for(feature).kind == Kind::kCode ? codes_as_bytes(values) : as_bytes(values);
}

std::vector<int> scores_of(const Scene& scene, Tie tie, const Grid& marks) {
  constexpr int kMostObjects = 1024;
  if (scene.size() > kMostObjects) return {};
  std::vector<int> scores(scene.size());
  const auto score_each = [&](auto measure) {
    for (int n = 0; n < scene.size(); ++n) scores[n] = measure(n);
  };
  if (tie == Tie::kGroupsInBox || tie == Tie::kGroupsWithin) {
    const Objects groups(marks, Reading::kCorners);
    score_each([&](int n) { return groups_met(scene[n], groups, tie == Tie::kGroupsInBox); });
  } else if (tie == Tie::kCovered || tie == Tie::kFirstLike) {
    const ByColour table = tie == Tie::kCovered ? colours_covered(marks) : order_met(marks);
    score_each([&](int n) { return table[scene.values(Feature::kColour)[n]]; });
  } else if (tie == Tie::kPathSteps) {
    scores = steps_along(scene, marks);
  } else if (tie == Tie::kOwnColour) {
    const Census census(marks);
    score_each([&](int n) { return census.counts[scene.values(Feature::kColour)[n]]; });
  } else if (tie == Tie::kLikeness) {
    const Grid key = part(marks, bounds(marks));
    score_each([&](int n) {
      const bool is_apart = !key.cells.empty() && peek(marks, scene[n].places[0]) == kClear;
      return is_apart && scene[n].size() > 1 ? likeness(cut_out(scene.layer(), scene[n]), key) : 0;
    });
  } else if (tie == Tie::kOffCentre) {
    const Box all = bounds(marks);
    score_each([&](int n) {
      const Box& box = scene[n].box;
      return std::abs(box.top + box.bottom() - all.top - all.bottom()) +
             std::abs(box.left + box.right() - all.left - all.right());
    });
  } else {
    std::vector<Offset> places;
    for_each_cell(marks, [&](Offset place, Colour) { places.push_back(place); });
    score_each([&](int n) { return tie_to_cells(scene.objects(), n, tie, places); });
  }
  return as_bytes(std::move(scores));
}

std::vector<int> read_scores(const Objects& objects, const Grid& map) {
  std::vector<int> scores;
  scores.reserve(objects.size());
  for (const Object& object : objects) scores.push_back(peek(map, object.places[0], 0));
  return scores;
}

void pass_sieves(std::span<const int> scores, std::vector<std::uint16_t>& passes) {
  passes.clear();
  if (scores.empty()) return;
  std::array<std::int16_t, 256> counts{};
  const auto sharers = [&](int own) -> std::int16_t& { return counts[own & 255]; };
  for (const int own : scores) ++sharers(own);
  const auto [lowest, highest] = std::ranges::minmax(scores);
  int second_lowest = INT16_MAX, second_highest = INT16_MIN, fewest = INT16_MAX, most = 0;
  for (const int own : scores) {
    if (own > lowest) second_lowest = std::min(second_lowest, own);
    if (own < highest) second_highest = std::max(second_highest, own);
    fewest = std::min<int>(fewest, sharers(own));
    most = std::max<int>(most, sharers(own));
  }
  int median = lowest;
  for (std::size_t below = sharers(median); 2 * below < scores.size();) below += sharers(++median);
  for (const int own : scores) {
    unsigned bits = 0;
    int shift = 0;
    for (const bool keeps :
         {own == highest, own == lowest, sharers(own) == fewest, sharers(own) == most,
          own == second_highest, own == second_lowest, own == median}) {
      bits |= (keeps ? 1U : 2U) << shift;
      shift += 2;
    }
    passes.push_back(static_cast<std::uint16_t>(bits));
  }
}

int sum_of(std::span<const int> scores, Sum sum) {
  int result = static_cast<int>(scores.size());
  if (sum == Sum::kTotal) result = std::accumulate(scores.begin(), scores.end(), 0);
  if (sum == Sum::kKinds)
    result = static_cast<int>(distinct({scores.begin(), scores.end()}).size());
  if (sum == Sum::kShared) {
    result = !scores.empty() && std::ranges::count(scores, scores[0]) == result ? scores[0] : -1;
  }
  return std::clamp(result, -1, kHighestScore);
}

Family scores_family() {
  return {"Scores",
          {
              operation<score>("score(layer, reading, trait)", 12,
                               "A score map: each object's cells hold its trait, or the trait's "
                               "rank if any is over 127.",
                               "scores: a score for each {reading} of {layer}: its {trait:trait}"),
              operation<score_marks>("score_marks(layer, reading, tie, marks)", 12,
                                     "A score map of how each object stands to the marks.",
                                     "scores: a score for each {reading} of {layer}: "
                                     "{tie:MARKS_IN_BOX}, where the marks are {marks}"),
              operation<sift>("sift(layer, reading, scores, sieve)", 6,
                              "The objects that a sieve keeps, by a score map.",
                              "chosen_objects: each {reading} of {layer} whose score in {scores} "
                              "{sieve:TOP_SCORE}"),
              operation<scoring>(
                  "scoring(layer, reading, scores, value)", 6, "The objects with this score.",
                  "chosen_objects: each {reading} of {layer} whose score in {scores} is {value}"),
              operation<first_object>(
                  "first_object(layer, reading)", 6, "The first object in reading order, alone.",
                  "first_one: the first {reading} of {layer}, in reading order"),
              operation<tally>("tally(layer, reading, scores, sum)", 4,
                               "One cell, which holds a sum of the objects' scores, up to 127.",
                               "total: one cell that holds {sum:HOW_MANY}, over each {reading} of "
                               "{layer}{sum|0=|, with the scores in {scores}}"),
          },
          constants_of({kTieWords, kSieveWords, kSumWords})};
}

}  // namespace arcbatt::ops
