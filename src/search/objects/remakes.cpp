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
  const ops::Operation* operation = nullptr;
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
          if (each.signature.starts_with(std::string(recipe.name) += '(')) remake.operation = &each;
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
  return {remake.operation->run(arguments), margin};
}

void try_remake(const Remake& remake, ActionTrial& trial) {
  const ObjectTable& table = trial.table();
  ops::Arguments arguments = remake.arguments;
  const auto draw = [&](std::size_t g) {
    const ops::Scene& scene = table.scenes()[g];
    std::vector<std::pair<Grid, int>> known(scene.size());
    for (int n = 0; n < scene.size(); ++n) {
      if (scene.twins()[n] == n) {
        known[n] = remade(remake, arguments, scene, n);
        trial.spend_nanoseconds(400 + 5 * arguments[0].grid.cells.size());
      }
      const auto& [cells, margin] = known[scene.twins()[n]];
      const Offset corner = scene[n].box.corner() - Offset{margin, margin};
      ops::for_each_cell(cells, [&](Offset place, Colour c) { trial.mark(corner + place, c); });
      trial.next_object();
    }
  };
  if (!trial.run(draw)) return;
  trial.keep(remake.recipe.form, remake.recipe.bits,
             [&remake, reading = table.reading()](const Term& objects, bool) {
               std::vector<Term> parts = {objects};
               for (const std::string_view word : remake.recipe.words) {
                 parts.push_back(word == "_" ? Term(reading) : term(word));
               }
               return Term::call(remake.recipe.name, parts);
             });
}

void mark_in_place(ActionTrial& trial, const ops::Scene& scene, const Grid& colours) {
  for (const ops::Object& object : scene.objects()) {
    for (const Offset place : object.places) {
      const Colour colour = ops::at(colours, place);
      if (colour != ops::kClear) trial.mark(place, colour);
    }
    trial.next_object();
  }
}

void try_legends(ActionTrial& trial) {
  ObjectTable& table = trial.table();
  for (const Choice& legend : table.groups()) {
    const ops::Flags flags = table.flags(legend.set);
    for (const Offset step : std::span(ops::kSteps).first(4)) {
      const auto draw = [&](std::size_t g) {
        const ops::Scene& scene = table.scenes()[g];
        const Grid key = scene.keeping(table.in_grid(flags, g));
        mark_in_place(trial, scene, ops::by_legend(scene.layer(), key, step));
        trial.spend_nanoseconds(300 + 3 * key.cells.size());
      };
      if (!trial.run(draw)) continue;
      trial.keep(Form::kWithin, 7 + legend.bits,
                 [&table, &legend, step](const Term& objects, bool) {
                   return Term::call("by_legend", {objects, table.term_for(legend), step});
                 });
    }
  }
}

}  // namespace

void try_remakes(ActionTrial& trial) {
  constexpr double kLegendRarity = 8;
  const bool is_mixed = trial.table().has_mixed_objects();
  const bool keeps_figures = trial.goal().keeps_foreground;
  for (const Remake& remake : remakes()) {
    const bool needs_colours = remake.recipe.form == Form::kWithin && remake.recipe.margin == 0;
    if ((is_mixed || !needs_colours) && trial.is_due(remake.recipe.bits)) try_remake(remake, trial);
  }
  if (is_mixed && !keeps_figures && trial.is_due(kLegendRarity)) try_legends(trial);
}

}  // namespace arcbatt::search::objects
