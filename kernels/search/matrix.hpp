#pragma once

// The kernels of the learner: AND and popcount over a matrix of bits.

#include "kernels/ops/gauges.hpp"
#include "kernels/search/format.hpp"

namespace arcbatt::kernels::search {

template <class L>
ARCBATT_INLINE void index(const Index& launch, Word unit) {
  const Matrix& matrix = launch.matrix;
  const Word first = unit / matrix.width * kRowsInBlock;
  const Word* const words = matrix.words + unit % matrix.width;
  const Word* const places = matrix.places + first;
  const int rows =
      static_cast<int>(matrix.rows - first < kRowsInBlock ? matrix.rows - first : kRowsInBlock);
  Mask* const columns = matrix.columns + std::uint64_t{unit} * kSide;
  for (int bit = 0; bit < kSide; ++bit) {
    const int count = (rows - bit + kSide - 1) / kSide;
    L::store(columns[bit],
             L::tabulate(count, [&](int i) { return words[places[i * kSide + bit]]; }));
  }
  // Each lane now transposes its own 32 words, by swapping ever smaller blocks.
  Word low = 0xffff;
  for (int half = kSide / 2; half > 0; half /= 2, low ^= low << half) {
    for (int n = 0; n < kSide; n = (n + half + 1) & ~half) {
      const Rows<L> upper = L::load(columns[n]);
      const Rows<L> lower = L::load(columns[n + half]);
      const Rows<L> change = (upper >> half ^ lower) & L::splat(low);
      L::store(columns[n], upper ^ change << half);
      L::store(columns[n + half], lower ^ change);
    }
  }
}

/// The rows of a block, and the complements, that are still in the running for one query.
template <class L>
class Sieve {
 public:
  ARCBATT_INLINE Sieve(const Sift& launch, Word query, Word block, Counters* counters)
      : launch_(launch),
        query_(launch.queries[query]),
        number_(query),
        first_(block * kRowsInBlock),
        columns_(launch.matrix.columns + std::uint64_t{block} * launch.matrix.width * kSide),
        counters_(counters) {}

  /// A sample of the examples rules out most rows at once. The others are checked in full, those
  /// that hold the most witnesses (sampled examples to cover) first.
  ARCBATT_INLINE void run() {
    const Word rows = query_.end - first_ < kRowsInBlock ? query_.end - first_ : kRowsInBlock;
    const int whole = static_cast<int>(rows / kSide);
    left_[0] = left_[1] =
        rectangle<L>(whole, kSide) | rectangle<L>(whole + 1, static_cast<int>(rows % kSide));
    for (const Word probe : query_.probes) rule_out(probe);
    if (L::any(left_[0] | left_[1])) {
      Planes<L> hits = solid<L>(0);
      for (const Word witness : query_.witnesses) {
        Rows<L> carry = L::load(columns_[witness]);
        for (Rows<L>& plane : hits.plane) carry &= ~(plane ^= carry);
      }
      // A complement holds the other witnesses, which is the count with its bits flipped.
      Planes<L> misses;
      for (int p = 0; p < kPlanes; ++p) misses.plane[p] = ~hits.plane[p];
      work_ += 10;
      for (int tier = 0; tier < kTiers && found_ < query_.most; ++tier) {
        check_all(0, tier_of(hits, tier));
        check_all(1, tier_of(misses, tier));
      }
    }
    L::fetch_add(&counters_->work, work_);
  }

 private:
  static constexpr int kTiers = 5;

  /// The rows with at least 15, 12, 8, 4 or 1 witnesses.
  ARCBATT_INLINE static Rows<L> tier_of(const Planes<L>& hits, int tier) {
    const auto& [one, two, four, eight] = hits.plane;
    switch (tier) {
      case 0: return one & two & four & eight;
      case 1: return four & eight;
      case 2: return eight;
      case 3: return four | eight;
      default: return one | two | four | eight;
    }
  }

  ARCBATT_INLINE void rule_out(Word example) {
    const Rows<L> holders = L::load(columns_[example]);
    left_[0] &= ~holders;
    left_[1] &= holders;
  }

  ARCBATT_INLINE void check_all(int side, const Rows<L>& tier) {
    for (Word taken = 0; taken < query_.most && L::any(left_[side] & tier);) {
      const Point bit = first_cell<L>(left_[side] & tier);
      left_[side] ^= single_cell<L>(bit.i, bit.j);
      if (!check(first_ + bit.i * kSide + bit.j, side)) continue;
      ++taken;
      ++found_;
    }
  }

