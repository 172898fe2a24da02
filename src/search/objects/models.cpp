// Objects as models: copied to where parts of them show, or fitted into hollows.

#include <cmath>

#include "ops/layers.hpp"
#include "ops/matches.hpp"
#include "search/objects/trial.hpp"
#include "search/traits.hpp"

namespace arcbatt::search::objects {
namespace {

using arc::Grid;
using ops::Freedom;
using ops::Likeness;
using ops::Offset;
using ops::Scene;
using ops::Strictness;

constexpr double kCopyBits = 5;

/// What of a model to look for.
struct Key {
  enum class Part : std::uint8_t { kMarks, kBody, kOnly, kWithout, kTint, kGround, kEnclosed };

  Part part = Part::kMarks;
  Colour colour = 0;
};

struct KeyText {
  std::string_view pattern;  ///< With holes for the reading and the colour.
  double bits = 0;
};

constexpr std::array<KeyText, 7> kKeyTexts = {{{"odd_cells(J, _0)", 2},
                                               {"usual_cells(J, _0)", 3},
                                               {"only(J, _1)", 4},
                                               {"without(J, _1)", 4},
                                               {"tint(J, _1)", 4},
                                               {"within(wash(I, I), J)", 3},
                                               {"within(I, enclosed(J))", 5}}};

Grid key_layer(Key key, const Scene& scene, ops::Chosen chosen, const Grid& input) {
  using Part = Key::Part;
  Grid keys = ops::blank_like(input);
  const Colour ink = key.part == Part::kGround ? ops::Census(input).commonest() : key.colour;
  for (int n = 0; n < scene.size(); ++n) {
    if (!chosen[n]) continue;
    const Offset corner = scene[n].box.corner();
    Grid cut = cut_out(scene.layer(), scene[n]);
    const Colour colour = key.part <= Part::kBody ? ops::Census(cut).commonest() : ink;
    switch (key.part) {
      case Part::kMarks:
      case Part::kWithout: cut = ops::without(cut, colour); break;
      case Part::kBody:
      case Part::kOnly: cut = ops::only(cut, colour); break;
      case Part::kEnclosed: cut = ops::within(part(input, scene[n].box), ops::holes_of(cut)); break;
      default: cut = ops::tint(cut, colour);
    }
    ops::draw(keys, corner, cut);
  }
  return keys;
}

template <class Manner>
std::vector<Term> words_for(Freedom freedom, Manner manner) {
  return {Term::name(word_for(freedom).name), Term::name(word_for(manner).name)};
}

class Modelling {
 public:
  explicit Modelling(ActionTrial& trial)
      : table_(trial.table()), goal_(trial.goal()), trial_(trial) {}

  /// Whether the group has a few objects in each grid that are large enough to be models.
  [[nodiscard]] bool may_be_models(const Choice& group) const;
  // `rarity` is the group's.
  void try_completions(const Choice& group, double rarity);
  void try_matches(const Choice& group, double rarity);
  void try_dockings(const Choice& pieces, double rarity);

 private:
  /// `find(models, grid)` gives the copies, and `bits` are those of all but the freedom.
  template <class Find>
  void attempt(const Choice& group, Freedom freedom, double bits, Find find,
               Action::Drawing drawing);
  void mark(const ops::Copies& copies, std::size_t grid);
  [[nodiscard]] std::vector<Key> keys_for(const Choice& group) const;
  [[nodiscard]] Grid layer_of(const ObjectSet& set, std::size_t g) const {
    const ops::Flags flags = table_.flags(set);
    return table_.scenes()[g].keeping(table_.in_grid(flags, g));
  }

