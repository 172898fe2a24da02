#include "tests/programs/random_programs.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace arcbatt::engine {
namespace {

// "result: primitive parameters; ...". T and U stand for any item type, K for s or t, P for a
// patch, and N for a number or a pair.
constexpr const char* kSignatures = R"(
i: add i i; subtract i i; multiply i i; divide i i; invert i; double i; halve i; increment i
i: crement i; sign i; even i; flip i; both i i; either i i; positive i; greater i i; greater v v
i: first v; last v; identity k; height g; width g; portrait g; square g; numcolors g; size g
i: colorcount g k; colorcount sc k; numcolors sc; hperiod sc; vperiod sc; maximum Ki; minimum Ki
i: height P; width P; square P; vline P; hline P; portrait P; uppermost P; lowermost P; leftmost P
i: rightmost P; bordering P g; col_row P k; hmatching P sv; vmatching sc P; manhattan P sc
i: adjacent sv P; size KT; equality T T; contained T KT; equality KT KT; valmax KT T>i
i: valmin KT T>i; get_rank Ki i; get_val_rank KT T>i i; flip KT; equality tv g; height tc
k: mostcolor g; leastcolor g; mostcolor sc; leastcolor sc; color sc; index g v; identity i
k: get_color_rank_t g i; get_color_rank_f sc i; color tc
v: add v v; subtract v N; multiply N v; divide v N; invert v; crement v; sign v; astuple i i
v: toivec i; tojvec i; shape g; shape P; ulcorner P; urcorner P; llcorner P; lrcorner P; center P
v: centerofmass P; position P sc; gravitate P sv; gravitate sc P; corner P k; maximum Kv; ulcorner tc
g: canvas k v; fill g k P; fill g k tv; underfill g k P; paint g sc; paint g tc; underpaint g sc
g: underpaint g tc; cover g P; move g sc v; replace g k k; switch g k k; cellwise g g k; subgrid P g
g: crop g v v; trim g; tophalf g; bottomhalf g; lefthalf g; righthalf g; compress g; hmirror g
g: vmirror g; dmirror g; cmirror g; rot90 g; rot180 g; rot270 g; mir_rot_t g k; hconcat g g
g: vconcat g g; hupscale g i; vupscale g i; upscale g i; downscale g i; merge tg; dedupe g
g: roll g v; threshold g i; cellwise_add g g; cellwise_subtract g i; cellwise_multiply g g
g: repeat ti i; order g ti>i; sfilter g ti>i; apply ti>ti g; remove ti g; combine g g
ti: interval i i i; first g; last g; p_g g; mostcommon g; merge g; merge tv; totuple v; get_nth_t g i
si: palette g; palette sc
sv: ofcolor g k; asindices g; toindices P; toindices tc; backdrop P; delta P; box P; inbox P
sv: outbox P; corners P; connect v v; shoot v v; neighbors v; dneighbors v; ineighbors v
sv: vfrontier v; hfrontier v; occurrences g sc; product Ki si; shift tv v
sc: asobject g; toobject P g; recolor k P; upscale sc i; recolor k tv; normalize tc; shift tc v
P: shift P v; normalize P; hmirror P; vmirror P; dmirror P; cmirror P; mir_rot_f P k
ssc: objects g i i i; o_g g k; partition g; fgpartition g; frontiers g; colorfilter ssc k
ssc: sizefilter ssc i
tg: hsplit g i; vsplit g i; astuple g g
tv: pair ti Ki
T: first KT; last KT; branch i T T; argmax KT T>i; argmin KT T>i; argmax KT T>v; extract KT T>i
T: other KT T; mostcommon tT; leastcommon tT; get_nth_f KT i; get_arg_rank KT T>i i; other_f KT T
T: get_common_rank tT i; power T>T T
KT: combine KT sT; combine KT tT; difference KT sT; difference KT tT; remove T KT; sfilter KT T>i
KT: apply U>T KU; mapply U>sT KU; mapply U>tT KU; branch i KT KT; rapply U>T U
sT: initset T; insert T sT; intersection sT sT; toset tT; sfilter_f KT T>i; prapply 2 KU sU
tT: totuple sT; dedupe tT; repeat T i; order KT T>i; order KT T>v; order KT T>ti; astuple T T
tT: papply 2 KU tU
sv: merge ssv; mfilter ssv sv>i
sc: merge ssc; mfilter ssc sc>i
tc: merge tsc
)";
constexpr const char* kArcDslCells = "c: astuple k v\nk: first c\nv: last c\nsc: product Ki sv";
constexpr const char* kDialectCells = "c: ascell v k; astriple i i k\nk: last c\nv: toij c";

