#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/batch.hpp"
#include "engine/resident_values.hpp"
#include "engine/tape_executor.hpp"

namespace arcbatt::engine {

/// The engine's work on resident batches. Values that are only on the card stay there. Others go
/// where `Devices` says, and stay on the host if the card has no room for them.
class ResidentExecutor {
 public:
  ResidentExecutor(EngineContext& context, TapeExecutor& tapes)
      : context_(context), tapes_(tapes) {}

  Operation compile(std::string_view expression);
  ResidentBatch load(std::span<const arc::Grid> grids);
  ResidentBatch apply(const Operation& operation, const ResidentBatch& batch,
                      std::span<const arc::Grid> others);
  std::span<const kernels::Board> boards(const ResidentBatch& batch);
  void score(const ResidentBatch& batch, const ResidentBatch& expected, std::vector<Score>& scores);
  void fetch(const ResidentBatch& batch, std::vector<arc::Grid>& grids);

 private:
  using Values = ResidentBatch::Values;
  using Compiled = Operation::Compiled;

  /// A value for which no tape gave a grid.
  struct Unfinished {
    std::uint32_t position;
    lang::Failure failure;  ///< None if the tape could not say.
  };

  // Where values are: residents.cpp.
  [[nodiscard]] const std::shared_ptr<Values>& values_of(const ResidentBatch& batch) const;
  static ResidentBatch handle_of(std::shared_ptr<Values> values);
  /// Returns whether `work` ended well. A card that only lacked the room is kept.
  template <class Work>
  bool try_card(Work work) {
    bool had_room = true;
    const auto guarded = [&] {
      try {
        work();
      } catch (const kernels::DeviceMemoryError&) {
        had_room = false;
      }
    };
    return context_.devices.card() != nullptr && context_.devices.try_card(guarded) && had_room;
  }
  void bring_to_card(Values& values);
  void bring_to_host(Values& values);
  arc::Grid grid_at(Values& values, std::uint32_t position);
  void score_on_card(Values& values, Values& expected, std::span<Score> scores);
  void score_on_cpu(Values& values, Values& expected, std::span<Score> scores);
  void score_off_board_values(Values& values, Values& expected, std::span<Score> scores);

  // Operations: resident_operations.cpp.
  Share choose(const Compiled& operation, Values& from);
  std::shared_ptr<Values> apply_on(bool on_card, const Compiled& operation, Values& from,
                                   std::span<const arc::Grid> others = {});
  void run_on_cpu(const Compiled& operation, const Values& from, Values& to);
  void run_on_card(const Compiled& operation, Values& from, Values& to);
  void make_jobs(const Compiled& operation, std::size_t first, std::size_t count);
  /// Returns how many stayed on the board.
  std::size_t collect(std::size_t first, std::span<const kernels::tape::Result> results);
  void settle(const Compiled& operation, Values& from, Values& to,
              std::span<const arc::Grid> others);

  EngineContext& context_;
  TapeExecutor& tapes_;
  std::shared_ptr<ResidentHome> home_ = std::make_shared<ResidentHome>();
  std::vector<kernels::tape::Job> jobs_;
  std::vector<kernels::tape::Result> results_;
  std::vector<Unfinished> unfinished_;
  std::vector<kernels::Match> matches_;
  Boards inputs_;
  Boards outputs_;
};

}  // namespace arcbatt::engine
