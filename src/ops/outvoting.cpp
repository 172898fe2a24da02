// Correcting the cells that break a layer's regularities, when nothing says which they are.

#include <cmath>
#include <utility>

#include "ops/overlaps.hpp"
#include "ops/repair.hpp"

namespace arcbatt::ops {
namespace {

/// Cells that should be alike, and what it costs to say that they are.
struct Poll {
  Grid result;
  double bits = 0;
};

/// Each cell takes the commonest colour of its class. In a tie the colour that is rarer in the
/// whole layer loses, as noise is rare.
template <class Classify>
Poll poll(const Grid& layer, int classes, Classify class_of) {
  std::vector<Census> votes(classes);
  for_each_cell(layer, [&](Offset place, Colour colour) { votes[class_of(place)].add(colour); });
  const Census census(layer);
  std::vector<Colour> winners(classes, kClear);
  double right = 0;
  for (int n = 0; n < classes; ++n) {
    std::pair best(0, kLongestSide * kLongestSide);
    for (Colour colour = 0; colour < kColours; ++colour) {
      const std::pair merit(votes[n].counts[colour], census.counts[colour]);
      if (merit <= best) continue;
      best = merit;
      winners[n] = colour;
    }
    right += best.first;
  }
  Poll outcome{layer};
  for_each_place(layer,
                 [&](Offset place) { at(outcome.result, place) = winners[class_of(place)]; });
  const double cells = census.cells() + 1, wrong = cells - right;
  const double colour_bits = std::log2(std::max(census.colours(), 2));
  outcome.bits = classes * colour_bits + wrong * (std::log2(cells / wrong) + colour_bits - 1) +
                 right * std::log2(cells / (right + 1));
  return outcome;
}

/// The likeliest periods along `step`, and the side itself, which is no period.
std::vector<int> likely_periods(const Grid& layer, const Overlaps& overlaps, Offset step) {
  constexpr int kMost = 4;
  const int side = step.i != 0 ? layer.height : layer.width;
  std::vector<std::pair<double, int>> rates;
  for (int period = 1; period * 2 <= side + 1 && period < side; ++period) {
    const Agreement accord = overlaps.compare(
        {kNoTurn, step * period}, {0, 0, layer.height, layer.width}, layer.height * layer.width);
    rates.emplace_back((accord.clashes + 1.0) / (accord.matches + accord.clashes + 1), period);
  }
  std::ranges::sort(rates);
  std::vector<int> periods;
  for (int n = 0; n < std::ssize(rates) && n < kMost; ++n) periods.push_back(rates[n].second);
  // A single line has no other way to be regular.
  if (periods.empty() || std::min(layer.height, layer.width) > 1) periods.push_back(side);
  return periods;
}

Grid outvote_by_periods(const Grid& layer) {
  const Overlaps overlaps(layer);
  const std::vector<int> widths = likely_periods(layer, overlaps, {0, 1});
  Poll best;
  for (const int height : likely_periods(layer, overlaps, {1, 0})) {
    for (const int width : widths) {
      if (height == layer.height && width == layer.width) continue;
      Poll outcome = poll(layer, height * width,
                          [&](Offset place) { return place.i % height * width + place.j % width; });
      if (best.result.cells.empty() || outcome.bits < best.bits) best = std::move(outcome);
    }
  }
  return best.result.cells.empty() ? layer : best.result;
}

Grid outvote_by_bands(const Grid& layer) {
  const Poll rows = poll(layer, layer.height, [](Offset place) { return place.i; });
  const Poll columns = poll(layer, layer.width, [](Offset place) { return place.j; });
  return rows.bits <= columns.bits ? rows.result : columns.result;
}

/// A class for each row.
struct Kinds {
  std::vector<int> of;
  int count = 0;

