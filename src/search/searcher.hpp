#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/engine.hpp"
#include "search/candidate.hpp"

namespace arcbatt::search {

class Observer;

struct Options {
  Stages stages;
  std::uint64_t memory = std::uint64_t{3} << 29;  ///< For the values of one task, in bytes.
  std::uint64_t seed = 0;
  std::function<void()> tick;  ///< Called every millisecond or so.
  Observer* observer = nullptr;
};

/// A unit of work: one round on one task. Unless a deadline cuts it short, its findings depend on
/// nothing else.
struct Unit {
  std::uint32_t task = 0;
  std::uint32_t round = 0;
  std::uint64_t evaluations =
      0;               ///< See `Budget`. A round starts afresh, and goes deeper with more.
  Candidates earlier;  ///< What the rounds before found.
};

/// What one `Unit` gives.
struct Findings {
  Candidates candidates;  ///< With the earlier ones.
  std::uint64_t evaluations = 0;
  bool timed_out = false;
};

/// Searches the engine's tasks for programs, with every stage after the battery.
class Searcher {
 public:
  Searcher(engine::Engine& engine, Options options);
  ~Searcher();
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;

  Findings search(const Unit& unit, Deadline deadline = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arcbatt::search
