// Objects as models: copied to where parts of them show, or fitted into hollows.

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

constexpr std::uint64_t kWorkInEvaluation = 1500;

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

Grid key_layer(Key key, const Scene& scene, const std::vector<bool>& chosen, const Grid& input) {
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
  Modelling(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions)
      : cast_(cast),
        goal_(goal),
        meter_(meter),
        trial_(Trial::Sort::kMove, cast, goal, meter, actions) {}

  /// Whether the group has a few objects in each grid that are large enough to be models.
  [[nodiscard]] bool may_be_models(const Choice& group) const;
  void add_completions(const Choice& group);
  void add_matches(const Choice& group);
  void add_dockings(const Choice& pieces, const Choice& walls);

 private:
  /// `find(models, grid)` gives the copies.
  template <class Find>
  Action* attempt(const Choice& group, Freedom freedom, Find find);
  void mark(const ops::Copies& copies, std::size_t grid);
  [[nodiscard]] std::vector<Key> keys_for(const Choice& group) const;
  [[nodiscard]] Grid layer_of(const Set& set, std::size_t g) const {
    return cast_.scenes()[g].keeping(cast_.flags(set, g));
  }

  Cast& cast_;
  const Goal& goal_;
  Meter& meter_;
  Trial trial_;
};

bool Modelling::may_be_models(const Choice& group) const {
  constexpr int kMostModels = 8;
  for (std::size_t g = 0; g < cast_.scenes().size(); ++g) {
    const Scene& scene = cast_.scenes()[g];
    int count = 0;
    for (int n = 0; n < scene.size(); ++n) {
      const ops::Object& object = scene[n];
      const bool is_fair =
          object.size() > 1 && 2 * object.box.area() <= std::ssize(scene.layer().cells);
      count += group.set[cast_.first(g) + n] && is_fair ? 1 : 0;
    }
    if (count == 0 || count > kMostModels) return false;
  }
  return true;
}

void Modelling::mark(const ops::Copies& copies, std::size_t grid) {
  meter_.spend(1 + copies.work / kWorkInEvaluation);
  for (int n = 0; n < cast_.scenes()[grid].size(); ++n) {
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
Action* Modelling::attempt(const Choice& group, Freedom freedom, Find find) {
  Action* const action = trial_.run(
      [&](std::size_t g) {
        mark(find(ops::Models{cast_.scenes()[g], cast_.flags(group.set, g), freedom}, g), g);
      },
      &group);
  if (action == nullptr) return nullptr;
  action->form = Action::Form::kCopies;
  action->bits = 5 + word_for(freedom).bits;
  return action;
}

void Modelling::add_completions(const Choice& group) {
  // If all are models, the larger complete the smaller.
  const Choice clues = group.first == nullptr ? group : cast_.all_but(group);
  for (int k = 0; k < static_cast<int>(Likeness::kEnd); ++k) {
    for (int f = 0; f < static_cast<int>(Freedom::kEnd); ++f) {
      const auto likeness = static_cast<Likeness>(k);
      const auto freedom = static_cast<Freedom>(f);
      Action* const action = attempt(group, freedom, [&](const ops::Models& models, std::size_t g) {
        return completions(models, layer_of(clues.set, g), likeness);
      });
      if (action == nullptr) continue;
      action->bits += word_for(likeness).bits;
      action->drawing =
          Term::call("complete_like", {Term::name("J"), cast_.reading(), cast_.term_for(clues),
                                       Term::tuple(words_for(freedom, likeness))});
    }
  }
}

std::vector<Key> Modelling::keys_for(const Choice& group) const {
  using Part = Key::Part;
  unsigned in_models = ~0U;
  unsigned elsewhere = ~0U;
  int most_colours = 0;
  for (std::size_t g = 0; g < cast_.scenes().size(); ++g) {
    const ops::Census own(layer_of(group.set, g));
    const ops::Census all(goal_.inputs[g]);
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

void Modelling::add_matches(const Choice& group) {
  std::vector<std::vector<Grid>> seen;
  for (const Key key : keys_for(group)) {
    std::vector<Grid> layers;
    layers.reserve(cast_.scenes().size());
    for (std::size_t g = 0; g < cast_.scenes().size(); ++g) {
      layers.push_back(
          key_layer(key, cast_.scenes()[g], cast_.flags(group.set, g), goal_.inputs[g]));
    }
    meter_.spend(layers.size());
    const auto is_blank = [](const Grid& layer) { return ops::bounds(layer).height == 0; };
    if (std::ranges::any_of(layers, is_blank) || std::ranges::count(seen, layers) > 0) continue;
    seen.push_back(layers);
    for (int k = 0; k < static_cast<int>(Strictness::kEnd); ++k) {
      for (const Freedom freedom : {Freedom::kAsItIs, Freedom::kAnyTurn}) {
        const auto strictness = static_cast<Strictness>(k);
        Action* const action =
            attempt(group, freedom, [&](const ops::Models& models, std::size_t g) {
              return matches(models, layers[g], goal_.inputs[g], strictness);
            });
        if (action == nullptr) continue;
        const KeyText& text = kKeyTexts[static_cast<int>(key.part)];
        std::vector<Term> how = words_for(freedom, strictness);
        how.insert(how.begin(), cast_.reading());
        action->bits += text.bits + word_for(strictness).bits;
        action->drawing =
            term("copy_to_matches(J, _0, I, _1)",
                 {term(text.pattern, {cast_.reading(), key.colour}), Term::tuple(how)});
      }
    }
  }
}

void Modelling::add_dockings(const Choice& pieces, const Choice& walls) {
  for (const Strictness strictness : {Strictness::kLoosely, Strictness::kExactly}) {
    for (const Freedom freedom : {Freedom::kAsItIs, Freedom::kAnyTurn, Freedom::kAnyRotation}) {
      Action* const action =
          attempt(pieces, freedom, [&](const ops::Models& models, std::size_t g) {
            return dockings(models, layer_of(walls.set, g), strictness);
          });
      if (action == nullptr) continue;
      action->bits += word_for(strictness).bits + walls.bits;
      action->drawing = Term::call("dock", {Term::name("J"), cast_.reading(), cast_.term_for(walls),
                                            Term::tuple(words_for(freedom, strictness))});
    }
  }
}

}  // namespace

void add_copies(Cast& cast, const Goal& goal, Ranks ranks, Meter& meter,
                std::vector<Action>& actions) {
  if (goal.drawn == 0 || cast.reading() > ops::Reading::kNearby) return;
  Modelling modelling(cast, goal, meter, actions);
  // Most models have several colours, or are the largest object.
  std::vector<std::pair<double, int>> order;
  for (int n = 0; n < std::ssize(cast.groups()); ++n) {
    const Choice& group = cast.groups()[n];
    const bool is_by_colours =
        group.first != nullptr &&
        usual_traits()[group.first->trait].trait[0] == static_cast<int>(ops::Feature::kColourCount);
    if (modelling.may_be_models(group)) order.emplace_back(group.bits - (is_by_colours ? 4 : 0), n);
  }
  std::sort(order.begin(), order.end());
  for (std::size_t n = ranks.first; n < ranks.end && !meter.is_spent(); ++n) {
    if (n < order.size()) {
      modelling.add_completions(cast.groups()[order[n].second]);
      modelling.add_matches(cast.groups()[order[n].second]);
    }
    if (n >= cast.movers().size()) continue;
    const Choice& pieces = cast.movers()[n];
    if (pieces.first != nullptr && modelling.may_be_models(pieces))
      modelling.add_dockings(pieces, cast.all_but(pieces));
  }
}

}  // namespace arcbatt::search::objects
