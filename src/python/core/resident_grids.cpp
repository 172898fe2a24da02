#include "python/core/resident_grids.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "engine/batch.hpp"
#include "kernels/plain.hpp"
#include "python/core/card_choice.hpp"

namespace arcbatt::python {
namespace {

using kernels::Board;
using Parts = std::vector<kernels::plain::Points>;

/// Bounds the memory of the masks, of which a grid can have 1,024.
constexpr std::size_t kGridsInSlice = 4096;

bool has_board_colours(const arc::Grid& grid) {
  return std::ranges::all_of(grid.cells, [](int colour) {
    return colour >= kernels::kMinColor && colour <= kernels::kMaxColor;
  });
}

void number_masks(std::span<const kernels::Mask> masks, const Board& grid,
                  std::span<std::int32_t> cells) {
  std::int32_t number = 0;
  for (const kernels::Mask& mask : masks) {
    ++number;
    for (int i = 0; i < grid.height; ++i) {
      for (std::uint32_t row = mask.rows[i]; row != 0; row &= row - 1) {
        cells[i * grid.width + std::countr_zero(row)] = number;
      }
    }
  }
}

void number_parts(const Parts& parts, int width, std::span<std::int32_t> cells) {
  std::int32_t number = 0;
  for (const kernels::plain::Points& part : parts) {
    ++number;
    for (const auto [i, j] : part) cells[std::size_t{1} * i * width + j] = number;
  }
}

}  // namespace

struct ResidentGrids::Home {
  explicit Home(const engine::Options& options) : engine(battery, {}, options) {}

  engine::Devices& devices() { return engine.context().devices; }

  /// Why each value that is no grid is none.
  std::vector<engine::Score> marks(const engine::ResidentBatch& batch) {
    std::vector<engine::Score> scores;
    engine.score(batch, batch, scores);
    // An expression's line says nothing.
    for (engine::Score& score : scores) score.fault.line = 0;
    return scores;
  }

