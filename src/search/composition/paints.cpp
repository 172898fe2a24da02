#include "search/composition/paints.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace arcbatt::search {
namespace {

using kernels::search::kPairsInBlock;
using kernels::search::Test;
using kernels::search::WeighedPair;
using kernels::search::Word;

constexpr int kColourBits = 3;
constexpr std::size_t kMostKnownPaints = 512;
constexpr std::uint64_t kWeighWorkInEvaluation = 100;

/// A value of one colour is that colour on its mask.
bool is_paint(const Value& value) {
  return value.sort != Sort::kNumbers && !std::has_single_bit(value.found.colors) &&
         value.found.colors >> Paints::kColours == 0;
}

}  // namespace

Paints::Paints(kernels::search::Arena& arena, const Values& values, const CellRows& rows,
               const std::vector<ValueId>& ids, Budget& budget)
    : runner_(arena.runner()),
      values_(values),
      rows_(rows),
      outputs_(rows.read(values.outputs(), false)),
      paints_(kColours, {kNoValue, kColourBits}) {
  for (std::uint32_t colour = 0; colour < kColours; ++colour) {
    LayerBits layer{rows.all(), {}};
    for (int p = 0; p < kernels::kPlanes; ++p) {
      layer.planes.at(p) = (colour >> p & 1) != 0 ? rows.all() : learn::Bits(rows.all().size());
    }
    colours_.push_back(with_verdicts(std::move(layer)));
  }
  for (const bool is_seed : {true, false}) {
    for (const ValueId id : ids) {
      if (values[id].is_seed() == is_seed && is_paint(values[id]))
        paints_.push_back({id, values[id].bits});
    }
    if (is_seed) seeds_end_ = size();
  }
  const int width = 2 * static_cast<int>(rows.shape().demo_words);
  paints_.resize(std::min(paints_.size(), kColours + arena.left() / 3 / (8 * width + 24)));
  seeds_end_ = std::min(seeds_end_, size());

  std::vector<std::uint8_t> bits;
  std::vector<kernels::search::Projection> projections;
  for (const Paint& paint : std::span(paints_).subspan(kColours)) {
    bits.push_back(static_cast<std::uint8_t>(std::min(paint.bits, UINT8_MAX)));
    for (const Test test : {Test::kRight, Test::kWrong})
      projections.push_back({values[paint.value].found.place, test, 0});
  }
  Word* const words = arena.allocate<Word>(projections.size() * width);
  sets_ = arena.allocate<Word>(3 * kernels::search::padded(width));
  weigh_ = {words,
            arena.copy_of(bits),
            0,
            width,
            sets_,
            0,
            0,
            arena.allocate<WeighedPair>((bits.size() / kPairsInBlock + 1) * 2 *
                                        kernels::search::kBestInBlock)};
  kernels::search::Arena rest = arena;
  kernels::search::Launch launch =
      rows.launch(rest.copy_of(projections), projections.size(), false);
  launch.project.store.words = words;
  runner_.run(launch, [&] { return budget.has_time(); });
  budget.spend(10 + projections.size() * (width / 2 + 10) / 250);
}

Paints::Cells Paints::with_verdicts(LayerBits layer) const {
  Cells cells{std::move(layer), outputs_.shown, outputs_.shown};
  for (std::size_t w = 0; w < cells.right.size(); ++w) {
    std::uint64_t differences = 0;
    for (int p = 0; p < kernels::kPlanes; ++p)
      differences |= cells.planes[p][w] ^ outputs_.planes[p][w];
    cells.right[w] = cells.shown[w] & ~differences;
    cells.wrong[w] = cells.shown[w] & differences;
  }
  return cells;
}

const Paints::Cells& Paints::cells(std::uint32_t paint) {
  if (paint < kColours) return colours_[paint];
  const auto [entry, is_new] = known_.try_emplace(paint);
  if (is_new) entry->second = with_verdicts(rows_.read(values_[paints_[paint].value].found.place));
  return entry->second;
}

void Paints::forget() {
  if (known_.size() > kMostKnownPaints) known_.clear();
}

std::vector<WeighedPair> Paints::weigh(const PaintQuery& question, Budget& budget) const {
  // Rows that the deadline left unmade must not be read.
  if (budget.is_late()) return {};
  const auto end =
      std::partition_point(paints_.begin() + seeds_end_, paints_.end(),
                           [&](const Paint& paint) { return paint.bits <= question.most_bits; });
  const std::size_t stride = kernels::search::padded(weigh_.width);
  std::vector<Word> sets(3 * stride);
  Word* next = sets.data();
  for (const learn::BitSpan set : {question.wanted, question.open, question.split}) {
    std::memcpy(std::exchange(next, next + stride), set.data(), weigh_.width * sizeof(Word));
  }
  runner_.write<Word>(sets_, sets);
  const auto pairs = static_cast<Word>(end - paints_.begin() - kColours);
  kernels::search::Launch launch{
      kernels::search::Kernel::kWeigh, 0, (pairs + kPairsInBlock - 1) / kPairsInBlock, nullptr, {}};
  launch.weigh = weigh_;
  launch.weigh.pairs = pairs;
  launch.weigh.worth = static_cast<int>(question.worth * kernels::search::kBit);
  launch.weigh.split_bits = question.split_bits;
  const kernels::search::Counters done = runner_.run(launch, [&] { return budget.has_time(); });
  budget.spend(1 + done.work / kWeighWorkInEvaluation);
  std::vector<WeighedPair> weighed = runner_.read(weigh_.weighed, done.records);
  for (WeighedPair& each : weighed) each.pair += kColours;
  std::ranges::sort(weighed, {},
                    [](const WeighedPair& each) { return std::pair(each.pair, each.part); });
  return weighed;
}

}  // namespace arcbatt::search
