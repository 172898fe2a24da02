#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "engine/engine.hpp"
#include "search/candidate.hpp"
#include "search/shard.hpp"

namespace arcbatt::search {

class Observer;

struct Options {
  Stages stages;
  std::uint64_t memory = std::uint64_t{3} << 29;  ///< For the values of one task, in bytes.
  std::function<void()> tick;                     ///< Called every millisecond or so.
  Observer* observer = nullptr;
};

/// A unit of work: one shard of one round on one task. Unless a deadline cuts it short, its
/// findings depend on nothing else.
struct Unit {
  std::uint32_t task = 0;
  std::uint32_t round = 0;
  /// For all its shards: see `Budget`. A round starts afresh, and goes deeper with more.
  std::uint64_t evaluations = 0;
  Candidates earlier;  ///< What the rounds before found.
  Shard shard{};
};

/// What one `Unit` gives.
struct Findings {
  /// With the earlier ones. One of several shards leaves out those that it has not bettered.
  Candidates candidates;
  std::uint64_t evaluations = 0;
  bool timed_out = false;
};

/// Searches the engine's tasks for programs, with every stage after the battery.
class Searcher {
 public:
  Searcher(engine::Engine& engine, Options options)
      : engine_(engine), options_(std::move(options)) {}

  Findings search(const Unit& unit, Deadline deadline = {});

 private:
  engine::Engine& engine_;
  Options options_;
};

}  // namespace arcbatt::search
