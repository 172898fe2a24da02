#include "engine/lowering/linker.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "base/hash.hpp"
#include "engine/lowering/lowerer.hpp"
#include "engine/lowering/passes.hpp"
#include "lang/printer.hpp"

namespace arcbatt::engine {
namespace {

using namespace lowering;
using Type = Linker::Type;

constexpr std::size_t kMostTypeTerms = 300;
constexpr std::size_t kMostCallLines = 1000;
constexpr std::size_t kMostTapeLines = 4000;
// Together these are some 150 MB.
constexpr std::size_t kMostRecipes = 1 << 19;
constexpr std::size_t kMostLines = 1 << 20;
constexpr std::size_t kMostFoldedBytes = 16 << 20;

bool has_register(Shape shape) { return shape >= Shape::kInteger && shape <= Shape::kChoice; }

/// A list's part is only the type of its items, but a choice's parts hold what they captured.
bool parts_are_values(Shape shape, bool is_value) {
  return shape == Shape::kChoice || (is_value && shape != Shape::kList);
}

Sort sort_of_constant(lang::Value value) {
  if (value.is_integer()) return Sort::kInteger;
  if (value.is_function()) return Sort::kFunction;
  if (value.kind() == lang::Kind::kPair) return Sort::kPair;
  if (value.kind() == lang::Kind::kGrid) return Sort::kGrid;
  if (!value.is_container() || value.size() == 0) return Sort::kOther;
  if (value[0].kind() == lang::Kind::kPair) return Sort::kIndices;
  return value[0].is_integer() ? Sort::kIntegers : Sort::kOther;
}

/// Every type met so far, each once.
class TypeTable {
 public:
  TypeTable() : entries_(1) {
    const Term grid{Shape::kGrid};
    const Term demo{Shape::kItems, 0, {&grid, &grid}};
    std::vector<Register> unused;
    const Term demos{Shape::kList, 0, {&demo}};
    // In the order of their numbers: the demos' own parts must come after them.
    abstract(&grid, true, unused);
    entries_.emplace_back();
    const Type added = abstract(&demos, true, unused);
    entries_[Linker::kDemos] = entries_[added];
  }

  /// The type of `term`. Its registers are appended to `registers`.
  Type abstract(Ref term, bool is_value, std::vector<Register>& registers) {
    Entry entry{{term->shape,
                 0,
                 {},
                 term->is_set,
                 term->unsorted,
                 term->closure,
                 term->arity,
                 term->constant}};
    if (is_value && has_register(term->shape)) registers.push_back(term->reg);
    // A word's parts can be taken from it again.
    for (const Ref part : is_number_word(term) ? std::span<const Ref>() : term->parts) {
      const Type type = abstract(part, parts_are_values(term->shape, is_value), registers);
      entry.parts.push_back(type);
      entry.terms += entries_[type].terms;
      refuse_unless(entry.terms <= kMostTypeTerms, kTooLarge);
    }
    const auto [known, is_new] = by_key_.try_emplace(key_of(entry), entries_.size());
    if (is_new) {
      sorts_.resize(entries_.size() + 1);
      sorts_.back() = sort_of(entry);
      entries_.push_back(std::move(entry));
    }
    return known->second;
  }

  /// A term of the type, with new registers in the order that `abstract` lists them.
  Ref instantiate(Type type, bool is_value, Builder& builder) const {
    const Entry& entry = entries_[type];
    Term term = entry.term;
    if (is_value && has_register(term.shape)) term.reg = builder.code.new_register();
    term.parts.reserve(entry.parts.size());
    for (const Type part : entry.parts) {
      term.parts.push_back(instantiate(part, parts_are_values(term.shape, is_value), builder));
    }
    return builder.terms.make(std::move(term));
  }

  [[nodiscard]] Sort sort(Type type) const { return sorts_[type]; }
  [[nodiscard]] Shape shape(Type type) const { return entries_[type].term.shape; }