  /// An example that rules out one row will rule out others like it.
  ARCBATT_INLINE bool check(Word row, int side) {
    const Matrix& matrix = launch_.matrix;
    const Word* const words = matrix.words + matrix.places[row];
    const Word* const shunned = launch_.sets + query_.sets;
    const Word* const wanted = shunned + padded(matrix.width);
    int count = 0;
    for (int n = 0; n < matrix.width; n += kSide) {
      const Rows<L> held = L::load_words(words + n) ^ L::splat(all_bits_if(side != 0));
      work_ += 4;
      if (const Rows<L> bad = held & L::load_words(shunned + n); L::any(bad)) {
        const Point example = first_cell<L>(bad);
        rule_out((n + example.i) * kSide + example.j);
        return false;
      }
      count += L::count(held & L::load_words(wanted + n));
    }
    L::store_word(&launch_.matches[L::fetch_add(&counters_->records, 1)],
                  Match{2 * row + side, static_cast<std::uint16_t>(number_),
                        static_cast<std::uint16_t>(count)});
    return true;
  }

  const Sift& launch_;
  const SiftQuery& query_;
  Word number_;
  Word first_;
  const Mask* columns_;
  Counters* counters_;
  Rows<L> left_[2];
  Word found_ = 0;
  Word work_ = 12;
};

template <class L>
ARCBATT_INLINE void sift(const Sift& launch, Word unit, Counters* counters) {
  const Word query = unit / launch.blocks;
  const Word block = unit % launch.blocks;
  if (block * kRowsInBlock < launch.queries[query].end)
    Sieve<L>(launch, query, block, counters).run();
}

/// The few pairs of highest score so far, the highest first.
struct Best {
  WeighedPair items[kBestInBlock];
  int scores[kBestInBlock];
  int count;

  ARCBATT_INLINE bool would_take(int score) const {
    return count < kBestInBlock || score > scores[kBestInBlock - 1];
  }
  ARCBATT_INLINE void add(int score, WeighedPair item) {
    if (!would_take(score)) return;
    int place = count < kBestInBlock ? count++ : count - 1;
    for (; place > 0 && scores[place - 1] < score; --place) {
      items[place] = items[place - 1];
      scores[place] = scores[place - 1];
    }
    items[place] = item;
    scores[place] = score;
  }
};

/// How many examples a row shares with a set, and with a second set too if there is one.
template <class L>
ARCBATT_INLINE int count_common(const Word* row, const Word* set, const Word* also, int width) {
  int count = 0;
  for (int n = 0; n < width; n += kSide) {
    const Rows<L> common = L::load_words(row + n) & L::load_words(set + n);
    count += L::count(also == nullptr ? common : common & L::load_words(also + n));
  }
  return count;
}

template <class L>
ARCBATT_INLINE void weigh(const Weigh& launch, Word unit, Counters* counters) {
  const int width = launch.width;
  const Word* const wanted = launch.sets;
  const Word* const open = wanted + padded(width);
  const Word* const split = open + padded(width);
  Best harmless{};
  Best harmful{};
  Word work = 0;
  for (Word pair = unit * kPairsInBlock; pair < (unit + 1) * kPairsInBlock && pair < launch.pairs;
       ++pair) {
    const Word* const right = launch.words + std::uint64_t{pair} * 2 * width;
    const Word* const wrong = right + width;
    const auto item = [&](int gain, int harm, WeighedPair::Part part) {
      return WeighedPair{pair, static_cast<std::uint16_t>(gain), static_cast<std::uint16_t>(harm),
                         part};
    };
    const int gain = count_common<L>(right, wanted, nullptr, width);
    const int score = gain * launch.worth - launch.bits[pair] * kBit;
    ++work;
    if (gain == 0 || !(harmless.would_take(score) || harmful.would_take(score))) continue;
    work += 2;
    const int harm = count_common<L>(wrong, open, nullptr, width);
    if (harm == 0) {
      harmless.add(score, item(gain, 0, WeighedPair::kWhole));
      continue;
    }
    harmful.add(score - highest_bit(harm) * 3 * kBit / 2, item(gain, harm, WeighedPair::kWhole));
    const int harm_inside = count_common<L>(wrong, open, split, width);
    if (harm_inside != 0 && harm_inside != harm) continue;
    const int gain_inside = count_common<L>(right, wanted, split, width);
    const int kept = harm_inside == 0 ? gain_inside : gain - gain_inside;
    if (kept == 0) continue;
    harmless.add(score - (gain - kept) * launch.worth - launch.split_bits * kBit,
                 item(kept, 0, harm_inside == 0 ? WeighedPair::kInside : WeighedPair::kOutside));
  }
  WeighedPair* out =
      launch.weighed + L::fetch_add(&counters->records, harmless.count + harmful.count);
  for (int n = 0; n < harmless.count; ++n) L::store_word(out++, harmless.items[n]);
  for (int n = 0; n < harmful.count; ++n) L::store_word(out++, harmful.items[n]);
  L::fetch_add(&counters->work, work * (padded(width) / kSide));
}

}  // namespace arcbatt::kernels::search
