#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "search/composition/cell_rows.hpp"

namespace arcbatt::search {

/// Where the composition's layers take their colours from: the ten colours, and then the values
/// that have several, with the seeds first and the others by their bits.
class Paints {
 public:
  static constexpr std::uint32_t kColours = 10;

  struct Paint {
    ValueId value = kNoValue;
    int bits = 0;
  };

  struct Cells : LayerBits {
    learn::Bits right;  ///< The demos' cells where it has the output's colour.
    learn::Bits wrong;  ///< Those where it has another.
  };

  /// Of the values `ids`, as many as a third of the arena has room for.
  Paints(kernels::search::Arena& arena, const Values& values, const CellRows& rows,
         const std::vector<ValueId>& ids, Budget& budget);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(paints_.size()); }
  const Paint& operator[](std::uint32_t paint) const { return paints_[paint]; }
  /// Valid until the next `forget`.
  const Cells& cells(std::uint32_t paint);
  /// Bounds the memory of `cells`.
  void forget();

  struct PaintQuery {
    learn::BitSpan wanted;  ///< Where it gains to be right.
    learn::BitSpan open;    ///< Where it harms to be wrong.
    learn::BitSpan split;   ///< A paint may be confined to these cells, or to the others.
    double worth = 0;       ///< The bits for gaining one cell.
    int split_bits = 0;
    int most_bits = 0;  ///< The most that a paint may cost, unless it is a seed.
  };
  /// The best few paints among the values, both those that do harm and those that do not. Each
  /// `pair` is a paint's number.
  std::vector<kernels::search::WeighedPair> weigh(const PaintQuery& question, Budget& budget) const;

 private:
  [[nodiscard]] Cells with_verdicts(LayerBits layer) const;

  kernels::search::Runner& runner_;
  const Values& values_;
  const CellRows& rows_;
  LayerBits outputs_;
  std::vector<Paint> paints_;
  std::uint32_t seeds_end_ = kColours;
  std::vector<Cells> colours_;
  std::unordered_map<std::uint32_t, Cells> known_;
  kernels::search::Weigh weigh_{};
  std::uint32_t* sets_ = nullptr;
};

}  // namespace arcbatt::search