 private:
  struct Entry {
    Term term;  ///< Without its parts.
    std::u32string parts{};
    std::size_t terms = 1;
  };

  static std::string key_of(const Entry& entry) {
    const Term& term = entry.term;
    std::string key{static_cast<char>(term.shape), static_cast<char>(term.constant.kind())};
    if (is_constant(&term)) return key + lang::to_string(term.constant);
    key += static_cast<char>(term.is_set + 2 * term.unsorted + 4 * term.arity +
                             16 * static_cast<int>(term.closure));
    return key.append(reinterpret_cast<const char*>(entry.parts.data()),
                      entry.parts.size() * sizeof(Type));
  }

  [[nodiscard]] Sort sort_of(const Entry& entry) const {
    switch (entry.term.shape) {
      case Shape::kConstant: return sort_of_constant(entry.term.constant);
      case Shape::kInteger: return Sort::kInteger;
      case Shape::kPair: return Sort::kPair;
      case Shape::kGrid: return Sort::kGrid;
      case Shape::kIndices: return Sort::kIndices;
      case Shape::kObject: return Sort::kObject;
      case Shape::kChoice:
      case Shape::kClosure: return Sort::kFunction;
      case Shape::kList:
      case Shape::kItems: break;
      default: return Sort::kOther;
    }
    if (entry.parts.empty()) return Sort::kOther;
    const Type item = entry.parts[0];
    if (shape(item) == Shape::kCell || shape(item) == Shape::kTriple) return Sort::kObject;
    switch (sort(item)) {
      case Sort::kInteger: return Sort::kIntegers;
      case Sort::kIntegers: return entry.term.is_set ? Sort::kOther : Sort::kGrid;
      case Sort::kPair: return Sort::kIndices;
      case Sort::kGrid: return Sort::kGrids;
      case Sort::kIndices:
      case Sort::kObject: return Sort::kObjects;
      default: return Sort::kOther;
    }
  }

  std::vector<Entry> entries_;
  std::vector<Sort> sorts_;
  std::unordered_map<std::string, Type> by_key_;
};

/// The types of a call's parts, and last its language.
using Key = std::array<Type, Linker::kMostParts + 1>;

/// A lowered call. Its registers count from 1, and those of its parts come first.
struct Recipe {
  Key key{};
  Type result = 0;
  std::uint32_t first_line = 0;
  std::uint32_t first_output = 0;
  std::uint32_t ticks = 0;
  std::uint16_t lines = 0;
  std::uint16_t outputs = 0;
  std::uint16_t registers = 0;  ///< Besides those of its parts.
  std::uint16_t labels = 0;
};

/// A call, as a look-up has it. Copying it into a `Key` first would stall the loads that compare
/// it.
struct Query {
  Type language = 0;
  std::span<const Type> parts;

  static Query of(const Key& key) {
    return {key.back(), {key.begin(), std::find(key.begin(), key.end() - 1, 0)}};
  }

  [[nodiscard]] Key key() const {
    Key key{};
    std::ranges::copy(parts, key.begin());
    key.back() = language;
    return key;
  }

  [[nodiscard]] std::size_t hash() const {
    std::uint64_t sum = language;
    for (const Type part : parts) sum = mix(sum, part);
    return sum >> 32;
  }

  [[nodiscard]] bool matches(const Key& key) const {
    Type difference = key.back() ^ language;
    for (std::size_t n = 0; n < parts.size(); ++n) difference |= key[n] ^ parts[n];
    return difference == 0 && (parts.size() == Linker::kMostParts || key[parts.size()] == 0);
  }
};

}  // namespace

struct Linker::State {
  TypeTable types;
  lang::Machine folded;
  Tapes pool;  ///< Only its constants are used.
  std::vector<Recipe> recipes{1};
  std::vector<std::uint32_t> index = std::vector<std::uint32_t>(1024);  ///< Open addressing.
  Code lines;
  std::vector<Register> outputs;

