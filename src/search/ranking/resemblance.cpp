#include "search/ranking/resemblance.hpp"

#include <algorithm>
#include <utility>

#include "search/pair_statistics.hpp"

namespace arcbatt::search {
namespace {

using Pattern = std::uint64_t;
using Patterns = Resemblance::Patterns;

constexpr std::size_t kMostDemosCompared = 6;
constexpr std::size_t kMostAnswersCompared = 3;
/// From this kind on, a pattern is what the input has round a cell and then the cell's new colour.
/// It is new only if the demos give the same surroundings another colour.
constexpr std::size_t kFirstConditional = 7;
constexpr int kOutside = 15;

void sort_distinct(std::vector<Pattern>& patterns) {
  std::ranges::sort(patterns);
  patterns.erase(std::unique(patterns.begin(), patterns.end()), patterns.end());
}

Patterns patterns_of(const arc::Grid& given, const arc::Grid& output) {
  const arc::Grid& input = ops::same_shape(given, output) ? given : output;
  const Pattern ground = static_cast<std::uint8_t>(ops::Census(given).commonest());
  // Each cell as its old and its new colour, within a rim.
  const int width = output.width + 2;
  std::vector<std::uint8_t> cells((output.height + 2) * width, 17 * kOutside);
  ops::for_each_place(output, [&](ops::Offset p) {
    cells[(p.i + 1) * width + p.j + 1] = 16 * ops::at(input, p) + ops::at(output, p);
  });
  const std::array<int, 9> window = {0,      1,         width,      width + 1, -1,
                                     -width, width - 1, -width - 1, 1 - width};
  Patterns patterns;
  std::pair<Pattern, Pattern> last{~Pattern{0}, 0};
  ops::for_each_place(output, [&](ops::Offset p) {
    const std::uint8_t* const centre = &cells[(p.i + 1) * width + p.j + 1];
    Pattern olds = 0, news = 0;
    for (int n = 8; n >= 0; --n) {
      olds = olds << 4 | centre[window[n]] >> 4;
      news = news << 4 | (centre[window[n]] & 15);
    }
    if (std::exchange(last, {olds, news}) == std::pair(olds, news)) return;
    const Pattern own = news & 15;
    Pattern changes = 0, likeness = 0, fates = 0;
    for (int n = 0; n < 9; ++n) {
      const Pattern was = olds >> 4 * n & 15, is = news >> 4 * n & 15;
      changes = 2 * changes + (was != is ? 1 : 0);
      likeness = 4 * likeness + (is == ground || is == kOutside ? 0 : is == own ? 1 : 2);
      if (n < 4) {
        fates = 16 * fates + (was == ground ? 8 : 0) + (is == ground ? 4 : 0) +
                (was == is ? 2 : 0) + (is == own ? 1 : 0);
      }
    }
    constexpr Pattern kSquare = 0xffff, kCross = 0xff0fff;
    const std::array<Pattern, Resemblance::kPatternKinds> found = {
        *centre,
        news & kSquare,
        (olds & kSquare) << 16 | (news & kSquare),
        changes,
        likeness,
        fates,
        likeness << 9 | changes,
        (olds & kCross) << 4 | own,
        olds << 4 | own};
    for (std::size_t kind = 0; kind < found.size(); ++kind) patterns[kind].push_back(found[kind]);
  });
  for (auto& each : patterns) sort_distinct(each);
  return patterns;
}

int count_new(std::size_t kind, const std::vector<Pattern>& patterns,
              const std::vector<Pattern>& known) {
  return static_cast<int>(std::ranges::count_if(patterns, [&](Pattern pattern) {
    if (std::ranges::binary_search(known, pattern)) return false;
    const auto kin = std::ranges::lower_bound(known, pattern >> 4 << 4);
    return kind < kFirstConditional || (kin != known.end() && *kin >> 4 == pattern >> 4);
  }));
}

std::uint64_t cost_of(const arc::Grid& input, const arc::Grid& output) {
  return statistics_cost(input, output) + output.cells.size() / 8;
}

}  // namespace

Resemblance::Resemblance(const Problem& task, Budget& budget) : task_(task) {
  std::vector<Patterns> demos;
  for (std::size_t n = 0; n < std::min(task.demos(), kMostDemosCompared); ++n) {
    const learn::Features statistics = statistics_of(task.inputs[n], task.outputs[n]);
    if (n == 0) lowest_ = highest_ = statistics;
    for (std::size_t k = 0; k < statistics.size(); ++k) {
      lowest_[k] = std::min(lowest_[k], statistics[k]);
      highest_[k] = std::max(highest_[k], statistics[k]);
    }
    demos.push_back(patterns_of(task.inputs[n], task.outputs[n]));
    budget.spend(2 * cost_of(task.inputs[n], task.outputs[n]));
  }
  for (std::size_t kind = 0; kind < kPatternKinds; ++kind) {
    const auto all_but = [&](const Patterns* left_out) {
      std::vector<Pattern> all;
      for (const Patterns& demo : demos) {
        if (&demo == left_out) continue;
        const auto added = all.insert(all.end(), demo[kind].begin(), demo[kind].end());
        std::inplace_merge(all.begin(), added, all.end());
      }
      return all;
    };
    std::int64_t unseen = 0;
    for (const Patterns& demo : demos) unseen += count_new(kind, demo[kind], all_but(&demo));
    known_[kind] = all_but(nullptr);
    usual_novelty_[kind] = learn::share(unseen, std::ssize(known_[kind]));
  }
}

learn::Features Resemblance::features_of(const arc::Grid& input, const arc::Grid& answer) const {
  learn::Features features;
  const learn::Features statistics = statistics_of(input, answer);
  int broken = 0, strayed = 0;
  for (std::size_t k = 0; k < statistics.size(); ++k) {
    const int beyond = std::max({lowest_[k] - statistics[k], statistics[k] - highest_[k], 0});
    const bool breaks = lowest_[k] == highest_[k] && beyond > 0;
    features.insert(features.end(), {learn::flag(breaks), learn::magnitude(beyond)});
    broken += breaks ? 1 : 0;
    strayed += beyond;
  }
  features.insert(features.end(), {2 * broken, learn::magnitude(strayed)});
  const Patterns patterns = patterns_of(input, answer);
  for (std::size_t kind = 0; kind < kPatternKinds; ++kind) {
    const int unseen = count_new(kind, patterns[kind], known_[kind]);
    const int novelty = learn::share(unseen, std::ssize(patterns[kind]));
    features.insert(features.end(),
                    {learn::magnitude(unseen), novelty, std::max(novelty - usual_novelty_[kind], 0),
                     usual_novelty_[kind], learn::flag(unseen == 0),
                     learn::flag(unseen > 0 && usual_novelty_[kind] == 0)});
  }
  return features;
}

learn::Features Resemblance::features(std::span<const arc::Grid> answers, Budget& budget) const {
  learn::Features sums(2 * lowest_.size() + 2 + 6 * kPatternKinds);
  std::size_t count = 0;
  for (std::size_t n = 0; n < answers.size() && count < kMostAnswersCompared; ++n) {
    if (!is_searchable(answers[n])) continue;
    const arc::Grid& input = task_.inputs[task_.demos() + n];
    std::ranges::transform(features_of(input, answers[n]), sums, sums.begin(), std::plus());
    budget.spend(cost_of(input, answers[n]));
    ++count;
  }
  for (int& sum : sums) sum /= std::max(static_cast<int>(count), 1);
  return sums;
}

}  // namespace arcbatt::search
