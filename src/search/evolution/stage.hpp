#pragma once

#include <cstdint>
#include <memory>

#include "search/explorer.hpp"
#include "search/searcher.hpp"

namespace arcbatt::search {

namespace evolution {
class Breeder;
}

/// The last stage of a search: it evolves the nearest misses, together with the battery.
class EvolutionStage {
 public:
  EvolutionStage(engine::Engine& engine, std::uint64_t seed, Stages stages);
  ~EvolutionStage();
  EvolutionStage(const EvolutionStage&) = delete;
  EvolutionStage& operator=(const EvolutionStage&) = delete;

  /// The share of a unit's budget to set aside. A small one goes further in the other stages.
  [[nodiscard]] double share_of(const Unit& unit) const;

  /// `sink` is the task's own, and has filled `pool` and `candidates`. They gain at most one
  /// new answer.
  void run(const Unit& unit, const CandidateSink& sink, NearMissPool& pool, Candidates& candidates,
           Explorer& explorer, Budget& budget);

 private:
  evolution::Breeder& breeder();
  /// Mutates and crosses the near misses, and proposes the best to `own`.
  void breed(const Unit& unit, const CandidateSink& sink, const Candidates& candidates,
             CandidateSink& own, Budget& budget);

  engine::Engine& engine_;
  std::uint64_t seed_;
  Stages stages_;
  bool is_alone_;  ///< No other stage searches.
  std::unique_ptr<evolution::Breeder> breeder_;
};

}  // namespace arcbatt::search