  // The tape in hand.
  Code code;
  std::vector<Register> held;  ///< What slots point into.
  std::vector<Register> renamed;
  Register registers = 0;
  Label labels = 0;
  std::uint64_t ticks = 0;
  bool is_too_large = false;

  std::uint32_t& place_of(const Query& query) {
    const std::size_t mask = index.size() - 1;
    std::size_t at = query.hash() & mask;
    while (index[at] != 0 && !query.matches(recipes[index[at]].key)) at = (at + 1) & mask;
    return index[at];
  }

  [[gnu::noinline]] std::uint32_t learn(const Query& query) {
    Recipe recipe{query.key()};
    try {
      lower_call(recipe);
    } catch (const Refusal&) {
      recipe.result = 0;
    }
    recipes.push_back(recipe);
    if (3 * recipes.size() > index.size()) {
      index.assign(2 * index.size(), 0);
      for (std::uint32_t n = 1; n + 1 < recipes.size(); ++n) {
        place_of(Query::of(recipes[n].key)) = n;
      }
    }
    return place_of(query) = static_cast<std::uint32_t>(recipes.size() - 1);
  }

  void lower_call(Recipe& recipe) {
    Lowerer lowerer(static_cast<lang::Language>(recipe.key.back()), pool, folded, Folding::kOn);
    Builder& builder = lowerer.builder();
    const Ref first = types.instantiate(recipe.key[0], true, builder);
    Refs arguments;
    for (std::size_t n = 1; n < kMostParts && recipe.key[n] != 0; ++n) {
      arguments.push_back(types.instantiate(recipe.key[n], true, builder));
    }
    const auto inputs = static_cast<Register>(builder.code.registers());
    std::vector<Register> results;
    if (arguments.empty()) {
      refuse_unless(is_tuple(first), kNotGrid);
      builder.code.control(line(Opcode::kFinish, builder.grid(first)).as(tape::kGraded));
      recipe.result = kGrid;
    } else {
      recipe.result = types.abstract(lowerer.call(first, arguments), true, results);
    }
    // Lines that read the results keep them from being dropped.
    for (const Register result : results) builder.code.control(line(Opcode::kMove, result));
    Assembler::Region region = builder.code.close();
    drop_unused(region.code, builder.code.registers());
    region.code.resize(region.code.size() - results.size());
    refuse_unless(region.code.size() <= kMostCallLines, kTooLarge);
    recipe.ticks = clamped_ticks(region.ticks);
    keep(recipe, region.code, results, inputs, builder.code.registers());
  }

