#include "search/evolution/grammar.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "lang/primitives.hpp"

namespace arcbatt::search::evolution {
namespace {

constexpr std::string_view kProductions =
#include "embedded/grammar.tsv.inc"
    ;

constexpr std::array<std::string_view, 23> kHoleNames = {
    "",     "grid", "edit",   "frame",  "grids",       "patch",       "object",   "objects",
    "ink",  "hue",  "colour", "number", "selector",    "flag",        "vector",   "direction",
    "size", "key",  "test",   "map",    "colour_fact", "number_fact", "size_fact"};
static_assert(kHoleNames.size() == static_cast<std::size_t>(Hole::kSizeFact) + 1);

/// Splits off the text before `separator`.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// `text` with `_0`, `_1` and so on for its holes, whose names are added to `names`.
std::string numbered(std::string_view text, std::vector<std::string_view>& names) {
  std::string result;
  while (!text.empty()) {
    const std::string_view word =
        text.substr(0, std::max<std::size_t>(text.find_first_of("(), "), 1));
    text.remove_prefix(word.size());
    if (!word.starts_with('_')) {
      result += word;
      continue;
    }
    const auto number = std::ranges::find(names, word.substr(1)) - names.begin();
    if (number == std::ssize(names)) names.push_back(word.substr(1));
    result.append("_").append(std::to_string(number));
  }
  return result;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// The kinds of value that an annotation allows, as bits.
unsigned kinds_of(std::string_view annotation) {
  enum : std::uint8_t {
    kGrid = 1,
    kIndices = 2,
    kObject = 4,
    kNumber = 8,
    kTruth = 16,
    kPair = 32,
    kItems = 64,
    kFunction = 128
  };
  static const std::map<std::string_view, unsigned> kinds = {
      {"Grid", kGrid},
      {"Indices", kIndices},
      {"Object", kObject},
      {"Patch", kIndices | kObject},
      {"Element", kGrid | kObject},
      {"Piece", kGrid | kIndices | kObject},
      {"Integer", kNumber},
      {"Selector", kNumber},
      {"Rank", kNumber},
      {"Boolean", kTruth},
      {"IntegerTuple", kPair},
      {"Numerical", kNumber | kPair},
      {"Objects", kItems},
      {"Tuple", kItems},
      {"IntegerSet", kItems},
      {"ContainerContainer", kItems},
      {"Container", kItems | kIndices | kObject},
      {"FrozenSet", kItems | kIndices | kObject},
      {"Callable", kFunction},
      {"Any", kItems | kObject | kNumber}};
  const auto found = kinds.find(annotation);
  return found == kinds.end() ? 0 : found->second;
}

/// The result's, and then each parameter's.
std::vector<unsigned> signature_of(const lang::Primitive& primitive) {
  std::vector<unsigned> kinds{kinds_of(primitive.result_type)};
  for (const lang::Parameter& parameter : primitive.parameters) {
    kinds.push_back(kinds_of(parameter.annotation));
  }
  return kinds;
}

/// The dialect's typed variants are left out, as they would only repeat what they stand for.
bool is_offered(const lang::Primitive& primitive) {
  return !primitive.hidden &&
         (!primitive.extension ||
          is_among(primitive.name, {"o_g", "mir_rot_t", "mir_rot_f", "corner", "col_row",
                                    "get_rank", "get_arg_rank", "get_val_rank", "get_common_rank",
                                    "get_color_rank_t", "get_color_rank_f"}));
}

Hole role_of(std::string_view callee, const lang::Parameter& parameter) {
  const std::string_view name = parameter.name;
  const std::string_view type = parameter.annotation;
  if (type == "Boolean") return Hole::kFlag;
  if (type == "Selector") return Hole::kSelector;
  if (type == "Patch") return Hole::kPatch;
  if (type == "Object") return Hole::kObject;
  if (type == "IntegerTuple") {
    if (is_among(name, {"dims", "dimensions"})) return Hole::kSize;
    return name == "direction" ? Hole::kDirection : Hole::kVector;
  }
  if (type == "Callable") {
    if (name == "compfunc") return Hole::kKey;
    if (name == "condition" || callee.starts_with("mfilter")) return Hole::kTest;
    return callee.starts_with("mapply") ? Hole::kMap : Hole::kUnknown;
  }
  if (type != "Integer" && type != "Rank") return Hole::kUnknown;
  if (is_among(name, {"replacer", "fallback"})) return Hole::kInk;
  if (name == "replacee" || callee == "switch") return Hole::kHue;
  if (!is_among(name, {"value", "color", "colour"})) return Hole::kNumber;
  const bool draws = callee.ends_with("fill") || callee.starts_with("recolor") ||
                     is_among(callee, {"canvas", "tint"});
  return draws ? Hole::kInk : Hole::kHue;
}

bool is_simple(Hole hole) {
  return hole == Hole::kGrid || hole == Hole::kInk || hole == Hole::kHue ||
         hole == Hole::kDirection || hole >= Hole::kColourFact;
}

}  // namespace

Grammar::Grammar() {
  read_productions();
  study_primitives();
}

void Grammar::read_productions() {
  std::vector<std::string_view> names(kHoleNames.begin(), kHoleNames.end());
  const auto hole_named = [&](std::string_view name) {
    const auto number = std::ranges::find(names, name) - names.begin();
    if (number == std::ssize(names)) names.push_back(name);
    choices_.resize(names.size());
    return static_cast<Hole>(number);
  };
  for (std::string_view text = kProductions; !text.empty();) {
    std::string_view line = take(text, '\n');
    if (line.empty() || line.starts_with('#')) continue;
    const Hole hole = hole_named(take(line, '\t'));
    const int weight = std::stoi(std::string(take(line, '\t')));
    std::vector<std::string_view> gaps;
    const std::string pattern = numbered(line, gaps);
    Production& production = productions_.emplace_back(Production{read_production(pattern), {}});
    for (std::string_view name : gaps) {
      if (name.ends_with('2')) name.remove_suffix(1);
      production.holes.push_back(hole_named(name));
    }

    Choices& choices = choices_[static_cast<std::size_t>(hole)];
    const auto add_to = [&](std::vector<const Production*>& list) {
      list.insert(list.end(), weight, &production);
    };
    add_to(choices.all);
    if (std::ranges::all_of(production.holes, is_simple)) add_to(choices.simple);
    if (std::ranges::count(production.holes, wrapped_by(hole)) != 0) {
      add_to(choices.wrapping);
    }
  }
}

void Grammar::study_primitives() {
  const lang::Primitives& table = lang::primitives();
  std::vector<std::vector<unsigned>> signatures;
  roles_.resize(table.size());
  kin_.resize(table.size());
  for (std::size_t id = 0; id < table.size(); ++id) {
    signatures.push_back(signature_of(table[id]));
    for (const lang::Parameter& parameter : table[id].parameters) {
      roles_[id].push_back(role_of(table[id].name, parameter));
    }
  }
  const auto overlap = [](unsigned a, unsigned b) { return (a & b) != 0; };
  for (std::size_t other = 0; other < table.size(); ++other) {
    if (!is_offered(table[other])) continue;
    const Term name = Term::name(table[other].name);
    for (std::size_t id = 0; id < table.size(); ++id) {
      if (id != other && std::ranges::equal(signatures[id], signatures[other], overlap)) {
        kin_[id].push_back(name);
      }
    }
  }
}

Hole Grammar::role(const Term& call, std::size_t position) const {
  if (call.form() != Term::Form::kCall) return Hole::kUnknown;
  const lang::PrimitiveId callee = primitive_of(call.parts()[0]);
  const bool binds_last = callee == id_of(lang::Op::kRightBind);
  if (position == 2 && (binds_last || callee == id_of(lang::Op::kLeftBind))) {
    const std::vector<Hole>& roles = roles_[primitive_of(call.parts()[1])];
    if (roles.empty()) return Hole::kUnknown;
    return binds_last ? roles.back() : roles.front();
  }
  const std::vector<Hole>& roles = roles_[callee];
  return position - 1 < roles.size() ? roles[position - 1] : Hole::kUnknown;
}

}  // namespace arcbatt::search::evolution
