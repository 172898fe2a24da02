// Explains what the demos draw as a few strokes, each from the cells that meet some conditions.

#include <bit>
#include <deque>

#include "search/growth/easel.hpp"
#include "search/rules/rules.hpp"

namespace arcbatt::search {
namespace {

using namespace growth;
using namespace ops;

constexpr double kBaseBits = 10;
constexpr double kCoatBits = 3;
constexpr double kMostBits = 130;
/// A stroke that starts from what another has drawn.
constexpr double kStackingBits = 5;
constexpr std::size_t kMostPainters = 24;

/// One call of `paint_where`.
struct Coat {
  Stroke stroke;
  Conjunction conjunction;
  double bits = 0;
  std::vector<int> painting;
  int gain = 0;
};

/// How widely to look, and whether to prefer the stroke that paints most or that is best value.
struct Manner {
  int prospects = 1;
  int width = 1;
  bool is_thrifty = false;
  bool mirrors = false;
  /// How many different first strokes to follow up.
  int branches = 1;
};
constexpr std::array<Manner, 6> kManners = {{{2, 1, false, false, 1},
                                             {3, 3, true, false, 1},
                                             {3, 4, false, true, 3},
                                             {5, 6, true, true, 3},
                                             {8, 12, false, true, 5},
                                             {12, 30, true, true, 6}}};

Term tuple_of(const std::vector<Token>& words) {
  std::vector<Term> items;
  items.reserve(words.size());
  for (const auto& [value, name] : words) items.push_back(name.empty() ? value : Term::name(name));
  return Term::tuple(std::move(items));
}

class Painter {
 public:
  Painter(const Deduction& deduction, Sheet sheet)
      : deduction_(deduction),
        sheet_(std::move(sheet)),
        survey_(sheet_),
        easel_(sheet_, survey_, deduction.meter) {}

  /// Returns the sheets on which a first stroke is drawn, for others to start from.
  std::vector<Sheet> paint(const Manner& manner) {
    easel_.clear();
    const std::vector<Coat> firsts = best_coats(manner);
    std::vector<Sheet> sheets;
    std::vector<std::vector<int>> followed;
    for (const Coat& first : firsts) {
      if (std::ssize(followed) == manner.branches || deduction_.meter.is_spent()) break;
      if (std::ranges::find(followed, first.painting) != followed.end()) continue;
      followed.push_back(first.painting);
      finish(manner, rivals_of(first, firsts));
      if (followed.size() <= 2) add_stacked(first, sheets);
    }
    if (manner.is_thrifty) return sheets;
    // It costs another round, so it waits for the wider manners.
    if (manner.branches > 1) {
      easel_.clear(true);
      const std::vector<Coat> undercoats = best_coats(manner);
      if (!undercoats.empty()) add_stacked(undercoats[0], sheets);
    }
    return sheets;
  }

 private:
  [[nodiscard]] double most_bits() const {
    return std::min(kMostBits, deduction_.notebook.bits_to_beat());
  }

  void add_stacked(const Coat& coat, std::vector<Sheet>& sheets) {
    if (coat.gain == sheet_.changes || bits_of({coat}) + kStackingBits > 80) return;
    Sheet sheet = sheet_;
    sheet.layer = term_of({coat});
    sheet.bits += coat.bits + kStackingBits;

    for (int cell = 0; cell < std::ssize(coat.painting); ++cell) {
      const auto& [demo, place, index] = survey_.cells()[cell];
      if (coat.painting[cell] == kNoColour) continue;
      at(sheet.layers[demo], place) = sheet.as_layer(demo, coat.painting[cell]);
    }
    sheet.count_changes();
    sheets.push_back(std::move(sheet));
  }

  /// `coat`, and then a few that paint as much.
  static std::vector<Coat> rivals_of(const Coat& coat, const std::vector<Coat>& coats) {
    std::vector<Coat> rivals = {coat};
    for (const Coat& other : coats) {
      if (&other != &coat && other.gain >= coat.gain && rivals.size() < 6) rivals.push_back(other);
    }
    return rivals;
  }