  [[nodiscard]] double bits() const { return static_cast<double>(of.size()) * std::log2(count); }
};

/// Each row joins the class whose first row in `models` it is likest, or starts one if more than
/// `percent` of its cells differ from that.
Kinds kinds_of_rows(const Grid& layer, const Grid& models, int percent) {
  Kinds kinds;
  std::vector<int> firsts;
  for (int i = 0; i < layer.height; ++i) {
    int best = kinds.count, least = layer.width * percent / 100 + 1;
    for (int kind = 0; kind < kinds.count; ++kind) {
      int differences = 0;
      for (int j = 0; j < layer.width; ++j) {
        const Colour cell = at(layer, {i, j});
        differences += cell != kClear && cell != at(models, {firsts[kind], j}) ? 1 : 0;
      }
      if (differences >= least) continue;
      least = differences;
      best = kind;
    }
    if (best == kinds.count) firsts.push_back(i);
    kinds.count = static_cast<int>(firsts.size());
    kinds.of.push_back(best);
  }
  return kinds;
}

Grid outvote_by_twins(const Grid& layer) {
  const Grid across = turned(layer, kDmirror);
  Poll best;
  for (const int percent : {10, 17, 25, 35}) {
    // The second round compares with rows that the first has cleaned.
    Grid models = layer;
    for (int round = 0; round < 2; ++round) {
      const Kinds rows = kinds_of_rows(layer, models, percent);
      const Kinds columns = kinds_of_rows(across, turned(models, kDmirror), percent);
      Poll outcome = poll(layer, rows.count * columns.count, [&](Offset place) {
        return rows.of[place.i] * columns.count + columns.of[place.j];
      });
      outcome.bits += rows.bits() + columns.bits();
      models = outcome.result;
      if (best.result.cells.empty() || outcome.bits < best.bits) best = std::move(outcome);
    }
  }
  return best.result;
}

/// The turns that nearly hold and cover most of the layer, or with `are_centred` all of it.
std::vector<Overlay> near_symmetries(const Grid& layer, const Overlaps& overlaps,
                                     bool are_centred) {
  constexpr std::size_t kMost = 15;
  const Box all{0, 0, layer.height, layer.width};
  const Offset reach = are_centred ? Offset{} : Offset{all.height / 3, all.width / 3};
  std::vector<std::pair<double, Overlay>> rated;
  for (int turn = 0; turn < kNoTurn; ++turn) {
    if (are_centred && swaps_sides(turn) && all.height != all.width) continue;
    for_each_place(Box{-reach.i, -reach.j, 2 * reach.i + 1, 2 * reach.j + 1}, [&](Offset corner) {
      const Overlay overlay{turn, corner};
      // A mirror that slides along its axis is a glide.
      const Offset middle{all.height / 2, all.width / 2};
      if (turn < kRot90 && overlaps.origin(overlay, overlaps.origin(overlay, middle)) != middle)
        return;
      const int most_clashes = all.area() / (are_centred ? 2 : 3);
      const Agreement accord = overlaps.compare(overlay, all, most_clashes);
      if (accord.clashes > most_clashes) return;
      rated.emplace_back((accord.clashes + 1.0) / (accord.clashes + accord.ink_matches + 1),
                         overlay);
    });
  }
  std::ranges::stable_sort(rated, {}, [](const auto& entry) { return entry.first; });
  std::vector<Overlay> best;
  for (const auto& [rate, overlay] : rated) {
    if (best.size() == kMost || rate > rated[0].first * 1.3 + 0.15) break;
    best.push_back(overlay);
  }
  return best;
}

/// How often some cells' images agree with them.
struct Record {
  int seen = 0;
  int confirmed = 0;

  void add(bool agrees) {
    ++seen;
    confirmed += agrees ? 1 : 0;
  }
  [[nodiscard]] double trust(double prior) const {
    constexpr int kPriorWeight = 8;
    return (confirmed + kPriorWeight * prior) / (seen + kPriorWeight);
  }
};

Grid outvote_by_mirrors(const Grid& layer, bool are_centred) {
  const Overlaps overlaps(layer);
  const std::vector<Overlay> symmetries = near_symmetries(layer, overlaps, are_centred);
  const auto each_image = [&](Offset place, auto visit) {
    for (const Overlay overlay : symmetries) {
      const Offset image = overlaps.origin(overlay, place);
      if (peek(layer, image) != kClear) visit(image);
    }
  };
  // An object or a colour that its images seldom bear out is probably a blot or noise.
  const Objects objects(layer, Reading::kSides);
  std::array<Record, kColours> colours{};
  std::vector<Record> records(objects.size());
  for_each_cell(layer, [&](Offset place, Colour colour) {
    each_image(place, [&](Offset image) {
      colours[colour].add(at(layer, image) == colour);
      records[objects.owner(place)].add(at(layer, image) == colour);
    });
  });
  Grid result = layer;
  for_each_place(layer, [&](Offset place) {
    std::array<double, kColours> votes{};
    const auto vote = [&](Offset voter) {
      const Colour colour = at(layer, voter);
      const double trust = records[objects.owner(voter)].trust(colours[colour].trust(0.5));
      votes[colour] += trust * trust;
    };
    if (at(layer, place) != kClear) vote(place);
    each_image(place, vote);
    const auto* const most = std::ranges::max_element(votes);
    if (*most > 0) at(result, place) = static_cast<Colour>(most - votes.begin());
  });
  return result;
}

}  // namespace

Grid outvote(const Grid& layer, Ballot ballot) {
  if (!Overlaps::can_hold(layer)) return {};
  const auto ring = [&](Offset place) {
    return std::min({place.i, place.j, layer.height - 1 - place.i, layer.width - 1 - place.j});
  };
  switch (ballot) {
    case Ballot::kPeriods: return outvote_by_periods(layer);
    case Ballot::kRings: return poll(layer, layer.height, ring).result;
    case Ballot::kTwins: return outvote_by_twins(layer);
    case Ballot::kBands: return outvote_by_bands(layer);
    default: return outvote_by_mirrors(layer, ballot == Ballot::kCentre);
  }
}

}  // namespace arcbatt::ops
