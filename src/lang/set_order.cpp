#include "lang/set_order.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "lang/key_sort.hpp"
#include "lang/order.hpp"
#include "lang/plain/table.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::lang {
namespace {

/// CPython's table has 8 slots for up to four members, and then 16 or more. An integer below that
/// has the slot of its own number.
bool have_own_slots(std::size_t count, std::int64_t least, std::int64_t most) {
  return least >= 0 && most < (count <= 4 ? 8 : 16);
}

bool starts_with_function(Value value) {
  return value.is_function() || (value.depth() != 0 && starts_with_function(value[0]));
}

template <class Colours, class ColourOf>
std::optional<int> sure_commonest(const Colours& cells, ColourOf colour_of, bool most) {
  int least = 127;
  int greatest = -128;
  for (const auto cell : cells) {
    least = std::min<int>(least, colour_of(cell));
    greatest = std::max<int>(greatest, colour_of(cell));
  }
  if (least == greatest) return least;
  // Neighbours count apart, or a run of one colour would wait for each sum.
  std::array<std::array<std::int32_t, 16>, 4> counts{};
  if (least > greatest || greatest - least >= 16) return std::nullopt;
  for (std::size_t n = 0; n < cells.size(); ++n) ++counts[n % 4][colour_of(cells[n]) - least];
  std::size_t colours = 0;
  int best = 0;
  int best_score = 0;
  bool is_tied = false;
  for (int n = 0; n <= greatest - least; ++n) {
    const int score = (counts[0][n] + counts[1][n] + counts[2][n] + counts[3][n]) * (most ? 1 : -1);
    if (score == 0) continue;
    is_tied = colours != 0 && score <= best_score && (is_tied || score == best_score);
    if (colours++ != 0 && score <= best_score) continue;
    best = least + n;
    best_score = score;
  }
  if (is_tied && !have_own_slots(colours, least, greatest)) return std::nullopt;
  return best;
}

bool has_doubtful_colour(Value element, bool most) {
  return element.weight() != 0 && !commonest_in_any_order(element, most);
}

bool has_doubtful_item(Value tuple, bool most) {
  if (!tuple.is_tuple() || tuple.size() < 2) return false;
  std::vector<Value> items;
  for (const Value item : tuple) items.push_back(item);
  std::ranges::sort(items, Ascending());
  std::vector<std::ptrdiff_t> scores;
  for (auto run = items.begin(); run != items.end();) {
    const auto end = std::upper_bound(run, items.end(), *run, Ascending());
    scores.push_back(most ? end - run : run - end);
    run = end;
  }
  const bool ascends = items.front().is_integer() && items.back().is_integer() &&
                       have_own_slots(scores.size(), items.front().number(), items.back().number());
  return !ascends && std::ranges::count(scores, std::ranges::max(scores)) > 1;
}

bool has_several_colours(Value object) {
  if (object.kind() != Kind::kObject) return has_unknown_order(object);
  const int first = key_colour(object.keys().front());
  return std::ranges::any_of(object.keys(), [&](Key key) { return key_colour(key) != first; });
}

bool has_set_of_unknown_order(Value tuple) {
  return tuple.kind() == Kind::kTuple && std::ranges::any_of(tuple.items(), has_unknown_order);
}

/// An operation's parameters, as bits.
struct TupleParameters {
  unsigned always = 0;     ///< Python reads these as tuples, whatever they are.
  unsigned if_tuples = 0;  ///< These it reads as grids if they are tuples.
};

constexpr TupleParameters tuple_parameters(std::string_view signature) {
  TupleParameters all;
  for (unsigned bit = 1; signature.find(": ") != std::string_view::npos; bit *= 2) {
    signature.remove_prefix(signature.find(": ") + 2);
    const std::string_view type = signature.substr(0, signature.find_first_of(",)"));
    if (type == "Grid" || type == "IntegerTuple") all.always |= bit;
    if (type == "Piece" || type == "Element" || type == "Patch") all.if_tuples |= bit;
  }
  return all;
}

constexpr std::array<TupleParameters, id_of(Op::kEnd)> kTupleParameters = {
    TupleParameters{},
#define OP(name, cost, origin, signature, help) tuple_parameters(signature),
#include "lang/operations.def"
#undef OP
};

/// Python takes a set for a grid, a row or a place in some primitives.
bool has_set_for_tuple(Op op, Arguments args) {
  for (std::size_t n = 0; n < args.size(); ++n) {
    if (args[n].kind() < Kind::kTuple) continue;
    const TupleParameters tuples = kTupleParameters[id_of(op)];
    if (args[n].is_set() ? (tuples.always >> n & 1) != 0 && has_unknown_order(args[n])
                         : ((tuples.always | tuples.if_tuples) >> n & 1) != 0 &&
                               has_set_of_unknown_order(args[n])) {
      return true;
    }
  }
  return false;
}

/// Whether the order of a tuple that is operand `n` can show, given whether the result's can.
bool shows_order(Op op, std::size_t n, bool result_shows) {
  switch (op) {
    case Op::kSize:
    case Op::kToSet:
    case Op::kProduct:
    case Op::kMostCommon:
    case Op::kLeastCommon: return false;
    // Painting finds out for itself where two colours are at one place.
    case Op::kPaint:
    case Op::kUnderpaint:
    case Op::kRecolour:
    case Op::kContained: return n != 1;
    case Op::kFill:
    case Op::kUnderfill: return n != 2;
    // These make a set of the places, or read only their bounds.
    case Op::kShift:
    case Op::kNormalize:
    case Op::kToObject:
    case Op::kBackdrop:
    case Op::kUpperLeft:
    case Op::kUpperRight:
    case Op::kLowerLeft:
    case Op::kLowerRight: return n != 0;
    case Op::kDifference: return n == 0 && result_shows;
    case Op::kApply:
    case Op::kRemove: return n != 1 || result_shows;
    case Op::kFilter: return n != 0 || result_shows;
    case Op::kToTuple:
    case Op::kMerge:
    case Op::kCombine: return result_shows;
    default: return true;
  }
}

bool is_extension(Value value) {
  return value.is_function() && value.closure_kind() == Closure::kPrimitive &&
         primitives()[value.primitive_id()].extension;
}

}  // namespace

