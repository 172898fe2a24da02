#include "search/enumeration/values.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace arcbatt::search {
namespace {

namespace device = kernels::search;
using device::Found;
using device::Word;

constexpr std::size_t kMostSteps = 2560;
constexpr std::size_t kMostMoves = 65536;
/// Enough to fill a card.
constexpr std::size_t kMostLayersInBatch = 1 << 20;
/// Short enough that a card's warps end together, and long enough that steps share objects.
constexpr std::uint32_t kMostMovesInExpansion = 32;
/// With room for fewer values than this, results are no longer stored. A little is kept for seeds.
constexpr std::size_t kLeastRoom = 64;
constexpr std::size_t kRoomForSeeds = 16;
constexpr std::uint64_t kWorkInEvaluation = 500;

bool fits_board(const arc::Grid& grid) {
  return grid.height > 0 && grid.height <= kernels::kSide && grid.width <= kernels::kSide;
}

}  // namespace

bool Values::can_hold(const Problem& problem) {
  return problem.inputs.size() <= device::kMostGrids &&
         std::ranges::all_of(problem.inputs, fits_board) &&
         std::ranges::all_of(problem.outputs, fits_board);
}

Values::Values(device::Arena& arena, const Problem& problem, std::size_t most, std::size_t bytes)
    : arena_(arena),
      demos_(static_cast<int>(problem.demos())),
      grids_(static_cast<int>(problem.inputs.size())),
      most_(most + kLeastRoom + kRoomForSeeds),
      most_items_(std::min(most_ / 2, kMostLayersInBatch / grids_)) {
  const std::size_t before = arena.left();
  store_ = arena.new_store(most_, most_items_);
  found_ = arena.allocate<Found>(most_items_);
  device_expansions_ = arena.allocate<device::Expansion>(most_items_);
  device_steps_ = arena.allocate<kernels::board::Step>(kMostSteps);
  device_moves_ = arena.allocate<device::Move>(kMostMoves);
  capacity_ = std::min<std::size_t>((bytes - std::min(bytes, before - arena.left())) / sizeof(Word),
                                    INT32_MAX);
  capacity_ = std::max<std::size_t>(
      capacity_, (kLeastRoom + 2 * kRoomForSeeds) * grids_ * device::kMostLayerWords);
  store_.words = arena.allocate<Word>(capacity_);
  outputs_ = put(problem.outputs);
  steps_.reserve(kMostSteps);
}

std::uint32_t Values::add_step(BoardStep step) {
  if (steps_.size() == kMostSteps) throw std::length_error("too many steps");
  steps_.push_back(std::move(step));
  return static_cast<std::uint32_t>(steps_.size() - 1);
}

std::uint32_t Values::add_moves(std::span<const Move> moves) {
  if (moves_.size() + moves.size() > kMostMoves) throw std::length_error("too many moves");
  std::vector<device::Move> sent;
  sent.reserve(moves.size());
  for (const Move& move : moves) {
    sent.push_back({move.step, move.second == kNoValue ? 0 : values_[move.second].found.place});
  }
  const auto first = static_cast<std::uint32_t>(moves_.size());
  arena_.runner().write<device::Move>(device_moves_ + first, sent);
  moves_.insert(moves_.end(), moves.begin(), moves.end());
  return first;
}

void Values::plan(ValueId value, std::uint32_t first_move, std::uint32_t moves) {
  for (std::uint32_t n = 0; n < moves; n += kMostMovesInExpansion) {
    const std::uint32_t count = std::min(kMostMovesInExpansion, moves - n);
    expansions_.push_back(
        {values_[value].found.place, first_move + n, count, static_cast<Word>(items_)});
    expanded_.push_back(value);
    items_ += count;
  }
}

std::size_t Values::room() const {
  return std::min(most_ - std::min(most_, values_.size()),
                  (capacity_ - used_) / (grids_ * device::kMostLayerWords));
}

std::size_t Values::batch_room() const {
  return room() < kLeastRoom ? most_items_ : std::min(most_items_, room() - kRoomForSeeds);
}