  const engine::Battery battery{{}};
  engine::Engine engine;
  std::map<std::string, engine::Operation> operations;
  /// Recursive, as a tick runs Python's signal handlers, which may free a batch.
  std::recursive_mutex mutex;
  bool is_busy = false;
};

/// The sole use of an engine.
class ResidentGrids::Turn {
 public:
  explicit Turn(Home& home) : home_(home), lock_(home.mutex) {
    if (std::exchange(home.is_busy, true)) {
      throw std::runtime_error("a signal handler cannot use the batches that it interrupted");
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { home_.is_busy = false; }

 private:
  Home& home_;
  std::lock_guard<std::recursive_mutex> lock_;
};

ResidentGrids::ResidentGrids(std::span<const arc::Grid> grids, const engine::Options& options)
    : home_(std::make_shared<Home>(with_card(options, grids.size()))),
      batch_(home_->engine.load(grids)) {}

ResidentGrids::ResidentGrids(std::shared_ptr<Home> home, engine::ResidentBatch batch)
    : home_(std::move(home)), batch_(std::move(batch)) {}

ResidentGrids::~ResidentGrids() {
  if (!home_) return;
  // The batch's memory goes back to the engine.
  const std::lock_guard lock(home_->mutex);
  batch_ = {};
}

std::string ResidentGrids::device() const {
  const Turn turn(*home_);
  return home_->engine.device();
}

engine::Statistics ResidentGrids::statistics() const {
  const Turn turn(*home_);
  return home_->engine.statistics();
}

ResidentGrids ResidentGrids::load(std::span<const arc::Grid> grids) const {
  const Turn turn(*home_);
  return {home_, home_->engine.load(grids)};
}

ResidentGrids ResidentGrids::apply(std::span<const std::string> expressions,
                                   std::span<const arc::Grid> others) const {
  const Turn turn(*home_);
  for (const std::string& expression : expressions) {
    if (home_->operations.contains(expression)) continue;
    home_->operations.emplace(expression, home_->engine.compile(expression));
  }
  engine::ResidentBatch batch = batch_;
  for (const std::string& expression : expressions) {
    batch = home_->engine.apply(home_->operations.at(expression), batch, others);
  }
  return {home_, std::move(batch)};
}

GridList ResidentGrids::fetch() const {
  const Turn turn(*home_);
  const std::span<const Board> boards = home_->engine.boards(batch_);
  GridList list(size());
  std::vector<arc::Grid> grids;
  std::vector<engine::Score> marks;
  for (std::size_t n = 0; n < size(); ++n) {
    if (boards[n].height != 0) {
      home_->devices().cpu().unpack(boards[n],
                                    list.make(n, boards[n].height, boards[n].width).data());
      continue;
    }
    if (grids.empty()) {
      home_->engine.fetch(batch_, grids);
      marks = home_->marks(batch_);
    }
    list.set(n, grids[n], marks[n]);
  }
  return list;
}

std::vector<engine::Score> ResidentGrids::compare(const ResidentGrids& expected) const {
  const Turn turn(*home_);
  std::vector<engine::Score> scores;
  home_->engine.score(batch_, expected.batch_, scores);
  return scores;
}

/// `on_boards(boards, masks)` is the batch kernel, and `on_bytes(grid)` its plain definition, which
/// serves the grids that fit no board.
template <class OnBoards, class OnBytes>
LabelList ResidentGrids::label(OnBoards on_boards, OnBytes on_bytes) const {
  const Turn turn(*home_);
  const std::span<const Board> boards = home_->engine.boards(batch_);
  LabelList list(size());
  std::vector<const Board*> slice;
  std::vector<std::size_t> off_board_values;
  kernels::MaskLists masks;
  for (std::size_t first = 0; first < size(); first += kGridsInSlice) {
    home_->engine.context().options.tick();
    slice.clear();
    for (std::size_t n = first; n < std::min(size(), first + kGridsInSlice); ++n) {
      boards[n].height != 0 ? slice.push_back(&boards[n]) : off_board_values.push_back(n);
    }
    on_boards(slice, masks);
    for (std::size_t n = 0; n < slice.size(); ++n) {
      const Board& board = *slice[n];
      number_masks(masks[n], board, list.make(&board - boards.data(), board.height, board.width));
    }
  }
  if (off_board_values.empty()) return list;
  std::vector<arc::Grid> grids;
  home_->engine.fetch(batch_, grids);
  const std::vector<engine::Score> marks = home_->marks(batch_);
  for (const std::size_t n : off_board_values) {
    home_->engine.context().options.tick();
    const arc::Grid& grid = grids[n];
    if (grid.cells.empty()) {
      list.set(n, grid, marks[n]);
    } else if (!has_board_colours(grid)) {
      list.reason_numbers[n] = list.reasons.of_colours();
    } else {
      number_parts(on_bytes(grid), grid.width, list.make(n, grid.height, grid.width));
    }
  }
  return list;
}

LabelList ResidentGrids::objects(int mode) const {
  return label(
      [&](std::span<const Board* const> boards, kernels::MaskLists& masks) {
        std::vector<kernels::ObjectsItem> items;
        for (const Board* const board : boards) items.push_back({board, mode});
        home_->devices().objects(items, masks);
      },
      [&](const arc::Grid& grid) { return kernels::plain::objects(grid, mode); });
}

LabelList ResidentGrids::fgpartition() const {
  return label(
      [&](std::span<const Board* const> boards, kernels::MaskLists& masks) {
        home_->devices().run(engine::Kernel::kForegroundPartition, boards.size(),
                             [&](kernels::Device& device) { device.fgpartition(boards, masks); });
      },
      [](const arc::Grid& grid) { return kernels::plain::fgpartition(grid); });
}

LabelList ResidentGrids::occurrences(const arc::Grid& pattern) const {
  if (!arc::is_picture(pattern)) throw InputError("the pattern has a colour outside 0 to 9");
  Board colours{};
  const bool fits =
      home_->devices().cpu().pack(pattern.cells.data(), pattern.height, pattern.width, colours);
  std::vector<kernels::plain::Cell> cells;
  kernels::Mask shape{};
  for (int i = 0; i < pattern.height; ++i) {
    for (int j = 0; j < pattern.width; ++j) {
      cells.push_back({{i, j}, pattern.cells[cells.size()]});
      if (fits) shape.rows[i] |= 1U << j;
    }
  }
  return label(
      [&](std::span<const Board* const> boards, kernels::MaskLists& masks) {
        std::vector<kernels::OccurrencesItem> items;
        for (const Board* const board : boards) items.push_back({board, &colours, &shape});
        // A pattern that fits no board occurs on none.
        std::vector<kernels::Mask> found(items.size());
        home_->devices().run(engine::Kernel::kOccurrences, fits ? items.size() : 0,
                             [&](kernels::Device& device) { device.occurrences(items, found); });
        masks.clear();
        for (const kernels::Mask& mask : found) masks.append({&mask, 1});
      },
      [&](const arc::Grid& grid) { return Parts{kernels::plain::occurrences(grid, cells)}; });
}

std::vector<std::uint16_t> ResidentGrids::palettes() const {
  const Turn turn(*home_);
  const std::span<const Board> boards = home_->engine.boards(batch_);
  std::vector<const Board*> items;
  for (const Board& board : boards) {
    if (board.height != 0) items.push_back(&board);
  }
  std::vector<kernels::Palette> found(items.size());
  home_->devices().run(engine::Kernel::kPalette, items.size(),
                       [&](kernels::Device& device) { device.palette(items, found); });
  std::vector<std::uint16_t> palettes(size());
  for (std::size_t n = 0; n < items.size(); ++n) {
    palettes[items[n] - boards.data()] = found[n] >> -kernels::kMinColor & 0x3FF;
  }
  if (items.size() == size()) return palettes;
  std::vector<arc::Grid> grids;
  home_->engine.fetch(batch_, grids);
  for (std::size_t n = 0; n < size(); ++n) {
    if (boards[n].height != 0) continue;
    for (const int colour : grids[n].cells) {
      if (colour >= 0 && colour <= 9) palettes[n] |= 1U << colour;
    }
  }
  return palettes;
}

}  // namespace arcbatt::python
