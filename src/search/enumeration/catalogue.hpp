#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace arcbatt::search {

/// What a value holds, which decides the steps that are tried on it.
enum class Sort : std::uint8_t { kPlain, kMixed, kFull, kNumbers, kEnd };

/// What a step reads as `J`.
enum class Second : std::uint8_t { kNone, kInput, kFigure, kPart, kModel };

/// An expression of the grid `I` and perhaps `J`, which is compiled when it is first applied.
struct Formula {
  std::string text;
  int effort = 0;  ///< As `ops::Operation::effort`.
  std::optional<engine::Operation> operation;
};

struct Step {
  Formula* formula = nullptr;
  int bits = 0;
  std::uint8_t takes = 0;  ///< A bit for each `Sort`.
  Second second = Second::kNone;
  bool gives_numbers = false;
  bool gives_piece = false;
};

/// One way to fill a `$name` of the catalogue.
struct Filling {
  std::string text;
  int bits = 0;
  bool needs_colours = false;
};
using Fillings = std::map<std::string, std::vector<Filling>, std::less<>>;

/// The steps of catalogue.tsv, for one engine.
class Catalogue {
 public:
  explicit Catalogue(engine::Engine& engine);

  /// Every step, given a task's fillings for `$colour` and `$shape`.
  std::vector<Step> steps(const Fillings& of_task);
  Formula& formula(const std::string& text);
  const engine::Operation& operation(Formula& formula);
  [[nodiscard]] engine::Engine& engine() const { return engine_; }

 private:
  struct Draft {
    std::string text;
    Step step;
  };

  /// Fills what it can of each draft. Whole ones go to `steps`, and the others are returned.
  std::vector<Draft> fill(std::vector<Draft> drafts, const Fillings& fillings,
                          std::vector<Step>& steps);

  engine::Engine& engine_;
  std::map<std::string, Formula> formulas_;
  std::vector<Step> whole_;
  std::vector<Draft> open_;
};

}  // namespace arcbatt::search