constexpr std::array<const char*, 6> kItemTypes = {"i", "v", "c", "g", "sv", "sc"};
constexpr int kFar = 100;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string binding(const std::string& side, const std::string& function,
                    const std::string& fixed) {
  return side + "(" + function + ", " + fixed + ")";
}

/// Every way to fill in a signature's type variables.
std::vector<std::string> instances(const std::string& generic) {
  static const std::vector<std::pair<std::string, std::vector<std::string>>> kVariables = {
      {"T", {kItemTypes.begin(), kItemTypes.end()}},
      {"U", {kItemTypes.begin(), kItemTypes.end()}},
      {"K", {"s", "t"}},
      {"P", {"sv", "sc"}},
      {"N", {"i", "v"}}};
  for (const auto& [variable, choices] : kVariables) {
    if (generic.find(variable) == std::string::npos) continue;
    std::vector<std::string> all;
    for (const std::string& choice : choices) {
      for (std::string& one : instances(replaced(generic, variable, choice))) all.push_back(one);
    }
    return all;
  }
  return {generic};
}

/// An expression in which X is a value of the type, and which draws it.
std::string picture_of(const std::string& type) {
  const std::string board = "canvas(-1, (32, 32))";
  const std::string colours = "interval(0, 14, 1)";
  const auto layers = [&](const std::string& patches) {
    return "paint(" + board + ", mpapply(recolor, " + colours + ", " + patches + "))";
  };
  if (type == "g") return "X";
  if (type == "i" || type == "k") return replaced(picture_of("v"), "X", "(divide(X, 8), X)");
  if (type == "v") return "fill(" + board + ", 1, initset(add(X, 4)))";
  if (type == "c") return "paint(" + board + ", initset(X))";
  if (type == "sv") return "fill(" + board + ", numcolors(recolor(1, X)), shift(X, (1, 1)))";
  if (type == "sc" || type == "tc") return "paint(" + board + ", X)";
  if (type == "si" || type == "ti") return layers("apply_t(chain(initset, tojvec, increment), X)");
  if (type == "tv") return layers("apply(initset, X)");
  if (type == "sg" || type == "tg") return "paint(first(X), asobject(last(X)))";
  return layers("totuple(X)");
}

}  // namespace

RandomPrograms::RandomPrograms(lang::Language language)
    : dialect_(language == lang::Language::kDialect) {
  add_signatures(kSignatures);
  add_signatures(dialect_ ? kDialectCells : kArcDslCells);
  measure_distances();
}

void RandomPrograms::add_signatures(const std::string& lines) {
  std::istringstream text(lines);
  for (std::string line; std::getline(text, line);) {
    const std::size_t colon = line.find(':');
    std::istringstream entries(colon == std::string::npos ? "" : line.substr(colon + 1));
    for (std::string entry; std::getline(entries, entry, ';');) {
      for (const std::string& instance : instances(line.substr(0, colon) + entry)) {
        std::istringstream words(instance);
        Type result;
        Signature signature;
        words >> result >> signature.name;
        for (Type type; words >> type;) signature.parameters.push_back(type);
        // "2" is a function of two items, which any primitive of that signature can be.
        if (signature.parameters[0] != "2") {
          by_result_[result].push_back(signature);
          continue;
        }
        const std::vector<Type> pair(2, signature.parameters[1].substr(1));
        for (const Signature& inner : std::vector(by_result_[result.substr(1)])) {
          signature.parameters[0] = "=" + inner.name;
          if (inner.parameters == pair) by_result_[result].push_back(signature);
        }
      }
    }
  }
}