std::uint32_t Values::put(std::span<const arc::Grid> grids) {
  std::vector<Word> words;
  for (const arc::Grid& grid : grids) {
    // As a layer of every colour, which a kernel can read as it does any other.
    const device::Header header{grid.height, grid.width, (1U << ops::kColours) - 1};
    const std::size_t first = words.size() + 1;
    words.push_back(header.word());
    words.resize(first - 1 + header.words());
    ops::for_each_cell(grid, [&](ops::Offset place, ops::Colour colour) {
      for (int plane = 0; plane <= kernels::kPlanes; ++plane) {
        words[first + plane * grid.height + place.i] |= ((2U * colour + 1) >> plane & 1) << place.j;
      }
    });
  }
  arena_.runner().write<Word>(store_.words + used_, words);
  return std::exchange(used_, used_ + static_cast<Word>(words.size()));
}

std::vector<Value> Values::run(Budget& budget) { return launch(room() >= kLeastRoom, budget); }

std::vector<Value> Values::launch(bool stores, Budget& budget) {
  device::Runner& runner = arena_.runner();
  std::vector<kernels::board::Step> code;
  for (const BoardStep& step : std::span(steps_).subspan(steps_sent_)) code.push_back(step.code);
  runner.write<kernels::board::Step>(device_steps_ + std::exchange(steps_sent_, steps_.size()),
                                     code);
  runner.write<device::Expansion>(device_expansions_, expansions_);
  device::Launch launch{
      device::Kernel::kEnumerate, 0, static_cast<Word>(expansions_.size()), nullptr, {}};
  launch.enumerate = {device_steps_, device_moves_, device_expansions_,
                      store_,        found_,        outputs_,
                      demos_,        grids_,        stores};
  const device::Counters done = runner.run(
      launch, [&] { return budget.has_time(); }, used_);
  used_ = done.words;
  const std::vector<Found> found = runner.read(found_, done.records);
  const std::vector<Word> items =
      stores ? runner.winners(store_, done.records) : runner.read(store_.winners, done.records);

  std::vector<Value> right;
  std::vector<Word> records(items_, device::kNowhere);
  for (Word record = 0; record < done.records; ++record) records[items[record]] = record;
  for (std::size_t n = 0; n < expansions_.size(); ++n) {
    const ValueId first = expanded_[n];
    for (Word k = 0; k < expansions_[n].moves; ++k) {
      const Word record = records[expansions_[n].first_item + k];
      if (record == device::kNowhere) continue;
      const Move& move = moves_[expansions_[n].first_move + k];
      const Found& made = found[record];
      const Sort sort = steps_[move.step].gives == ops::Step::kNumbers ? Sort::kNumbers
                        : (made.flags & Found::kHasClear) == 0         ? Sort::kFull
                        : (made.flags & Found::kIsMixed) != 0          ? Sort::kMixed
                                                                       : Sort::kPlain;
      const int bits = move.bits + (first == kNoValue ? 0 : values_[first].bits);
      const Value value{made, move.step, first, move.second, static_cast<std::int16_t>(bits), sort};
      if (stores) values_.push_back(value);
      if (value.is_right()) right.push_back(value);
    }
  }
  budget.spend(1 + (done.work + 40 * std::uint64_t{done.records}) / kWorkInEvaluation);
  expansions_.clear();
  expanded_.clear();
  items_ = 0;
  return right;
}

ValueId Values::add_seed(const Term& term, int bits, std::span<const arc::Grid> grids,
                         Budget& budget) {
  if (room() < 2 || !std::ranges::all_of(grids, fits_board)) return kNoValue;
  // Its code does nothing, as the grids are the term's results already.
  const Move move{add_step({.term = term}), kNoValue, bits};
  expansions_.push_back({put(grids), add_moves({&move, 1}), 1, 0});
  expanded_.push_back(kNoValue);
  items_ = 1;
  const ValueId next = size();
  launch(true, budget);
  return size() > next ? next : kNoValue;
}

void Values::finish() { arena_.shorten(store_.words, used_); }

Term Values::term_of(const Value& value) const {
  const Term& step = steps_[value.step].term;
  if (value.is_seed()) return step;
  return step.on(term_of(values_[value.first]),
                 value.second == kNoValue ? Term() : term_of(values_[value.second]));
}

}  // namespace arcbatt::search
