// What the primitives give, and the order of values.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "lang/builders.hpp"
#include "solvers.hpp"

namespace arcbatt::lang {
namespace {

struct Cases {
  std::string definitions;
  std::vector<std::pair<std::string, std::string>> rows;
};

Cases read_cases(const std::string& name) {
  Cases cases;
  std::ifstream file(ARCBATT_SOURCE_DIR "/tests/lang/" + name + ".tsv");
  for (std::string line; std::getline(file, line);) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos) {
      cases.definitions += line + "\n";
    } else {
      cases.rows.emplace_back(line.substr(0, tab), line.substr(tab + 1));
    }
  }
  return cases;
}

/// As the case files write values: without spaces, and with sets in braces.
std::string abbreviated(std::string text) {
  std::erase(text, ' ');
  for (const auto& [whole, brief] :
       {std::pair("})", "}"), std::pair("frozenset({", "{"), std::pair("frozenset()", "{}")}) {
    for (std::size_t at = 0; (at = text.find(whole, at)) != std::string::npos; ++at) {
      text.replace(at, std::string_view(whole).size(), brief);
    }
  }
  return text;
}

void expect_cases(const std::string& name, const std::string& parameters) {
  const Cases cases = read_cases(name);
  ASSERT_FALSE(cases.rows.empty());
  std::string text = cases.definitions;
  for (const auto& row : cases.rows) {
    text.append("def solve(").append(parameters).append("): return ").append(row.first + "\n");
  }
  const Solvers solvers(text);
  ASSERT_EQ(solvers.errors, std::vector<std::string>());
  Interpreter interpreter(solvers.module.graph(), {});
  for (std::uint32_t n = 0; n < cases.rows.size(); ++n) {
    const Result result = interpreter.run(solvers.module.program(n));
    EXPECT_EQ(result.failure ? "error" : abbreviated(to_string(result.value)), cases.rows[n].second)
        << cases.rows[n].first;
  }
}

TEST(Primitives, GiveArcDslValues) { expect_cases("arc_dsl", "I"); }
TEST(Primitives, GiveDialectValues) { expect_cases("dialect", "S, I, C"); }

/// The case files of the picture primitives, one for each family.
std::vector<std::string> picture_files() {
  std::vector<std::string> names;
  for (const auto& file :
       std::filesystem::directory_iterator(ARCBATT_SOURCE_DIR "/tests/ops/cases")) {
    names.push_back("../ops/cases/" + file.path().stem().string());
  }
  return names;
}

TEST(Primitives, GivePictures) {
  for (const std::string& name : picture_files()) expect_cases(name, "I");
}

TEST(Primitives, EachHasACaseWithAValue) {
  std::set<std::string, std::less<>> named;
  std::vector<std::string> files = picture_files();
  files.insert(files.end(), {"arc_dsl", "dialect"});
  for (const std::string& name : files) {
    for (const auto& [expression, value] : read_cases(name).rows) {
      if (value == "error") continue;
      for (const Token& token : tokenize(expression)) named.emplace(token.text);
    }
  }
  for (std::size_t id = 0; id < primitives().size(); ++id) {
    EXPECT_TRUE(primitives()[id].hidden || named.contains(primitives()[id].name))
        << primitives()[id].name;
  }
}

TEST(Primitives, AreArcDsls160AndExtensionsEachWithTypesAndHelp) {
  int from_arc_dsl = 0;
  for (std::size_t id = 0; id < primitives().size(); ++id) {
    const Primitive& primitive = primitives()[id];
    if (primitive.hidden) continue;
    SCOPED_TRACE(primitive.name);
    from_arc_dsl += primitive.extension ? 0 : 1;
    EXPECT_TRUE(primitive.help.ends_with('.'));
    EXPECT_EQ(primitive.help.find('\n'), std::string_view::npos);
    EXPECT_NE(primitive.result_type, "");
    for (const Parameter& parameter : primitive.parameters) EXPECT_NE(parameter.annotation, "");
  }
  EXPECT_EQ(from_arc_dsl, 160);
}

TEST(Order, RunsFromNoneToFunctions) {
  EXPECT_EQ(abbreviated(outcome(returning(
                "frozenset({size, frozenset({1}), frozenset(), (1, 0), (0, 9), (0,), (), 2, -1, "
                "None, frozenset({0, 5})})"))),
            "{None,-1,2,(),(0,),(0,9),(1,0),{},{0,5},{1},size}");
}

