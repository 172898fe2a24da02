#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "lang/syntax.hpp"
#include "search/rounds.hpp"

namespace arcbatt::search {

/// Every solver of the engine's battery, as candidates.
class BatteryStage {
 public:
  /// The battery was compiled from `sources`, which must outlive this object.
  BatteryStage(engine::Engine& engine, std::span<const engine::SourceFile> sources,
               Stages stages = {})
      : engine_(engine), sources_(sources), stages_(stages) {}

  /// Takes each record on from its next solver. They share batches, and so a deadline.
  void run(std::span<Record> records, Deadline deadline);

 private:
  struct Attempt;

  void try_grid(std::vector<Attempt>& attempts, std::uint32_t grid, Deadline deadline);
  void keep(Attempt& attempt);
  const lang::File& file_of(const engine::Solver& solver);

  engine::Engine& engine_;
  std::span<const engine::SourceFile> sources_;
  Stages stages_;
  std::map<std::string, lang::File>
      files_;  ///< By path, parsed when one of its solvers first fits.
};

}  // namespace arcbatt::search
