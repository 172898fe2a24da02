// What objects can do where they stand.

#include <string>

#include "ops/legends.hpp"
#include "ops/table.hpp"
#include "search/objects/trial.hpp"

namespace arcbatt::search::objects {
namespace {

using arc::Grid;
using ops::Offset;
using Form = Action::Form;

/// A picture primitive that treats each object alone. Its arguments after the layer are constants,
/// numbers, or `_` for the reading.
struct Recipe {
  std::string_view name;
  std::vector<std::string_view> words;
  double bits = 0;
  int margin = 0;  ///< How far outside the object's box it looks or draws.
  Form form = Form::kAbroad;
};

constexpr int kOwnSize = -1;

std::vector<Recipe> recipes() {
  std::vector<Recipe> all = {{"other_colours", {"_"}, 5, 0, Form::kWithin},
                             {"odd_cells", {"_"}, 5, 0, Form::kWithin},
                             {"usual_cells", {"_"}, 5, 0, Form::kWithin},
                             {"reverse_colours", {"_"}, 7, 0, Form::kWithin},
                             {"cycle_colours", {"_", "1"}, 8, 0, Form::kWithin},
                             {"cycle_colours", {"_", "-1"}, 8, 0, Form::kWithin},
                             {"interior", {"ALL_WAYS"}, 6, 1, Form::kWithin},
                             {"rim", {"ALL_WAYS"}, 6, 1, Form::kWithin},
                             {"enclosed", {}, 4, 1},
                             {"bends", {}, 8, 1, Form::kWithin},
                             {"largest_blocks", {}, 8, 0},
                             {"nooks", {}, 8, 1},
                             {"join_any", {"STRAIGHT_WAYS"}, 6},
                             {"join_like", {"VERTICALLY"}, 7},
                             {"join_like", {"HORIZONTALLY"}, 7},
                             {"zones", {"_", "WHOLE_BOX", "2"}, 9, 2},
                             {"zones", {"_", "OUTLINE", "2"}, 9, 2},
                             {"halo", {"ALL_WAYS"}, 5, 1},
                             {"halo", {"STRAIGHT_WAYS"}, 6, 1},
                             {"zones", {"_", "WHOLE_BOX", "0"}, 5},
                             {"zones", {"_", "INNER_BOX", "0"}, 6},
                             {"zones", {"_", "BOX_CENTRE", "0"}, 6},
                             {"zones", {"_", "WHOLE_BOX", "1"}, 7, 1},
                             {"zones", {"_", "OUTLINE", "1"}, 7, 1},
                             {"zones", {"_", "BOX_CORNERS", "1"}, 8, 1}};
  for (const std::string_view zone :
       {"OUTLINE", "BOX_CORNERS", "BOX_CROSS", "TOP_HALF", "BOTTOM_HALF", "LEFT_HALF", "RIGHT_HALF",
        "TOP_ROW", "BOTTOM_ROW", "LEFT_COLUMN", "RIGHT_COLUMN", "MIDDLE_ROW", "MIDDLE_COLUMN",
        "BOX_DIAGONALS", "SIDE_MIDDLES"}) {
    all.push_back({"zones", {"_", zone, "0"}, 9});
  }
  for (const std::string_view turn : {"0", "1", "2", "3", "4", "5", "6"}) {
    all.push_back({"turn_each", {"_", turn}, 7, kOwnSize});
  }
  for (const std::string_view way : {"NORTH", "SOUTH", "WEST", "EAST"}) {
    all.push_back({"fold_out", {"_", way}, 8, kOwnSize});
  }
  return all;
}

struct Remake {
  Recipe recipe;
  const ops::Operation* extension = nullptr;
  ops::Arguments arguments{};
};

int number_for(std::string_view word) {
  if (word == "_") return static_cast<int>(ops::Reading::kWhole);
  for (const ops::Family& family : ops::families()) {
    const auto constant = std::ranges::find(family.constants, word, &ops::Constant::name);
    if (constant != family.constants.end()) return constant->value;
  }
  return std::stoi(std::string(word));
}

const std::vector<Remake>& remakes() {
  static const std::vector<Remake> all = [] {
    std::vector<Remake> list;
    for (const Recipe& recipe : recipes()) {
      Remake& remake = list.emplace_back(Remake{recipe});
      for (const ops::Family& family : ops::families()) {
        for (const ops::Operation& each : family.operations) {
          if (each.signature.starts_with(std::string(recipe.name) += '(')) remake.extension = &each;
        }
      }
      for (std::size_t n = 0; n < recipe.words.size(); ++n) {
        remake.arguments[n + 1].number = number_for(recipe.words[n]);
      }
    }
    return list;
  }();
  return all;
}

/// The object's remake, with its corner at the object's less the margin.
std::pair<Grid, int> remade(const Remake& remake, ops::Arguments& arguments,
                            const ops::Scene& scene, int n) {
  const ops::Box& box = scene[n].box;
  const int margin =
      remake.recipe.margin == kOwnSize ? std::max(box.height, box.width) : remake.recipe.margin;
  if (!ops::is_allowed_shape(box.height + 2 * margin, box.width + 2 * margin)) return {};
  Grid& alone = arguments[0].grid;
  alone = ops::blank(box.height + 2 * margin, box.width + 2 * margin);
  for (const Offset place : scene[n].places) {
    ops::at(alone, place - box.corner() + Offset{margin, margin}) = ops::at(scene.layer(), place);
  }
  return {remake.extension->run(arguments), margin};
}

void describe(Action* action, Form form, double bits, const Term& drawing) {
  if (action == nullptr) return;
  action->form = form;
  action->bits = bits;
  action->drawing = action->in_own_colour = drawing;
}

void add_remake(Cast& cast, const Remake& remake, Trial& trial, Meter& meter) {
  ops::Arguments arguments = remake.arguments;
  std::vector<std::pair<int, std::pair<Grid, int>>> known;
  std::size_t cells = 0;
  Action* const action = trial.run([&](std::size_t g) {
    const ops::Scene& scene = cast.scenes()[g];
    for (int n = 0; n < scene.size(); ++n) {
      const int pattern = scene.values(ops::Feature::kPattern)[n];
      auto entry = std::ranges::find_if(known, [=](const auto& e) { return e.first == pattern; });
      if (entry == known.end()) {
        entry = known.emplace(entry, pattern, remade(remake, arguments, scene, n));
        cells += 100 + arguments[0].grid.cells.size();
      }
      const int margin = entry->second.second;
      const Offset corner = scene[n].box.corner() - Offset{margin, margin};
      ops::for_each_cell(entry->second.first,
                         [&](Offset place, Colour c) { trial.mark(corner + place, c); });
      trial.next_object();
    }
  });
  meter.spend(cells / 300);
  std::vector<Term> parts = {Term::name("J")};
  for (const std::string_view word : remake.recipe.words) {
    parts.push_back(word == "_" ? Term(cast.reading()) : Term::name(word));
  }
  describe(action, remake.recipe.form, remake.recipe.bits, Term::call(remake.recipe.name, parts));
}

void mark_in_place(Trial& trial, const ops::Scene& scene, const Grid& colours) {
  for (const ops::Object& object : scene.objects()) {
    for (const Offset place : object.places) {
      const Colour colour = ops::at(colours, place);
      if (colour != ops::kClear) trial.mark(place, colour);
    }
    trial.next_object();
  }
}

void add_legends(Cast& cast, Trial& trial, Meter& meter) {
  for (const Choice& legend : cast.groups()) {
    for (const Offset step : std::span(ops::kSteps).first(4)) {
      Action* const action = trial.run([&](std::size_t g) {
        const ops::Scene& scene = cast.scenes()[g];
        const Grid key = scene.keeping(cast.flags(legend.set, g));
        mark_in_place(trial, scene, ops::by_legend(scene.layer(), key, step));
        meter.spend(1 + key.cells.size() / 300);
      });
      if (action == nullptr) continue;
      describe(action, Form::kWithin, 7 + legend.bits,
               term("by_legend(J, _0, _1)", {cast.term_for(legend), step}));
    }
  }
}

}  // namespace

void add_stay(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions) {
  Action stay{&cast, Form::kItself, 0, Term::name("J"), Term::name("J")};
  for (std::size_t g = 0; g < goal.firsts.size(); ++g) {
    const Grid& layer = cast.scenes()[g].layer();
    for (const ops::Object& object : cast.scenes()[g].objects()) {
      for (const Offset p : object.places) {
        stay.marks.push_back({goal.firsts[g] + p.i * layer.width + p.j, ops::at(layer, p)});
      }
      stay.ends.push_back(static_cast<int>(stay.marks.size()));
    }
  }
  stay.origin = static_cast<int>(actions.size()) + 1;
  meter.spend(1 + stay.marks.size() / 300);
  actions.push_back(std::move(stay));
}

void add_remakes(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions) {
  using ops::Reading;
  Trial trial(Trial::Sort::kRemake, cast, goal, meter, actions);
  const bool is_mixed = cast.reading() > Reading::kCorners &&
                        cast.reading() != Reading::kByColour && cast.reading() != Reading::kCells;
  for (const Remake& remake : remakes()) {
    const bool needs_colours = remake.recipe.form == Form::kWithin && remake.recipe.margin == 0;
    if (is_mixed || !needs_colours) add_remake(cast, remake, trial, meter);
  }
  if (is_mixed && !goal.keeps_foreground) add_legends(cast, trial, meter);
}

}  // namespace arcbatt::search::objects