TEST(Order, ReadsACellAsRowColumnColour) {
  EXPECT_EQ(abbreviated(outcome(returning(
                "frozenset({(0, (1, 0)), (9, (0, 1)), (0, 1, 9), (8, (0, 1)), (0, 2), (0, 1)})"))),
            "{(0,1),(8,(0,1)),(0,1,9),(9,(0,1)),(0,2),(0,(1,0))}");
}

TEST(Order, MakesFunctionsEqualIfTheyAreBuiltAlike) {
  EXPECT_EQ(outcome(returning("size(apply(lbind(lbind, add), frozenset({1, 2})))")), "2");
  EXPECT_EQ(outcome(returning("equality(lbind(add, 2), lbind(add, size(I)))")), "True");
}

/// Makes values that are often alike, of every stored form, and near each form's limits.
class RandomValues {
 public:
  RandomValues() { machine_.start(Language::kArcDsl, {}); }

  Value any(int depth) {
    const unsigned shape = below(depth == 0 ? 7 : 11);
    if (shape == 6) return below(2) == 0 ? Value() : Value::primitive(1 + below(2));
    if (shape < 6) return simple(shape);
    ItemBuilder items(machine_);
    const unsigned item_shape = below(9);
    for (unsigned n = below(4); n > 0; --n) {
      items.add(item_shape < 6 ? simple(item_shape) : any(depth - 1));
    }
    return shape % 2 == 0 ? items.tuple() : items.set();
  }

  /// The same value, with no part in a compact form.
  Value unpacked(Value value) {
    if (!value.is_container()) return value;
    auto* const block = machine_.allocate<Value>(value.size() + 1);
    for (std::size_t n = 0; n < value.size(); ++n) block[n + 1] = unpacked(value[n]);
    block[0] = Value::summary({block + 1, value.size()});
    return Value::collection(value.is_set() ? Kind::kSet : Kind::kTuple, block + 1, value.size());
  }

 private:
  unsigned below(unsigned bound) { return random_() % bound; }

  Value number() {
    constexpr std::array<std::int64_t, 8> kEdges = {-2049, -129, -1,    127,
                                                    128,   2048, 40000, 1L << 32};
    return Value::integer(below(8) == 0 ? kEdges.at(below(8)) : below(2));
  }

  Value simple(unsigned shape) {
    switch (shape) {
      case 0: return number();
      case 1: return tuple_of(machine_, {number(), number()});
      case 2: return tuple_of(machine_, {number(), number(), number()});
      case 3: return tuple_of(machine_, {number(), simple(1)});
      case 4: return tuple_of(machine_, {number(), number(), number(), number()});
      default: return tuple_of(machine_, {simple(4)})[0];
    }
  }

  Machine machine_;
  std::mt19937 random_{7};
};

TEST(Order, IsTotalAndIgnoresHowAValueIsStored) {
  RandomValues random;
  std::vector<Value> values(400);
  std::vector<Value> plain;
  std::vector<std::string> texts;
  std::set<Kind> kinds;
  for (Value& value : values) value = random.any(2);
  std::ranges::stable_sort(values, Ascending());
  std::vector<std::size_t> ranks;
  for (const Value value : values) {
    kinds.insert(value.kind());
    plain.push_back(random.unpacked(value));
    const std::string text = to_string(value);
    if (texts.empty() || texts.back() != text) texts.push_back(text);
    ranks.push_back(texts.size());
  }
  ASSERT_EQ(kinds.size(), static_cast<std::size_t>(Kind::kFunction) + 1);
  // An order that agrees with ranks on every pair is total, and equal values print alike.
  for (std::size_t a = 0; a < values.size(); ++a) {
    for (std::size_t b = 0; b < values.size(); ++b) {
      for (const Value other : {values[b], plain[b]}) {
        ASSERT_TRUE(compare(values[a], other) == (ranks[a] <=> ranks[b]) &&
                    equal(values[a], other) == (ranks[a] == ranks[b]) &&
                    python_less(values[a], other) == python_less(plain[a], plain[b]))
            << to_string(values[a]) << " and " << to_string(other);
      }
    }
  }
}

}  // namespace
}  // namespace arcbatt::lang