  /// Stores a call's code, with its registers numbered without gaps.
  void keep(Recipe& recipe, Code& body, const std::vector<Register>& results, Register inputs,
            std::size_t all) {
    std::vector<Register> numbers(all);
    const auto renumber = [&](Register reg) {
      if (reg >= inputs && numbers[reg] == 0) numbers[reg] = inputs + recipe.registers++;
      return reg < inputs ? reg : numbers[reg];
    };
    for (Line& made : body) {
      for (Register& operand : made.in) operand = renumber(operand);
      made.out = renumber(made.out);
      recipe.labels = std::max<std::uint16_t>(recipe.labels, made.label);
    }
    recipe.first_line = static_cast<std::uint32_t>(lines.size());
    recipe.lines = static_cast<std::uint16_t>(body.size());
    lines.insert(lines.end(), body.begin(), body.end());
    recipe.first_output = static_cast<std::uint32_t>(outputs.size());
    recipe.outputs = static_cast<std::uint16_t>(results.size());
    for (const Register result : results) outputs.push_back(renumber(result));
  }
};

Linker::Linker() : state_(std::make_unique<State>()) {}
Linker::~Linker() = default;

Type Linker::constant(lang::Value value) {
  const Term term{.constant = value};
  std::vector<Register> none;
  return state_->types.abstract(&term, true, none);
}

Linker::Call Linker::call(lang::Language language, std::span<const Type> parts) {
  for (const Type part : parts) {
    if (part == 0) return {};
  }
  const Query query{static_cast<Type>(language), parts};
  std::uint32_t recipe = state_->place_of(query);
  if (recipe == 0) recipe = state_->learn(query);
  return {recipe, state_->recipes[recipe].result};
}

Sort Linker::sort(Type type) const { return state_->types.sort(type); }
bool Linker::is_constant(Type type) const { return state_->types.shape(type) == Shape::kConstant; }

bool Linker::trim() {
  const bool is_full = state_->recipes.size() > kMostRecipes || state_->lines.size() > kMostLines ||
                       state_->folded.arena.used() > kMostFoldedBytes;
  if (is_full) state_ = std::make_unique<State>();
  return is_full;
}

Linker::Slot Linker::begin() {
  State& state = *state_;
  state.code.clear();
  state.held.clear();
  state.registers = 1;
  state.labels = 0;
  state.ticks = 0;
  state.is_too_large = false;
  return board(0);
}

Linker::Slot Linker::board(int distance) {
  State& state = *state_;
  state.code.push_back(line(Opcode::kInput).constants(distance).into(state.registers));
  state.held.push_back(state.registers++);
  return {static_cast<std::uint16_t>(state.held.size() - 1), 1};
}

void Linker::prefetch(Call call) const {
  const Recipe& recipe = state_->recipes[call.recipe];
  __builtin_prefetch(state_->lines.data() + recipe.first_line);
  __builtin_prefetch(state_->lines.data() + recipe.first_line + recipe.lines / 2);
  __builtin_prefetch(state_->outputs.data() + recipe.first_output);
}

Linker::Slot Linker::add(Call call, std::span<const Slot> parts) {
  State& state = *state_;
  const Recipe& recipe = state.recipes[call.recipe];
  state.is_too_large =
      state.is_too_large || state.code.size() + state.held.size() + recipe.lines > kMostTapeLines;
  if (state.is_too_large) return {};
  std::vector<Register>& renamed = state.renamed;
  renamed.assign(1, 0);
  for (const Slot part : parts) {
    for (int n = 0; n < part.count; ++n) renamed.push_back(state.held[part.first + n]);
  }
  for (int n = 0; n < recipe.registers; ++n) renamed.push_back(state.registers++);
  for (const Line& model : std::span(state.lines).subspan(recipe.first_line, recipe.lines)) {
    Line& made = state.code.emplace_back(model);
    made.in = {renamed[model.in[0]], renamed[model.in[1]], renamed[model.in[2]]};
    made.out = renamed[model.out];
    if (model.label != 0) made.label += state.labels;
  }
  state.labels += recipe.labels;
  state.ticks += recipe.ticks;
  const Slot result{static_cast<std::uint16_t>(state.held.size()), recipe.outputs};
  for (int n = 0; n < recipe.outputs; ++n) {
    state.held.push_back(renamed[state.outputs[recipe.first_output + n]]);
  }
  return result;
}

std::optional<std::uint32_t> Linker::finish(Tapes& tapes) {
  State& state = *state_;
  if (state.is_too_large) return std::nullopt;
  state.code.front().y = clamped_ticks(state.ticks);
  for (Line& made : state.code) {
    if (made.opcode == Opcode::kObjects) {
      made.with(tape::kOpposite, made.in[0] == state.code.front().out);
    } else if (made.opcode == Opcode::kConstantList) {
      const auto first = state.pool.constants.begin() + made.x;
      made.x = static_cast<std::int32_t>(tapes.constants.size());
      tapes.constants.insert(tapes.constants.end(), first, first + made.y);
    }
  }
  const auto start = static_cast<std::uint32_t>(tapes.code.size());
  allow_clipping(state.code, state.registers);
  try {
    encode(state.code, state.registers, tapes);
  } catch (const Refusal&) {
    tapes.code.resize(start);
    return std::nullopt;
  }
  return start;
}

}  // namespace arcbatt::engine
