#include "engine/residents.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace arcbatt::engine {

const std::shared_ptr<ResidentExecutor::Values>& ResidentExecutor::values_of(
    const ResidentBatch& batch) const {
  if (!batch.values_ || batch.values_->home != home_) {
    throw std::invalid_argument("a resident batch is not of this engine");
  }
  return batch.values_;
}

ResidentBatch ResidentExecutor::handle_of(std::shared_ptr<Values> values) {
  ResidentBatch batch;
  batch.size_ = values->size;
  batch.values_ = std::move(values);
  return batch;
}

ResidentBatch ResidentExecutor::load(std::span<const arc::Grid> grids) {
  auto values = std::make_shared<Values>(home_, grids.size());
  values->allocate_host();
  for (std::uint32_t n = 0; n < grids.size(); ++n) {
    const arc::Grid& grid = grids[n];
    if (context_.devices.cpu().pack(grid.cells.data(), grid.height, grid.width, values->host[n])) {
      continue;
    }
    values->host[n] = {};
    values->off_board_values.push_back({n, grid, {}});
  }
  return handle_of(std::move(values));
}

std::span<const kernels::Board> ResidentExecutor::boards(const ResidentBatch& batch) {
  Values& values = *values_of(batch);
  bring_to_host(values);
  for (const OffBoardValue& off_board_value : values.off_board_values)
    values.host[off_board_value.position].height = 0;
  return values.host;
}

void ResidentExecutor::bring_to_card(Values& values) {
  if (values.card) return;
  auto boards = context_.devices.card()->new_boards(values.size);
  boards->write(0, values.host);
  values.card = std::move(boards);
}

void ResidentExecutor::bring_to_host(Values& values) {
  if (values.is_on_host()) return;
  auto copy = std::make_shared<Values>(home_, values.size);
  copy->allocate_host();
  if (!try_card([&] { values.card->read(0, copy->host); })) {
    copy = values.origin;
    for (const auto& operation : values.history) copy = apply_on(false, *operation, *copy);
  }
  values.host.swap(copy->host);
  values.origin.reset();
  values.history.clear();
}

void ResidentExecutor::fetch(const ResidentBatch& batch, std::vector<arc::Grid>& grids) {
  Values& values = *values_of(batch);
  bring_to_host(values);
  grids.resize(values.size);
  for (std::size_t n = 0; n < values.size; ++n) {
    const kernels::Board& board = values.host[n];
    unpack(context_.devices.cpu(), board.height != 0 ? &board : nullptr, grids[n]);
  }
  for (const OffBoardValue& off_board_value : values.off_board_values)
    grids[off_board_value.position] = off_board_value.grid;
}

arc::Grid ResidentExecutor::grid_at(Values& values, std::uint32_t position) {
  if (const OffBoardValue* const off_board_value = values.off_board_value_at(position))
    return off_board_value->grid;
  arc::Grid grid;
  unpack(context_.devices.cpu(), values.window(position, 1, inputs_).data(), grid);
  return grid;
}

void ResidentExecutor::score(const ResidentBatch& batch, const ResidentBatch& expected,
                             std::vector<Score>& scores) {
  Values& own = *values_of(batch);
  Values& other = *values_of(expected);
  if (own.size != other.size) throw std::invalid_argument("the batches to compare differ in size");
  scores.assign(own.size, {});
  if (own.size == 0) return;
  const bool wants_card =
      context_.options.device == DeviceChoice::kCuda || !own.is_on_host() || !other.is_on_host();
  if (wants_card && try_card([&] { score_on_card(own, other, scores); })) return;
  score_on_cpu(own, other, scores);
}

void ResidentExecutor::score_on_card(Values& values, Values& expected, std::span<Score> scores) {
  Stopwatch watch;
  bring_to_card(values);
  bring_to_card(expected);
  matches_.resize(values.size);
  values.card->match(*expected.card, matches_);
  for (std::size_t n = 0; n < values.size; ++n) {
    scores[n].cells_right = matches_[n].equal_cells;
    scores[n].outcome = matches_[n].identical ? Outcome::kRight : Outcome::kWrong;
  }
  context_.devices.count(Kernel::kCompare, true, values.size, watch.lap());
  score_off_board_values(values, expected, scores);
}

void ResidentExecutor::score_on_cpu(Values& values, Values& expected, std::span<Score> scores) {
  bring_to_host(values);
  bring_to_host(expected);
  Stopwatch watch;
  std::array<kernels::CompareItem, 64> items;
  std::array<kernels::Comparison, 64> found;
  for (std::size_t first = 0; first < values.size; first += items.size()) {
    const std::size_t count = std::min(items.size(), values.size - first);
    for (std::size_t n = 0; n < count; ++n) {
      items[n] = {&values.host[first + n], &expected.host[first + n]};
    }
    context_.devices.cpu().compare(std::span(items).first(count), found);
    for (std::size_t n = 0; n < count; ++n) {
      const bool is_right = found[n].equal_cells == items[n].b->height * items[n].b->width;
      scores[first + n].cells_right = found[n].equal_cells;
      scores[first + n].outcome = is_right ? Outcome::kRight : Outcome::kWrong;
    }
  }
  context_.devices.count(Kernel::kCompare, false, values.size, watch.lap());
  score_off_board_values(values, expected, scores);
}

void ResidentExecutor::score_off_board_values(Values& values, Values& expected,
                                              std::span<Score> scores) {
  for (const Values* const side : {&expected, &values}) {
    for (const OffBoardValue& off_board_value : side->off_board_values) {
      Score& score = scores[off_board_value.position];
      score = side == &values ? off_board_value.mark : Score{};
      if (off_board_value.grid.cells.empty()) continue;
      const arc::Grid other =
          grid_at(side == &values ? expected : values, off_board_value.position);
      if (other.height != off_board_value.grid.height || other.width != off_board_value.grid.width)
        continue;
      mark(score, other,
           std::inner_product(other.cells.begin(), other.cells.end(),
                              off_board_value.grid.cells.begin(), std::size_t{0}, std::plus(),
                              std::equal_to()));
    }
  }
}

}  // namespace arcbatt::engine
