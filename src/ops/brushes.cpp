#include "ops/brushes.hpp"

#include <optional>
#include <span>

#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

struct Entry {
  std::string_view name;
  std::string_view help;
};

constexpr std::array<Entry, 11> kBrushes = {{
    {"DOT_BRUSH", "Brushes: that place itself."},
    {"DAB_BRUSH", "The neighbouring place that way, if it is clear. No step means all 8."},
    {"RAY_BRUSH", "A ray from it that way. No step means all 8."},
    {"FLOOD_BRUSH", "The whole region that lies next to it that way."},
    {"FIGURE_BRUSH", "Its whole object."},
    {"BOX_BRUSH", "The clear cells of its object's bounding box."},
    {"COPY_BRUSH",
     "The same place in each copy of its object's bounding box that way, if it is clear."},
    {"SPACED_COPY_BRUSH",
     "The same place in each copy of its object's bounding box that way, one cell apart, if it is "
     "clear."},
    {"FOLD_BRUSH",
     "Its mirror image, folded that way out of its object's bounding box, if that is clear."},
    {"ELBOW_BRUSH", "A line that sets off that way, and then turns straight to the nearest goal."},
    {"PATH_BRUSH",
     "A shortest path to a goal, which sets off that way. A diagonal step allows king's moves."},
}};
constexpr std::array<Entry, 4> kTurnSets = {{
    {"UPRIGHT_ONLY", "A stroke and its conditions hold as they are written."},
    {"EVERY_WAY", "They also hold under the other seven turns."},
    {"EITHER_SIDE", "They also hold with left and right exchanged."},
    {"EITHER_END", "They also hold with left and right, or up and down, exchanged."},
}};
constexpr std::array<Entry, 14> kReactions = {{
    {"HALTS", "Reactions: stops."},
    {"GOES_UNDER", "Passes under."},
    {"GOES_OVER", "Paints over."},
    {"BOUNCES", "Is reflected, if it is diagonal."},
    {"TURNS_LEFT", "Turns to its left."},
    {"TURNS_RIGHT", "Turns to its right."},
    {"FORKS", "Turns both ways."},
    {"DODGES_LEFT", "Steps to its left until it can go on."},
    {"DODGES_RIGHT", "Steps to its right until it can go on."},
    {"DODGES_BOTH", "Goes round on both sides."},
    {"GOES_UNDER_DYED", "Passes under, and takes that colour."},
    {"BOUNCES_DYED", "Is reflected, and takes that colour."},
    {"LANDS_ON", "Paints that cell, and stops."},
    {"BOUNCES_ACROSS", "Is reflected only between left and right."},
}};
enum Relation : std::uint8_t { kIs, kIsNot, kAtMost, kOver };
constexpr std::array<Entry, 4> kRelations = {{
    {"READS", "A condition: the sense gives this value, or has it among its colours."},
    {"READS_NOT", "The contrary."},
    {"READS_AT_MOST", "The sense gives no more than a number from -4 to 27."},
    {"READS_OVER", "The contrary."},
}};
/// From `kIsOwnColour`.
constexpr std::array<Entry, 15> kFacts = {{
    {"ITS_OWN", "Facts: its own colour."},
    {"THE_MAIN", "The layer's commonest colour."},
    {"THE_ODD", "The layer's rarest colour."},
    {"THE_NEAREST", "The nearest colour."},
    {"AS_OPPOSITE", "The same as in the opposite direction."},
    {"OVER_OPPOSITE", "More than in the opposite direction."},
    {"UNDER_OPPOSITE", "Less than in the opposite direction."},
    {"AS_ACROSS", "The same as the greater of the two at right angles."},
    {"OVER_ACROSS", "More than either of the two at right angles."},
    {"AN_ODD_NUMBER", "An odd number."},
    {"THIRDS_0", "A multiple of three."},
    {"THIRDS_1", "One more than a multiple of three."},
    {"THIRDS_2", "Two more than a multiple of three."},
    {"THE_MOST", "The highest of all (clear places and coloured cells each among their own kind)."},
    {"THE_FEWEST",
     "The lowest of all (clear places and coloured cells each among their own kind)."},
}};
constexpr Entry kNoColourEntry = {"NO_COLOUR", "What a sense gives beyond the edge, or for a tie."};
constexpr Entry kFixedPen = {"FIXED_COLOUR", "In place of a pen's sense: the colour that follows."};

template <class Value>
Token word(std::span<const Entry> entries, Value value) {
  return {static_cast<int>(value), entries[static_cast<std::size_t>(value)].name};
}
Token word(Sense sense) {
  return {static_cast<int>(sense), sense == Sense::kEnd ? kFixedPen.name : info_of(sense).name};
}

bool has_goal(Brush brush) { return brush == Brush::kElbow || brush == Brush::kPath; }