  /// Takes the first of `rivals`, and then the best stroke each time.
  void finish(const Manner& manner, std::vector<Coat> rivals) {
    easel_.clear();
    std::vector<std::vector<Coat>> rounds;
    std::vector<Coat> coats;
    while (true) {
      const Coat& coat = rivals[0];
      // The coats that follow are seldom better value.
      const double rest = coat.bits * (easel_.open_cells() - coat.gain) / coat.gain;
      if (!coats.empty() && bits_of(coats) + coat.bits + rest / 2 > most_bits() + 20) break;
      easel_.settle(coat.painting);
      coats.push_back(coat);
      rounds.push_back(std::move(rivals));
      if (easel_.open_cells() == 0 || bits_of(coats) + 8 > most_bits()) break;
      const std::vector<Coat> next = best_coats(manner);
      if (next.empty()) break;
      rivals = rivals_of(next[0], next);
    }
    if (easel_.open_cells() > 0) return propose_draft(coats);
    propose(pruned(coats));
    // Other conditions for the same cells may differ on the test.
    for (std::size_t n = 0; n < rounds.size() && rounds.size() <= 4; ++n) {
      for (std::size_t k = 1; k < rounds[n].size() && !deduction_.meter.is_spent(); ++k) {
        std::vector<Coat> variant = coats;
        variant[n] = rounds[n][k];
        if (is_right(variant)) propose(pruned(variant));
      }
    }
  }

  [[nodiscard]] double bits_of(const std::vector<Coat>& coats) const {
    double bits = kBaseBits + sheet_.bits;
    for (const Coat& coat : coats) bits += coat.bits;
    return bits;
  }

  Coat coat_of(const Prospect& prospect, const Conjunction& conjunction) {
    Coat coat{prospect.stroke, conjunction, kCoatBits + prospect.bits + conjunction.bits,
              easel_.painting(prospect.stroke, conjunction)};
    std::uint64_t demos = 0;
    for (int cell = 0; cell < sheet_.changes; ++cell) {
      if (coat.painting[cell] != easel_.wanted(cell) || !easel_.is_open(cell)) continue;
      ++coat.gain;
      demos |= std::uint64_t{1} << survey_.cells()[cell].demo % 64;
    }
    // What one demo alone shows may be chance.
    const int shown = std::popcount(demos);
    if (shown < sheet_.demos()) coat.bits += shown == 1 ? 6 : 1;
    return coat;
  }

  /// The best first.
  std::vector<Coat> best_coats(const Manner& manner) {
    const auto merit = [&](int gain, double bits) {
      return manner.is_thrifty ? gain / (bits * bits) : gain / (bits + 10);
    };
    std::vector<Coat> coats;
    double best = 0;
    std::vector<Turns> turns = {Turns::kAll, Turns::kUpright, Turns::kMirrored, Turns::kSideways};
    if (!manner.mirrors) turns.resize(2);
    for (const Prospect& prospect : easel_.prospects(manner.prospects, turns)) {
      if (merit(prospect.reach, kCoatBits + prospect.bits + 3) < (manner.mirrors ? 0.7 : 1) * best)
        continue;
      for (const Conjunction& conjunction :
           survey_.separate(easel_.goal_of(prospect), manner.width, deduction_.meter)) {
        coats.push_back(coat_of(prospect, conjunction));
        best = std::max(best, merit(coats.back().gain, coats.back().bits));
      }
      if (deduction_.meter.is_spent()) break;
    }
    std::erase_if(coats, [](const Coat& coat) { return coat.gain == 0; });
    std::ranges::stable_sort(coats, std::greater(),
                             [&](const Coat& coat) { return merit(coat.gain, coat.bits); });

    return coats;
  }

