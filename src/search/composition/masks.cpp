#include "search/composition/masks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace arcbatt::search {
namespace {

using kernels::search::Test;
using kernels::search::Word;
using Mask = Masks::Mask;

constexpr int kTestBits = 3;
constexpr std::size_t kMasksForValue = 2;
constexpr int kDearestMask = 255;

template <class Visit>
void for_each_test(const Value& value, Visit visit) {
  if (value.sort != Sort::kFull) visit(value.bits, Test::kShown, 0);
  if (std::has_single_bit(value.found.colors)) return;
  const bool is_numbers = value.sort == Sort::kNumbers;
  if (is_numbers) visit(value.bits + kTestBits, Test::kPlane, 0);
  for (unsigned left = value.found.colors; left != 0; left &= left - 1) {
    const int number = std::countr_zero(left);
    const int bits = value.bits + kTestBits + (is_numbers ? number / 4 : 0);
    visit(bits, Test::kEquals, number);
    if (is_numbers) visit(bits, Test::kAtLeast, number);
  }
}

/// The cheapest `most` masks, by a counting sort. A seed's masks may exceed `most_bits`.
std::vector<Mask> cheapest_masks(const Values& values, const std::vector<ValueId>& ids,
                                 int most_bits, std::size_t most) {
  const auto for_each_mask = [&](auto visit) {
    for (const ValueId id : ids) {
      const Value& value = values[id];
      const bool is_tested = value.is_seed() || value.bits + kTestBits <= most_bits;
      if (!is_tested && value.sort != Sort::kFull) visit(id, value.bits, Test::kShown, 0);
      if (!is_tested) continue;
      for_each_test(value, [&](int bits, Test test, int number) {
        if (bits <= most_bits || value.is_seed())
          visit(id, std::min(bits, kDearestMask), test, number);
      });
    }
  };
  std::array<std::size_t, kDearestMask + 2> starts{};
  for_each_mask([&](ValueId, int bits, Test, int) { ++starts.at(bits + 1); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Mask> masks(std::min(starts.back(), most));
  for_each_mask([&](ValueId id, int bits, Test test, int number) {
    const std::size_t place = starts.at(bits)++;
    if (place < masks.size())
      masks[place] = {id, static_cast<std::uint8_t>(bits), test, static_cast<std::int8_t>(number)};
  });
  return masks;
}

}  // namespace

Masks::Masks(kernels::search::Arena& arena, const Values& values, const CellRows& rows,
             const std::vector<ValueId>& ids, int most_bits, Budget& budget)
    : values_(values) {
  using kernels::search::kRowsInBlock;
  const learn::BitMatrix::Shape shape = rows.shape();
  // For a mask's row, its share of the columns, and its slots and records while it is made.
  const std::size_t block = learn::BitMatrix::bytes_for(kRowsInBlock, shape);
  const std::size_t each = 8 * shape.words + block / kRowsInBlock + 80;
  const std::size_t room = (arena.left() - std::min(arena.left(), 2 * block)) / each;
  const std::vector<Mask> tried =
      cheapest_masks(values, ids, most_bits, std::min(room, kMasksForValue * ids.size() + 100));

  std::vector<kernels::search::Projection> projections;
  projections.reserve(tried.size());
  for (const Mask& mask : tried)
    projections.push_back({values[mask.value].found.place, mask.test, mask.number});
  Word* const words = arena.allocate<Word>(2 * shape.words * tried.size());
  kernels::search::Launch launch = rows.launch(arena.copy_of(projections), tried.size(), true);
  launch.project.store = arena.new_store(tried.size(), tried.size());
  launch.project.store.words = words;
  launch.project.places = arena.allocate<Word>(tried.size());
  kernels::search::Runner& runner = arena.runner();
  const kernels::search::Counters done = runner.run(launch, [&] { return budget.has_time(); });
  const std::vector<Word> items = runner.winners(launch.project.store, done.records);
  const std::vector<Word> stored = runner.read(launch.project.places, done.records);
  arena.shorten(words, done.words);
  budget.spend(tried.size() * (shape.words + 20) / 250);

  std::vector<Word> records(tried.size(), kernels::search::kNowhere);
  for (Word record = 0; record < done.records; ++record) records[items[record] / 2] = record;
  std::vector<Word> places;
  places.reserve(done.records);
  masks_.reserve(done.records);
  for (std::size_t n = 0; n < tried.size(); ++n) {
    if (records[n] == kernels::search::kNowhere) continue;
    masks_.push_back(tried[n]);
    masks_.back().is_flipped = items[records[n]] % 2 != 0;
    places.push_back(stored[records[n]]);
  }
  matrix_.emplace(arena, words, std::move(places), shape, budget);
}

Term Masks::term_of(std::uint32_t row) const {
  constexpr std::array<std::string_view, 4> kPatterns = {"_0", "only(_0, _1)", "at_least(_0, _1)",
                                                         "odd_numbers(_0)"};
  const Mask& mask = masks_[row];
  return term(kPatterns.at(static_cast<std::size_t>(mask.test)),
              {values_.term_of(values_[mask.value]), int{mask.number}});
}

}  // namespace arcbatt::search
