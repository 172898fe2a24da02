#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/random.hpp"
#include "engine/lowering/linker.hpp"

namespace arcbatt::lang {
class Module;
}

namespace arcbatt::search::evolution {

using engine::Linker;
using engine::Sort;

/// From 0 up a step of the same genome, and below that an atom. Atoms are numbered as a process
/// meets them, so no result may depend on their numbers.
using Operand = std::int32_t;
constexpr Operand kInput = -1;
constexpr Operand kGiven = -2;  ///< The grid of a program that only the interpreter can run.
constexpr Operand kNothing = std::numeric_limits<Operand>::min();

inline bool is_step(Operand operand) { return operand >= 0; }

/// A leaf of a genome, which variation never looks into.
struct Atom {
  enum class Kind : std::uint8_t {
    kGrid,
    kConstant,  ///< Primitives too.
    kFact,      ///< An expression that reads `S`, and not `I`.
    kHole,      ///< A place to fill in a `Production`.
  };

  std::string text;
  Kind kind = Kind::kConstant;
  std::uint64_t hash = 0;
  lang::Value value{};        ///< Of a constant.
  std::uint32_t program = 0;  ///< Of a fact, in `Vocabulary::module`.

  /// 0 if it is none.
  [[nodiscard]] lang::PrimitiveId primitive() const {
    return value.is_function() ? value.primitive_id() : 0;
  }
};

/// A call.
struct Step {
  std::array<Operand, Linker::kMostParts> operands{};  ///< The callee, and its arguments.
  std::uint8_t count = 0;
  Sort sort = Sort::kOther;
  Linker::Call call{};
  std::uint64_t hash = 0;  ///< Of the whole expression.

  [[nodiscard]] std::span<Operand> parts() { return {operands.data(), count}; }
  [[nodiscard]] std::span<const Operand> parts() const { return {operands.data(), count}; }
};

/// A program as variation sees it. A step comes after those that it reads, and no two are equal.
struct Genome {
  lang::Language language = lang::Language::kArcDsl;
  std::vector<Step> steps;
  Operand result = kInput;
  std::uint64_t era = 0;  ///< When its types were worked out. See `Typer`.

  /// `kNothing` if no step has this hash.
  [[nodiscard]] Operand find(std::uint64_t hash) const {
    for (std::size_t n = 0; n < steps.size(); ++n) {
      if (steps[n].hash == hash) return static_cast<Operand>(n);
    }
    return kNothing;
  }
  [[nodiscard]] bool uses(Operand atom) const;
  /// Drops the steps that the result does not need.
  void prune();
};

/// Sets `needed[n]` to 0 for the steps that `root` does not need, and to 1 for the others.
void mark_needed(const Genome& genome, Operand root, std::vector<Operand>& needed);

/// The table of atoms, with the reader and the printer of genomes.
class Vocabulary {
 public:
  Vocabulary();
  ~Vocabulary();
  Vocabulary(const Vocabulary&) = delete;
  Vocabulary& operator=(const Vocabulary&) = delete;

  const Atom& operator[](Operand atom) const { return *index_[~atom]; }
  [[nodiscard]] std::size_t size() const { return index_.size(); }
  [[nodiscard]] const lang::Module& module() const { return *module_; }

  /// A number, a pair of them or a primitive.
  Operand constant(lang::Value value);
  /// A primitive or a named constant, even one that no program may name. `kNothing` if unknown.
  Operand builtin(std::string_view name);

  [[nodiscard]] std::uint64_t hash(const Genome& genome, Operand operand) const {
    return is_step(operand) ? genome.steps[operand].hash : (*this)[operand].hash;
  }
  [[nodiscard]] std::uint64_t hash(const Genome& genome, const Step& step) const {
    std::uint64_t sum = step.count;
    for (const Operand part : step.parts()) sum = mix(sum + 1, hash(genome, part));
    return sum;
  }
  /// Adds a step without a type, unless the genome has it.
  Operand append(Genome& genome, Step step) const;

  /// The first function of `source`, unless it has an error or needs more of its file.
  std::optional<Genome> read(std::string_view source);
  /// An expression in which the names that start with `_` are holes.
  Genome read_production(std::string_view expression);

  /// `genome` with the steps of `given` in the place of `kGiven`.
  [[nodiscard]] Genome joined(const Genome& given, const Genome& genome) const;
  /// As a function named `solve`.
  [[nodiscard]] std::string print(const Genome& genome) const;
  /// With those inside its facts.
  [[nodiscard]] std::uint32_t count_calls(const Genome& genome) const;

 private:
  class Reader;

  /// Returns the atom with this key, and fills it in by `make` if it is new.
  template <class Make>
  Operand intern(std::string key, Make make);

  std::deque<Atom> atoms_;
  std::vector<const Atom*> index_;
  std::map<std::string, Operand> by_key_;
  std::unique_ptr<lang::Module> module_;
  std::map<std::string, std::uint32_t> compiled_;  ///< Its programs, by source.
};

}  // namespace arcbatt::search::evolution