bool watch_order(const Graph& graph, Program& program) {
  if (program.language == Language::kDialect) return false;
  bool has_lists = false;
  const auto only_lists = [&](const Step& step) {
    const Op op = graph[step.node].op;
    return op == Op::kToTuple || op == Op::kMerge || op == Op::kCombine;
  };
  for (const Step& step : program.steps) {
    const auto names_extension = [&](NodeId id) { return is_extension(graph[id].constant); };
    if (primitives()[step.primitive].extension ||
        std::ranges::any_of(graph.operands(graph[step.node]), names_extension)) {
      return false;
    }
    has_lists = has_lists || only_lists(step);
  }
  // A set's members may be put in a tuple in any order, if nothing then reads that order.
  std::unordered_set<NodeId> shown{program.result};
  for (auto step = program.steps.rbegin(); step != program.steps.rend(); ++step) {
    step->watches_order = !only_lists(*step) || shown.contains(step->node);
    if (!has_lists) continue;
    const Node& node = graph[step->node];
    const bool result_shows = shown.contains(step->node);
    for (std::size_t n = 0; n < node.operand_count; ++n) {
      if (shows_order(node.op, n, result_shows)) shown.insert(graph.operands(node)[n]);
    }
  }
  return true;
}

bool ascends_in_python(Value set) {
  if (set.size() < 2) return true;
  if (set.kind() != Kind::kSet) return false;
  const Value first = set.items().front();
  const Value last = set.items().back();
  return first.is_integer()
             ? last.is_integer() && have_own_slots(set.size(), first.number(), last.number())
             : starts_with_function(first);
}

std::optional<int> commonest_in_any_order(Value element, bool most) {
  if (element.kind() == Kind::kGrid) {
    if (const auto colour = most ? plain::majority(element.cells()) : std::nullopt) return *colour;
    return sure_commonest(element.cells(), std::identity(), most);
  }
  if (element.kind() != Kind::kObject) return std::nullopt;
  return sure_commonest(
      element.keys(), [](Key key) { return key_colour(key); }, most);
}

bool has_two_colours_at_a_place(Value grid, Value cells) {
  const auto shows = [&](std::size_t i, std::size_t j) {
    return grid.kind() != Kind::kGrid || (i < grid.size() && j < grid.width());
  };
  const auto clash = [&](std::span<const Key> keys) {
    const auto are_rivals = [&](Key a, Key b) {
      return a >> 8 == b >> 8 && a != b && shows(key_i(a), key_j(a));
    };
    return std::ranges::adjacent_find(keys, are_rivals) != keys.end();
  };
  if (cells.kind() == Kind::kObject) return clash(cells.keys());
  if (cells.size() < 2 || (cells.kind() != Kind::kTuple && cells.kind() != Kind::kSet))
    return false;
  std::vector<Key> keys;
  for (const Value cell : cells.items()) {
    if (cell.kind() != Kind::kCell || !fits_key(cell.i(), cell.j()) ||
        !fits<std::int8_t>(cell.colour()))
      return true;
    keys.push_back(make_key(cell.i(), cell.j(), cell.colour()));
  }
  sort_keys(keys);
  return clash(keys);
}

bool reads_order(Op op, Arguments args) {
  switch (op) {
    case Op::kFirst:
    case Op::kLast:
    case Op::kToTuple: return has_unknown_order(args[0]);
    case Op::kPair: return has_unknown_order(args[0]) || has_unknown_order(args[1]);
    case Op::kCombine: return args[0].is_tuple() && has_unknown_order(args[1]);
    case Op::kMerge: return has_set_of_unknown_order(args[0]);
    case Op::kColour: return has_several_colours(args[0]);
    case Op::kMostCommon:
    case Op::kLeastCommon: return has_doubtful_item(args[0], op == Op::kMostCommon);
    case Op::kLeastColour: return has_doubtful_colour(args[0], false);
    case Op::kMostColour:
    case Op::kForegroundPartition:
    case Op::kUnderfill: return has_doubtful_colour(args[0], true);
    case Op::kObjects:
      return args[1].number() % 2 != 0 ? has_doubtful_colour(args[0], true)
                                       : has_set_for_tuple(op, args);
    case Op::kUnderpaint:
      return has_doubtful_colour(args[0], true) || has_two_colours_at_a_place(args[0], args[1]);
    case Op::kPaint:
      return has_two_colours_at_a_place(args[0], args[1]) || has_set_for_tuple(op, args);
    // An extension is never watched, and this one takes any number of arguments.
    case Op::kPicture: return false;
    default: return op >= Op::kMostColour && has_set_for_tuple(op, args);
  }
}

}  // namespace arcbatt::lang
