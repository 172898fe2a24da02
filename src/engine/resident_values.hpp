#pragma once

// What the handles of resident.hpp stand for.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "arc/grid.hpp"
#include "engine/engine.hpp"
#include "engine/lowering/tape.hpp"
#include "kernels/gpu_device.hpp"
#include "lang/module.hpp"

namespace arcbatt::engine {

using Boards = std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>>;

/// The memory of an engine's freed batches, kept for reuse since fresh pages cost more than most
/// operations. It also tells one engine's handles from another's.
struct ResidentHome {
  static constexpr std::size_t kMostSpares = 4;
  std::vector<Boards> spares;
};

struct Operation::Compiled {
  std::shared_ptr<ResidentHome> home;
  lang::Module module;  ///< Of one program.
  Lowered lowered;
};

/// A value that fits no board, or a failure. It overrides the board at its position.
struct OffBoardValue {
  std::uint32_t position = 0;
  arc::Grid grid;  ///< Empty if there is none.
  Score mark;      ///< Why there is none.
};

/// The boards are on the host, on the card, or on both.
struct ResidentBatch::Values {
  Values(std::shared_ptr<ResidentHome> own_home, std::size_t count);
  Values(const Values&) = delete;
  Values& operator=(const Values&) = delete;
  ~Values();

  [[nodiscard]] bool is_on_host() const { return host.size() == size; }
  /// Makes `host` the right size, with unspecified boards.
  void allocate_host();
  /// A run of the boards, wherever they are. It may be in `buffer`.
  std::span<kernels::Board> window(std::size_t first, std::size_t count, Boards& buffer);
  [[nodiscard]] const OffBoardValue* off_board_value_at(std::uint32_t position) const;

  std::shared_ptr<ResidentHome> home;
  std::size_t size;
  Boards host;
  std::unique_ptr<kernels::CardBoards> card;
  std::vector<OffBoardValue> off_board_values;  ///< By ascending position.

  /// How to compute the boards again if they are only on a card, and that fails.
  std::shared_ptr<Values> origin;  ///< On the host.
  std::vector<std::shared_ptr<const Operation::Compiled>> history;
};

}  // namespace arcbatt::engine
