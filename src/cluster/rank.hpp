#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "arc/task.hpp"
#include "cluster/collectives.hpp"
#include "cluster/options.hpp"
#include "cluster/world.hpp"
#include "engine/engine.hpp"
#include "io/results/run_result.hpp"

namespace arcbatt::cluster {

/// This process's part in a job: its card, its collectives and its engine.
class Rank {
 public:
  /// Shares the cards out and connects the ranks. Every rank calls it. `evaluations` is about how
  /// many each will make, which decides whether starting CUDA pays.
  Rank(World& world, Options options, std::uint64_t evaluations);

  /// Every rank calls it, and if one cannot start its engine, all throw. The engine must not
  /// outlive this object.
  std::unique_ptr<engine::Engine> start_engine(const engine::Battery& battery,
                                               std::span<const arc::Task> tasks);

  [[nodiscard]] Collectives& collectives() { return *collectives_; }

  /// What this rank is at present, as opposed to what it has done.
  [[nodiscard]] io::RankReport describe(const engine::Engine& engine) const;

 private:
  void warn(const std::string& message) const;

  World& world_;
  Options options_;
  std::optional<int> card_;
  std::string why_no_card_;
  std::unique_ptr<Collectives> collectives_;
};

}  // namespace arcbatt::cluster
