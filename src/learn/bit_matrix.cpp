#include "learn/bit_matrix.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace arcbatt::learn {
namespace {

using kernels::Mask;
using kernels::search::Arena;
using kernels::search::Kernel;
using kernels::search::kRowsInBlock;
using kernels::search::Launch;
using kernels::search::padded;
using kernels::search::SiftQuery;
using kernels::search::Word;

constexpr std::size_t kQueriesAtOnce = 32;
/// A block stops after this many matches, though it finishes with the rows that are as good.
constexpr Word kMatchesInBlock = 8;
constexpr std::size_t kMostMatchesInBlock = 3 * kMatchesInBlock;
constexpr std::uint64_t kSiftWorkInEvaluation = 80;

std::size_t blocks_for(std::size_t rows) { return (rows + kRowsInBlock - 1) / kRowsInBlock; }
int width_of(BitMatrix::Shape shape) { return 2 * static_cast<int>(shape.demo_words); }

}  // namespace

std::size_t BitMatrix::bytes_for(std::size_t rows, Shape shape) {
  const std::size_t block = 64 * shape.demo_words * sizeof(Mask) + kRowsInBlock * sizeof(Word) +
                            kQueriesAtOnce * kMostMatchesInBlock * sizeof(kernels::search::Match);
  const std::size_t query = sizeof(SiftQuery) + 2 * padded(width_of(shape)) * sizeof(Word);
  return blocks_for(rows) * block + kQueriesAtOnce * query + 5 * Arena::kOverhead;
}

BitMatrix::BitMatrix(Arena& arena, const Word* words, std::vector<Word> places, Shape shape,
                     Budget& budget)
    : runner_(&arena.runner()), shape_(shape), places_(std::move(places)) {
  const std::size_t blocks = blocks_for(places_.size());
  const int width = width_of(shape_);
  const auto units = static_cast<Word>(blocks * width);
  matrix_ = {words, arena.copy_of(places_),
             arena.allocate<Mask>(std::size_t{units} * kernels::kSide),
             static_cast<Word>(places_.size()), width};
  queries_ = arena.allocate<SiftQuery>(kQueriesAtOnce);
  sets_ = arena.allocate<Word>(kQueriesAtOnce * 2 * padded(width));
  matches_ = arena.allocate<kernels::search::Match>(kQueriesAtOnce * blocks * kMostMatchesInBlock);
  Launch launch{Kernel::kIndex, 0, units, nullptr, {}};
  launch.index = {matrix_};
  runner_->run(launch, [&] { return budget.has_time(); });
  budget.spend(units + units / 4);
}

Bits BitMatrix::row(std::uint32_t number) const {
  Bits bits(shape_.words);
  runner_->device().read(bits.data(), matrix_.words + places_[number],
                         bits.size() * sizeof bits[0]);
  return bits;
}

std::vector<std::vector<BitMatrix::Match>> BitMatrix::sift(std::span<const Query> queries,
                                                           Budget& budget) const {
  std::vector<std::vector<Match>> matches(queries.size());
  // An index that the deadline cut short must not be read.
  for (std::size_t n = 0; n < queries.size() && !budget.is_late(); n += kQueriesAtOnce) {
    sift_at_once(queries.subspan(n, std::min(kQueriesAtOnce, queries.size() - n)), &matches[n],
                 budget);
  }
  return matches;
}

void BitMatrix::sift_at_once(std::span<const Query> queries, std::vector<Match>* matches,
                             Budget& budget) const {
  const std::size_t stride = padded(matrix_.width);
  std::vector<SiftQuery> asked(queries.size());
  std::vector<Word> sets(2 * stride * queries.size());
  Word blocks = 0;
  for (std::size_t n = 0; n < queries.size(); ++n) {
    const Query& query = queries[n];
    asked[n] = {
        static_cast<Word>(2 * stride * n), std::min(query.end, size()), kMatchesInBlock, {}, {}};
    take_sample(query.shunned, asked[n].probes);
    take_sample(query.wanted, asked[n].witnesses);
    std::memcpy(&sets[asked[n].sets], query.shunned.data(), query.shunned.size_bytes());
    std::memcpy(&sets[asked[n].sets + stride], query.wanted.data(), query.wanted.size_bytes());
    blocks = std::max(blocks, static_cast<Word>(blocks_for(asked[n].end)));
  }
  runner_->write<SiftQuery>(queries_, asked);
  runner_->write<Word>(sets_, sets);
  Launch launch{Kernel::kSift, 0, static_cast<Word>(blocks * queries.size()), nullptr, {}};
  launch.sift = {matrix_, queries_, sets_, blocks, matches_};
  const kernels::search::Counters done = runner_->run(launch, [&] { return budget.has_time(); });
  std::vector<kernels::search::Match> found = runner_->read(matches_, done.records);
  // A card gives the blocks in any order, but one warp gives all of a block's matches.
  const auto key = [](const auto& match) {
    return std::uint64_t{match.query} << 32 | match.literal / 2 / kRowsInBlock;
  };
  if (!std::ranges::is_sorted(found, {}, key)) std::ranges::stable_sort(found, {}, key);
  for (const auto& [literal, query, count] : found) {
    matches[query].push_back({{literal / 2, literal % 2 != 0}, count});
  }
  budget.spend(queries.size() + (done.work + 3 * found.size()) / kSiftWorkInEvaluation);
}

}  // namespace arcbatt::learn