template <class Choice>
bool is_choice(int value) {
  return value >= 0 && value < static_cast<int>(Choice::kEnd);
}

std::optional<Stroke> stroke_from(const std::vector<int>& v) {
  constexpr std::size_t kHead = 7;
  if (v.size() < kHead || !is_choice<Brush>(v[0]) || !is_choice<Turns>(v[1])) return {};
  const bool is_fixed = v[4] == static_cast<int>(Sense::kEnd) && v[5] >= kClear && v[5] < kColours;
  const bool is_read = is_choice<Sense>(v[4]) && info_of(Sense(v[4])).gives == SenseInfo::kHue;
  if (!is_fixed && !is_read) return {};
  Stroke stroke{Brush(v[0]), Turns(v[1]), {v[2], v[3]}, {Sense(v[4]), {v[5], v[6]}}};
  if (has_goal(stroke.brush)) {
    if (v.size() > kHead) stroke.goal = v[kHead];
    return stroke;
  }
  for (std::size_t n = kHead; n < v.size(); n += 2) {
    if (!is_choice<Reaction>(v[n])) return {};
    if (n == kHead) {
      std::fill_n(stroke.reactions.begin(), kColours, Reaction(v[n]));
    } else if (v[n - 1] >= 0 && v[n - 1] <= kNoColour) {
      stroke.reactions[v[n - 1]] = Reaction(v[n]);
    }
  }
  return stroke;
}

std::optional<Condition> condition_from(const Numbers& table, int row) {
  const auto v = [&](int column) -> int { return at(table, {row, column}); };
  if (table.width != 5 || !is_choice<Sense>(v(0)) || v(3) < kIs || v(3) > kOver) return {};
  const int fact = v(3) >= kAtMost ? kAtMostZero + v(4) : v(4) == kClear ? kIsClear : v(4);
  if (fact < 0 || fact >= kFactCount || (fact > kIsLeast) != (v(3) >= kAtMost)) return {};
  return Condition{{Sense(v(0)), {v(1), v(2)}}, fact, v(3) == kIs || v(3) == kAtMost};
}

/// The cells that meet every condition under `turn`.
std::vector<std::uint8_t> starts(Senses& senses, const std::vector<Condition>& conditions,
                                 int turn) {
  std::vector<std::uint8_t> meets(senses.layer().cells.size(), 1);
  for (const auto& [probe, fact, holds] : conditions) {
    keep_cells_with(senses, turned(probe, turn), fact, holds, meets);
  }
  return meets;
}

Grid paint_where(const Grid& canvas, const Grid& layer, const std::vector<int>& stroke_words,
                 const Numbers& table) {
  constexpr int kMostConditions = 8;
  const std::optional<Stroke> stroke = stroke_from(stroke_words);
  if (!stroke || !same_shape(canvas, layer) || table.height > kMostConditions) return {};
  std::vector<Condition> conditions;
  for (int row = 0; row < table.height; ++row) {
    const std::optional<Condition> condition = condition_from(table, row);
    if (!condition) return {};
    conditions.push_back(*condition);
  }
  Senses senses(layer);
  Grid result = canvas;
  Tracer tracer(senses);
  std::ptrdiff_t fuel = 1 << 20;
  for (int turn = 0; turn < kTurns; ++turn) {
    if (!includes(stroke->turns, turn)) continue;
    const std::vector<std::uint8_t> meets = starts(senses, conditions, turn);
    const Senses::Plane pens = stroke->pen.sense == Sense::kEnd
                                   ? Senses::Plane(meets.size(), stroke->pen.step.i)
                                   : senses.read(turned(stroke->pen, turn));
    for_each_place(layer, [&](Offset place) {
      const int pen = pens[senses.index(place)];
      if (meets[senses.index(place)] == 0 || pen == kNoColour || fuel < 0) return;
      if (stroke->brush == Brush::kDot) {
        at(result, place) = static_cast<Colour>(pen);
        return;
      }
      const std::vector<PaintedCell>& dabs =
          tracer.trace(*stroke, place, turned(stroke->step, turn, 1, 1));
      // A ray takes time even where it paints nothing.
      fuel -= std::ssize(dabs) + (stroke->brush == Brush::kRay ? layer.height + layer.width : 0);
      for (const PaintedCell& dab : dabs)
        at(result, dab.place) = dab.dye == kNoColour ? pen : dab.dye;
    });
  }
  return fuel < 0 ? Grid() : result;
}

