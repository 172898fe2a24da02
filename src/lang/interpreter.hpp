#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "arc/task.hpp"
#include "lang/graph.hpp"
#include "lang/machine.hpp"

namespace arcbatt::lang {

class Overlaps;

struct Result {
  Value value;  ///< Valid until the interpreter's next call.
  Failure failure;
};

/// Runs any program of a graph, and is the oracle for every other executor. What one program
/// computes on the current input is kept for the next, which is charged for it all the same.
class Interpreter {
 public:
  Interpreter(const Graph& graph, const Limits& budget) : graph_(graph), budget_(budget) {}

  /// Forgets all shared values. The grids must outlive their use.
  void set_input(const arc::Grid& input, std::span<const arc::Pair> demos);
  /// Another input for the same demos. What was computed from them alone is still shared.
  void set_next_input(const arc::Grid& input);
  /// After `set_input`, puts a second grid in the place of the demos.
  void set_other(const arc::Grid& other);
  /// With `overlaps`, a program that watches the order of sets goes on where it can mark them.
  Result run(const Program& program, Overlaps* overlaps = nullptr);

  Machine& machine() { return machine_; }
  [[nodiscard]] std::uint64_t shared_hits() const { return shared_hits_; }

 private:
  struct Shared {
    Value value;
    Limits cost;
    Failure failure;
    std::uint64_t era = 0;
    bool reads_input = false;
    bool was_watched = false;  ///< No order of a set could have changed it.
  };

  void forget();
  [[nodiscard]] bool is_kept(const Shared& shared) const {
    return shared.era >= (shared.reads_input ? era_ : arena_era_);
  }
  void make_demos();
  [[nodiscard]] Value value_of(NodeId id) const;
  Failure compute(const Step& step, bool is_new_call);
  Result run_steps(const Program& program, Overlaps* overlaps, std::size_t& first_marked);

  const Graph& graph_;
  Limits budget_;
  Machine machine_;
  std::span<const arc::Pair> demos_;
  std::vector<Shared> shared_{2};      ///< By node.
  std::uint64_t era_ = 1;              ///< Each input begins one, as does emptying the arena.
  std::uint64_t arena_era_ = 1;        ///< The one that began with an empty arena.
  std::size_t first_input_bytes_ = 0;  ///< They hold what the next inputs share.
  std::uint64_t shared_hits_ = 0;
  std::vector<Value> arguments_;
};

/// `grid` as a value, without a copy.
Value view_of(const arc::Grid& grid);

/// `value` as a grid, which is empty unless it is a rectangle of small integers.
arc::Grid to_grid(Value value);

}  // namespace arcbatt::lang