  [[nodiscard]] bool is_right(const std::vector<Coat>& coats) const {
    for (int cell = 0; cell < std::ssize(survey_.cells()); ++cell) {
      const auto top = std::ranges::find_if(
          coats, [&](const Coat& coat) { return coat.painting[cell] != kNoColour; });
      if (top == coats.end() ? cell < sheet_.changes : top->painting[cell] != easel_.wanted(cell)) {
        return false;
      }
    }
    return true;
  }

  /// Without the coats that later ones made needless.
  [[nodiscard]] std::vector<Coat> pruned(std::vector<Coat> coats) const {
    for (auto n = std::ssize(coats) - 1; n >= 0; --n) {
      std::vector<Coat> fewer = coats;
      fewer.erase(fewer.begin() + n);
      if (is_right(fewer)) coats = std::move(fewer);
    }
    return coats;
  }

  void propose_draft(std::vector<Coat> coats) {
    while (!coats.empty() && coats.back().gain < coats.back().bits / 2) coats.pop_back();
    int gain = 0;
    for (const Coat& coat : coats) gain += coat.gain;
    if (4 * gain >= sheet_.changes) propose(coats);
  }

  [[nodiscard]] Term term_of(const std::vector<Coat>& coats) const {
    Term canvas = sheet_.layer;
    for (auto coat = coats.rbegin(); coat != coats.rend(); ++coat) {
      std::vector<Term> rows;
      for (const Condition& condition : coat->conjunction.conditions) {
        rows.push_back(tuple_of(tokens_of(condition)));
      }
      if (rows.empty()) rows.push_back(tuple_of(tokens_of(Condition{{}, kNoColour, false})));
      canvas = Term::call("paint_where", {canvas, sheet_.layer, tuple_of(tokens_of(coat->stroke)),
                                          Term::tuple(std::move(rows))});
    }
    return canvas;
  }

  void propose(const std::vector<Coat>& coats) {
    if (bits_of(coats) > deduction_.notebook.bits_to_beat()) return;
    const Term canvas = term_of(coats);
    std::string text = canvas.text();
    if (std::ranges::find(proposed_, text) != proposed_.end()) return;
    proposed_.push_back(std::move(text));
    deduction_.propose(sheet_.finished(canvas), bits_of(coats));
  }

  const Deduction& deduction_;
  Sheet sheet_;
  Survey survey_;
  Easel easel_;
  std::vector<std::string> proposed_;
};

}  // namespace

void deduce_brushwork(const Deduction& deduction) {
  /// A sheet, which begins with the first manner in round `start` and moves on one in each round.
  struct Job {
    Sheet sheet;
    std::size_t start = 0;
    std::unique_ptr<Painter> painter{};
  };
  std::deque<Job> jobs;
  for (Sheet& sheet : sheets_of(deduction.problem))
    jobs.push_back({std::move(sheet), 2 * jobs.size()});
  for (std::size_t round = 0; round < kManners.size() + 2; ++round) {
    for (std::size_t n = 0; n < jobs.size(); ++n) {
      Job& job = jobs[n];
      const double room = deduction.notebook.bits_to_beat() - job.sheet.bits;
      if (round < job.start || round - job.start >= kManners.size() || room < 22) continue;
      const std::uint64_t cost = Survey::evaluations(job.sheet);
      if (deduction.meter.left() < (job.painter ? cost / 2 : 3 * cost / 2)) return;
      if (!job.painter) {
        deduction.meter.spend(cost);
        job.painter = std::make_unique<Painter>(deduction, job.sheet);
      }
      for (Sheet& sheet : job.painter->paint(kManners[round - job.start])) {
        const auto is_same = [&](const Job& other) { return other.sheet.layers == sheet.layers; };
        if (jobs.size() == kMostPainters || std::ranges::any_of(jobs, is_same)) continue;
        jobs.push_back({std::move(sheet), round + (n == 0 ? 1 : 2)});
      }
    }
  }
}

}  // namespace arcbatt::search