Grid look_up(const Grid& layer, const Numbers& probes, const Numbers& table) {
  constexpr int kMostProbes = 25;
  if (probes.width != 3 || probes.height > kMostProbes || table.width != probes.height + 1)
    return {};
  Senses senses(layer);
  std::vector<const Senses::Plane*> planes;
  for (int row = 0; row < probes.height; ++row) {
    const auto v = [&](int column) -> int { return at(probes, {row, column}); };
    if (!is_choice<Sense>(v(0)) || info_of(Sense(v(0))).gives == SenseInfo::kHues) return {};
    planes.push_back(&senses.read({Sense(v(0)), {v(1), v(2)}}));
  }
  std::map<std::vector<int>, Colour> colours;
  for (int row = 0; row < table.height; ++row) {
    const auto first = table.cells.begin() + static_cast<std::ptrdiff_t>(row) * table.width;
    if (first[probes.height] < kClear || first[probes.height] >= kColours) return {};
    colours.try_emplace({first, first + probes.height}, first[probes.height]);
  }
  Grid result = blank_like(layer);
  std::vector<int> key(planes.size());
  for (std::size_t cell = 0; cell < result.cells.size(); ++cell) {
    for (std::size_t n = 0; n < key.size(); ++n) key[n] = as_byte((*planes[n])[cell]);
    if (const auto row = colours.find(key); row != colours.end()) result.cells[cell] = row->second;
  }
  return result;
}

}  // namespace

Token token_of(Turns turns) { return word(kTurnSets, turns); }

std::vector<Token> tokens_of(const Stroke& stroke) {
  std::vector<Token> words = {
      word(kBrushes, stroke.brush), token_of(stroke.turns), {stroke.step.i},    {stroke.step.j},
      word(stroke.pen.sense),       {stroke.pen.step.i},    {stroke.pen.step.j}};
  if (stroke.goal != kClear) words.push_back({stroke.goal});
  if (stroke.brush != Brush::kRay) return words;
  const Reaction usual = stroke.reactions[kColours - 1];
  words.push_back(word(kReactions, usual));
  for (int met = 0; met <= kNoColour; ++met) {
    if (stroke.reactions[met] == (met == kNoColour ? Reaction::kHalt : usual)) continue;
    words.push_back({met, met == kNoColour ? kNoColourEntry.name : ""});
    words.push_back(word(kReactions, stroke.reactions[met]));
  }
  return words;
}

std::vector<Token> tokens_of(const Condition& condition) {
  const auto [probe, fact, holds] = condition;
  const bool is_colour = info_of(probe.sense).gives != SenseInfo::kNumber;
  const bool is_bound = fact > kIsLeast;
  Token value{is_bound ? fact - kAtMostZero : fact};
  if (fact == kIsClear) value = {kClear, is_colour ? "CLEAR" : ""};
  if (fact == kNoColour && is_colour) value.name = kNoColourEntry.name;
  if (fact >= kIsOwnColour && !is_bound) value.name = kFacts[fact - kIsOwnColour].name;
  const int relation = (is_bound ? kAtMost : kIs) + (holds ? 0 : 1);
  return {word(probe.sense), {probe.step.i}, {probe.step.j}, word(kRelations, relation), value};
}

Family brushes_family() {
  Family family{
      "Brushes",
      {operation<paint_where>(
           "paint_where(canvas, layer, stroke, conditions)", 200,
           "The canvas with a stroke from each cell of the layer that meets every condition. A "
           "condition is a row (sense, i, j, relation, value), where (i, j) is the sense's step. A "
           "stroke is (brush, turns, i, j, pen, i, j): its step, and the sense that gives its "
           "colour. A ray adds its usual reaction, and then pairs of a colour and a reaction. "
           "An elbow or a path may add its goal, a colour of at most 16 cells, or else seeks its "
           "own.",
           "painted: {canvas}, painted as follows. For each place of "
           "{layer}{conditions:conditions}: {stroke:stroke}"),
       operation<look_up>(
           "look_up(layer, senses, table)", 100,
           "Each place in the colour that ends the table's row for what it senses, or else clear. "
           "The senses are rows (sense, i, j), and each gives one colour or number.",
           "colours: each place of {layer}, coloured by {senses:senses}: {table:sense_table}; any "
           "other is left clear")}};
  const auto add = [&](std::span<const Entry> entries, int value) {
    for (const Entry& entry : entries)
      family.constants.push_back({entry.name, value++, entry.help});
  };
  add(kBrushes, 0);
  add(kTurnSets, 0);
  add(kReactions, 0);
  for (int n = 0; n < static_cast<int>(Sense::kEnd); ++n) {
    family.constants.push_back({info_of(Sense(n)).name, n, info_of(Sense(n)).help});
  }
  add({&kFixedPen, 1}, static_cast<int>(Sense::kEnd));
  add(kRelations, 0);
  add({&kNoColourEntry, 1}, kNoColour);
  add(kFacts, kIsOwnColour);
  return family;
}

}  // namespace arcbatt::ops