  ObjectTable& table_;
  const Goal& goal_;
  ActionTrial& trial_;
};

bool Modelling::may_be_models(const Choice& group) const {
  constexpr int kMostModels = 8;
  for (std::size_t g = 0; g < table_.scenes().size(); ++g) {
    const Scene& scene = table_.scenes()[g];
    int count = 0;
    for (int n = 0; n < scene.size(); ++n) {
      const ops::Object& object = scene[n];
      const bool is_fair =
          object.size() > 1 && 2 * object.box.area() <= std::ssize(scene.layer().cells);
      count += group.set[table_.first(g) + n] && is_fair ? 1 : 0;
    }
    if (count == 0 || count > kMostModels) return false;
  }
  return true;
}

void Modelling::mark(const ops::Copies& copies, std::size_t grid) {
  trial_.spend_nanoseconds(1000 + copies.work);
  for (int n = 0; n < table_.scenes()[grid].size(); ++n) {
    bool has_hope = true;
    for (const ops::Copy& copy : copies.list) {
      if (copy.model != n || !has_hope) continue;
      ops::for_each_cell(copy.picture, [&](Offset place, Colour colour) {
        has_hope &= trial_.mark(copy.corner + place, colour);
      });
    }
    trial_.next_object();
  }
}

template <class Find>
void Modelling::attempt(const Choice& group, Freedom freedom, double bits, Find find,
                        Action::Drawing drawing) {
  const ops::Flags flags = table_.flags(group.set);
  const auto draw = [&](std::size_t g) {
    mark(find(ops::Models{table_.scenes()[g], table_.in_grid(flags, g), freedom}, g), g);
  };
  if (trial_.run(draw, &group)) {
    trial_.keep(Action::Form::kCopies, kCopyBits + word_for(freedom).bits + bits,
                std::move(drawing));
  }
}

void Modelling::try_completions(const Choice& group, double rarity) {
  // If all are models, the larger complete the smaller.
  const Choice clues = group.first.is_some() ? table_.all_but(group) : group;
  for (int k = 0; k < static_cast<int>(Likeness::kEnd); ++k) {
    for (int f = 0; f < static_cast<int>(Freedom::kEnd); ++f) {
      const auto likeness = static_cast<Likeness>(k);
      const auto freedom = static_cast<Freedom>(f);
      const double bits = word_for(likeness).bits;
      if (!trial_.is_due(rarity + word_for(freedom).bits + bits)) continue;
      attempt(
          group, freedom, bits,
          [&](const ops::Models& models, std::size_t g) {
            return completions(models, layer_of(clues.set, g), likeness);
          },
          [=, &table = table_](const Term& objects, bool) {
            return Term::call("complete_like", {objects, table.reading(), table.term_for(clues),
                                                Term::tuple(words_for(freedom, likeness))});
          });
    }
  }
}

std::vector<Key> Modelling::keys_for(const Choice& group) const {
  using Part = Key::Part;
  unsigned in_models = ~0U;
  unsigned elsewhere = ~0U;
  int most_colours = 0;
  for (std::size_t g = 0; g < table_.scenes().size(); ++g) {
    const ops::Census own(layer_of(group.set, g));
    const ops::Census& all = goal_.censuses[g];
    most_colours = std::max(most_colours, own.colours());
    for (int c = 0; c < ops::kColours; ++c) {
      in_models &= own.counts[c] > 0 ? ~0U : ~(1U << c);
      elsewhere &= all.counts[c] > own.counts[c] ? ~0U : ~(1U << c);
    }
  }
  std::vector<Key> keys = {{Part::kGround}, {Part::kEnclosed}};
  if (most_colours > 1) keys.insert(keys.end(), {{Part::kMarks}, {Part::kBody}});
  for (Colour c = 0; c < ops::kColours; ++c) {
    const bool is_part = most_colours > 1 && (in_models >> c & 1) != 0;
    const bool is_elsewhere = (elsewhere >> c & 1) != 0;
    if (is_part && is_elsewhere) keys.push_back({Part::kOnly, c});
    if (is_part) keys.push_back({Part::kWithout, c});
    if (is_elsewhere) keys.push_back({Part::kTint, c});
  }
  return keys;
}

void Modelling::try_matches(const Choice& group, double rarity) {
  if (!trial_.is_due(rarity)) return;
  const ops::Flags flags = table_.flags(group.set);
  Seen seen;
  for (const Key key : keys_for(group)) {
    std::vector<Grid> layers;
    std::uint64_t hash = 0;
    for (std::size_t g = 0; g < table_.scenes().size(); ++g) {
      Grid layer = key_layer(key, table_.scenes()[g], table_.in_grid(flags, g), goal_.inputs[g]);
      trial_.spend_nanoseconds(500 + 2 * layer.cells.size());
      if (ops::bounds(layer).height == 0) break;
      hash = hash_of(layer.cells, hash);
      layers.push_back(std::move(layer));
    }
    if (layers.size() < table_.scenes().size() || !seen.improves(hash)) continue;
    const KeyText& text = kKeyTexts[static_cast<int>(key.part)];
    for (int k = 0; k < static_cast<int>(Strictness::kEnd); ++k) {
      for (const Freedom freedom : {Freedom::kAsItIs, Freedom::kAnyTurn}) {
        const auto strictness = static_cast<Strictness>(k);
        attempt(
            group, freedom, text.bits + word_for(strictness).bits,
            [&](const ops::Models& models, std::size_t g) {
              return matches(models, layers[g], goal_.inputs[g], strictness);
            },
            [=, reading = table_.reading()](const Term& objects, bool) {
              std::vector<Term> how = words_for(freedom, strictness);
              how.insert(how.begin(), reading);
              const Term keys = term(text.pattern, {reading, key.colour}).on(Term(), objects);
              return Term::call("copy_to_matches", {objects, keys, Term(), Term::tuple(how)});
            });
      }
    }
  }
}

void Modelling::try_dockings(const Choice& pieces, double rarity) {
  const Choice walls = table_.all_but(pieces);
  for (const Strictness strictness : {Strictness::kLoosely, Strictness::kExactly}) {
    for (const Freedom freedom : {Freedom::kAsItIs, Freedom::kAnyTurn, Freedom::kAnyRotation}) {
      if (!trial_.is_due(rarity + word_for(freedom).bits + word_for(strictness).bits)) continue;
      attempt(
          pieces, freedom, word_for(strictness).bits + walls.bits,
          [&](const ops::Models& models, std::size_t g) {
            return dockings(models, layer_of(walls.set, g), strictness);
          },
          [=, &table = table_](const Term& objects, bool) {
            return Term::call("dock", {objects, table.reading(), table.term_for(walls),
                                       Term::tuple(words_for(freedom, strictness))});
          });
    }
  }
}

}  // namespace

void try_models(ActionTrial& trial) {
  constexpr double kLeastRarity = 8;
  ObjectTable& table = trial.table();
  if (table.reading() > ops::Reading::kNearby || !trial.reaches(kLeastRarity)) return;
  Modelling modelling(trial);
  // Most models have several colours, or are the largest object.
  std::vector<std::pair<double, int>> order;
  for (int n = 0; n < std::ssize(table.groups()); ++n) {
    const Choice& group = table.groups()[n];
    const bool is_by_colours =
        group.first.is_some() &&
        usual_traits()[group.first.trait].trait[0] == static_cast<int>(ops::Feature::kColourCount);
    if (modelling.may_be_models(group)) order.emplace_back(group.bits - (is_by_colours ? 4 : 0), n);
  }
  std::sort(order.begin(), order.end());
  const auto rarity_at = [&](std::size_t rank) { return kLeastRarity + 1.5 * std::log2(1 + rank); };
  for (std::size_t n = 0; n < order.size(); ++n) {
    modelling.try_completions(table.groups()[order[n].second], rarity_at(n));
    modelling.try_matches(table.groups()[order[n].second], rarity_at(n) + 5);
  }
  for (std::size_t n = 0; n < table.movers().size(); ++n) {
    const Choice& pieces = table.movers()[n];
    if (pieces.first.is_some() && modelling.may_be_models(pieces)) {
      modelling.try_dockings(pieces, rarity_at(n) + 1);
    }
  }
}

}  // namespace arcbatt::search::objects