void RandomPrograms::measure_distances() {
  for (const auto& [from, unused] : by_result_) {
    distances_[{from, from}] = 0;
    for (int round = 0; round < 4; ++round) {
      for (const auto& [to, signatures] : by_result_) {
        for (const Signature& signature : signatures) {
          if (signature.is_special()) continue;
          for (const Type& parameter : signature.parameters) {
            distances_[{from, to}] = std::min(distance(from, to), distance(from, parameter) + 1);
          }
        }
      }
    }
  }
}

int RandomPrograms::distance(const Type& from, const Type& to) const {
  const auto found = distances_.find({from, to});
  return found == distances_.end() ? kFar : found->second;
}

std::string RandomPrograms::solver(std::uint64_t seed) {
  random_.seed(seed);
  variables_ = {{"g", {"I"}}};
  body_.clear();
  lines_ = 0;
  const Type type =
      std::next(by_result_.begin(), static_cast<int>(below(by_result_.size())))->first;
  const std::string result = value(below(4) == 0 ? "g" : type, 4);
  const bool is_grid = std::ranges::count(variables_["g"], result) != 0;
  return std::string(dialect_ ? "def solve(S, I, C):\n" : "def solve(S, I):\n") + body_ +
         "    return " + replaced(picture_of(is_grid ? "g" : type), "X", result) + "\n";
}

std::string RandomPrograms::assign(const Type& type, const std::string& expression) {
  std::string name = "x" + std::to_string(++lines_);
  body_ += "    " + name + " = " + expression + "\n";
  variables_[type].push_back(name);
  return name;
}

std::string RandomPrograms::literal(const Type& type) {
  static const std::map<Type, std::vector<std::string>> kLiterals = {
      {"i", {"0", "1", "1", "2", "2", "3", "4", "-1", "-2", "7", "31", "height(I)", "True"}},
      {"k", {"0", "0", "1", "2", "3", "4", "5", "7", "8", "-1", "leastcolor(I)", "leastcolor(I)"}},
      {"v",
       {"ORIGIN", "UNITY", "DOWN", "RIGHT", "UP", "LEFT", "UP_RIGHT", "NEG_UNITY", "(3, 3)",
        "(2, 5)", "(0, 29)", "shape(I)", "halve(shape(I))"}},
      {"g", {"I", "I", "I", "I", "I", "I", "I", "last(first(S))", "((1, 2, 1), (0, 0, 3))"}},
      {"c", {"first(asobject(I))", "last(last(fgpartition(I)))"}},
      {"si", {"palette(I)", "frozenset({0, 2, 5})"}},
      {"ti", {"p_g(I)", "interval(0, 4, 1)", "c_zo(S, p_g)", "c_iz(S, p_g)", "(2, 0, 2, 1)", "()"}},
      {"sv",
       {"ofcolor(I, leastcolor(I))", "ofcolor(I, 2)", "frozenset({UP, (3, 4)})", "frozenset()",
        "toindices(last(o_g(I, 7)))"}},
      {"sc", {"first(o_g(I, 3))", "last(o_g(I, 5))", "merge(fgpartition(I))", "asobject(I)"}},
      {"ssc", {"o_g(I, 5)", "o_g(I, 3)", "o_g(I, 7)", "o_g(I, 4)", "fgpartition(I)"}},
      {"ssv", {"apply(toindices, o_g(I, 5))", "apply(box, fgpartition(I))"}},
      {"tv", {"apply_t(center, o_g(I, 7))", "(UP, DOWN, UNITY)"}},
      {"tg", {"hsplit(I, 2)", "apply(first, S)", "apply_t(rbind(subgrid, I), o_g(I, 3))"}},
      {"sg", {"apply(rbind(subgrid, I), o_g(I, 7))"}}};
  const auto found = kLiterals.find(type);
  return found != kLiterals.end() ? any_of(found->second)
                                  : "totuple(" + literal("s" + type.substr(1)) + ")";
}

