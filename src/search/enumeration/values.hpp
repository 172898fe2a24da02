#pragma once

// The distinct values that the enumeration has met. A value is one grid for each input of a
// problem, kept as four bit planes that run through the demos' cells and then through the tests'.

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "kernels/board.hpp"
#include "search/enumeration/catalogue.hpp"
#include "search/enumeration/hash_index.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// The colours of 64 cells, in planes as on a board.
struct Quad {
  std::array<Word, kernels::kPlanes> planes;

  bool operator==(const Quad&) const = default;
  [[nodiscard]] Word where(int colour) const {
    Word cells = ~Word{0};
    for (int p = 0; p < kernels::kPlanes; ++p) cells &= planes[p] ^ (Word(colour >> p & 1) - 1);
    return cells;
  }
  [[nodiscard]] Word clear() const { return where(ops::kClear); }
  [[nodiscard]] Word differences(const Quad& other) const {
    Word cells = 0;
    for (int p = 0; p < kernels::kPlanes; ++p) cells |= planes[p] ^ other.planes[p];
    return cells;
  }
};

/// The shapes of a value's grids. The tests' cells start at a new word.
struct Layout {
  std::vector<ops::Offset> shapes;
  std::vector<std::size_t> starts;  ///< Each grid's first cell.
  std::vector<Word> cells;          ///< The bits that stand for a cell.
  std::size_t demo_words = 0;
  bool is_framed = false;  ///< Whether the demos' shapes are their outputs'.

  [[nodiscard]] std::size_t words() const { return cells.size(); }
};

using ValueId = std::uint32_t;
constexpr ValueId kNoValue = UINT32_MAX;

struct Value {
  const Formula* formula = nullptr;  ///< None for a seed.
  ValueId first = kNoValue;          ///< What the formula read as `I`.
  ValueId second = kNoValue;         ///< What it read as `J`.
  int bits = 0;
  Sort sort = Sort::kFull;
  std::uint16_t palette = 0;  ///< A bit for each colour, without clear.
  const Layout* layout = nullptr;
  const Quad* quads = nullptr;
};

class Values {
 public:
  /// `outputs` are the demos'.
  explicit Values(std::span<const kernels::Board> outputs);

  /// Keeps the value on `boards`, as made by `origin`, unless it is known, failed on a grid or is
  /// clear on every demo. Returns its number, which is `kNoValue` in those last two cases.
  ValueId add(Value origin, std::span<const kernels::Board> boards);
  /// The same for the result of a whole term.
  ValueId add_seed(const Term& term, int bits, std::span<const kernels::Board> boards);

  [[nodiscard]] ValueId size() const { return static_cast<ValueId>(values_.size()); }
  const Value& operator[](ValueId id) const { return values_[id]; }
  [[nodiscard]] Term term_of(ValueId id) const;
  void append_boards(ValueId id, std::vector<kernels::Board>& boards) const;

  /// The demos' outputs, laid out as a framed value's demos are.
  [[nodiscard]] std::span<const Quad> outputs() const { return outputs_; }
  [[nodiscard]] std::size_t demos() const { return output_shapes_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  const Layout& layout_of(std::span<const kernels::Board> boards);

  std::vector<ops::Offset> output_shapes_;
  std::vector<Quad> outputs_;
  std::vector<Value> values_;
  std::map<ValueId, Term> seeds_;
  std::map<std::vector<ops::Offset>, Layout> layouts_;
  std::vector<ops::Offset> shapes_;
  const Layout* last_layout_ = nullptr;
  std::deque<std::vector<Quad>> pages_;  ///< None grows past what it reserved, so none moves.
  HashIndex index_;
  std::size_t bytes_ = 0;
};

}  // namespace arcbatt::search