std::string RandomPrograms::value(const Type& type, int depth) {
  if (type[0] == '=') return type.substr(1);
  if (const std::size_t arrow = type.find('>'); arrow != std::string::npos) {
    return assign(type,
                  function(type.substr(0, arrow), type.substr(arrow + 1), std::clamp(depth, 1, 3)));
  }
  if (!variables_[type].empty() && depth < 4 && below(3) == 0) return any_of(variables_[type]);
  if (depth <= 0 || lines_ > 12 || (depth < 4 && below(3) == 0)) return assign(type, literal(type));
  const Signature& signature = any_of(by_result_[type]);
  std::vector<std::string> arguments;
  arguments.reserve(signature.parameters.size());
  for (const Type& parameter : signature.parameters)
    arguments.push_back(value(parameter, depth - 1));
  if (signature.name == "rapply") {
    const std::string second = value(signature.parameters[0], depth - 1);
    arguments[0] = type[0] == 's' ? "insert(" + arguments[0] + ", initset(" + second + "))"
                                  : "astuple(" + arguments[0] + ", " + second + ")";
  }
  if (signature.name == "power") {
    return assign(type, "power(" + arguments[0] + ", " + value("i", 0) + ")(" + arguments[1] + ")");
  }
  std::string call = signature.name + "(";
  for (const std::string& argument : arguments) call += argument + ", ";
  return assign(type, call + ")");
}

std::string RandomPrograms::function(const Type& from, const Type& to, int depth) {
  depth = std::max(depth, distance(from, to));
  if (from == to && (depth == 0 || below(4) == 0)) return "identity";
  if (below(16) == 0) {
    const std::string condition = value("i", 1);
    const std::string first = function(from, to, depth - 1);
    return "branch(" + condition + ", " + first + ", " + function(from, to, depth - 1) + ")";
  }
  while (true) {
    const Signature& last = any_of(by_result_[to]);
    const std::size_t position = below(last.parameters.size());
    const Type& parameter = last.parameters[position];
    if (last.is_special()) continue;
    if (distance(from, parameter) < depth) return through(from, last, position, depth);
    if (depth >= 2 && parameter.find('>') != std::string::npos) {
      const std::string maker = closure_maker(from, parameter, depth);
      if (maker.empty() || last.parameters.size() != 2) continue;
      return "compose(" + std::string(position == 0 ? "rbind(" : "lbind(") + last.name + ", " +
             value(last.parameters[1 - position], 0) + "), " + maker + ")";
    }
  }
}

/// A function that ends in `last`, whose argument at `position`, and perhaps the next, comes from
/// the function's own. The others are bound.
std::string RandomPrograms::through(const Type& from, const Signature& last, std::size_t position,
                                    int depth) {
  const std::vector<Type>& parameters = last.parameters;
  const bool forks = position + 1 < parameters.size() &&
                     distance(from, parameters[position + 1]) < depth && below(2) == 0;
  std::string bound = last.name;
  for (std::size_t n = 0; n < position; ++n) {
    bound = binding("lbind", bound, value(parameters[n], 0));
  }
  for (std::size_t n = parameters.size(); n-- > position + (forks ? 2 : 1);) {
    bound = binding("rbind", bound, value(parameters[n], 0));
  }
  const std::string inner = function(from, parameters[position], depth - 1);
  if (!forks) return inner == "identity" ? bound : "compose(" + bound + ", " + inner + ")";
  return "fork(" + bound + ", " + inner + ", " +
         function(from, parameters[position + 1], depth - 1) + ")";
}

/// A function from `from` to closures of the type `to`, or nothing if a few tries find none.
std::string RandomPrograms::closure_maker(const Type& from, const Type& to, int depth) {
  const std::size_t arrow = to.find('>');
  for (int attempt = 0; attempt < 20; ++attempt) {
    const Signature& inner = any_of(by_result_[to.substr(arrow + 1)]);
    const std::size_t fixed = below(2);
    if (inner.parameters.size() == 2 && !inner.is_special() &&
        inner.parameters[1 - fixed] == to.substr(0, arrow) &&
        distance(from, inner.parameters[fixed]) < depth - 1) {
      return "compose(lbind(" + std::string(fixed == 0 ? "lbind, " : "rbind, ") + inner.name +
             "), " + function(from, inner.parameters[fixed], depth - 2) + ")";
    }
  }
  return {};
}

}  // namespace arcbatt::engine
