#include "search/enumeration/values.hpp"

#include <algorithm>

namespace arcbatt::search {
namespace {

using kernels::Board;
using kernels::kPlanes;

constexpr std::size_t kQuadsInPage = 2048;

Layout make_layout(const std::vector<ops::Offset>& shapes, std::size_t demos) {
  Layout layout{shapes, {}, {}};
  std::size_t next = 0;
  for (std::size_t n = 0; n < shapes.size(); ++n) {
    if (n == demos) next = 64 * layout.words();
    layout.starts.push_back(next);
    const std::size_t end = next + static_cast<std::size_t>(shapes[n].i * shapes[n].j);
    layout.cells.resize((end + 63) / 64);
    while (next < end) {
      const std::size_t count = std::min(end - next, 64 - next % 64);
      layout.cells[next / 64] |= ~Word{0} >> (64 - count) << next % 64;
      next += count;
    }
    if (n < demos) layout.demo_words = layout.words();
  }
  return layout;
}

void pack(std::span<const Board> boards, const Layout& layout, Quad* quads) {
  for (std::size_t n = 0; n < boards.size(); ++n) {
    const Board& board = boards[n];
    const auto width = static_cast<std::size_t>(board.width);
    std::size_t cell = layout.starts[n];
    for (int i = 0; i < board.height; ++i, cell += width) {
      Quad* const quad = quads + cell / 64;
      const std::size_t shift = cell % 64;
      for (int p = 0; p < kPlanes; ++p) quad->planes[p] |= Word{board.planes[p].rows[i]} << shift;
      if (shift + width <= 64) continue;
      for (int p = 0; p < kPlanes; ++p) {
        quad[1].planes[p] = Word{board.planes[p].rows[i]} >> (64 - shift);
      }
    }
  }
}

Sort sort_of(std::span<const Board> boards) {
  bool has_clear = false;
  bool is_mixed = false;
  for (const Board& board : boards) {
    const std::uint32_t whole = UINT32_MAX >> (32 - board.width);
    std::array<std::uint32_t, kPlanes> ones{};
    std::array<std::uint32_t, kPlanes> zeros{};
    for (int i = 0; i < board.height; ++i) {
      std::uint32_t clear = whole;
      for (const kernels::Mask& plane : board.planes) clear &= plane.rows[i];
      has_clear = has_clear || clear != 0;
      for (int p = 0; p < kPlanes; ++p) {
        ones[p] |= board.planes[p].rows[i] & ~clear;
        zeros[p] |= ~board.planes[p].rows[i] & whole;
      }
    }
    for (int p = 0; p < kPlanes; ++p) is_mixed = is_mixed || (ones[p] != 0 && zeros[p] != 0);
    if (has_clear && is_mixed) break;
  }
  return !has_clear ? Sort::kFull : is_mixed ? Sort::kMixed : Sort::kPlain;
}

std::uint16_t palette_of(const Layout& layout, const Quad* quads) {
  std::uint16_t palette = 0;
  for (std::size_t w = 0; w < layout.words(); ++w) {
    for (Word left = layout.cells[w] & ~quads[w].clear(); left != 0;) {
      const int cell = std::countr_zero(left);
      int colour = 0;
      for (int p = 0; p < kPlanes; ++p)
        colour |= static_cast<int>(quads[w].planes[p] >> cell & 1) << p;
      palette |= 1 << colour;
      left &= ~quads[w].where(colour);
    }
  }
  return palette;
}

}  // namespace

Values::Values(std::span<const Board> outputs) {
  for (const Board& board : outputs) output_shapes_.push_back({board.height, board.width});
  const Layout layout = make_layout(output_shapes_, outputs.size());
  outputs_.resize(layout.words());
  pack(outputs, layout, outputs_.data());
}

const Layout& Values::layout_of(std::span<const Board> boards) {
  shapes_.clear();
  for (const Board& board : boards) shapes_.push_back({board.height, board.width});
  if (last_layout_ != nullptr && last_layout_->shapes == shapes_) return *last_layout_;
  const auto [entry, is_new] = layouts_.try_emplace(shapes_);
  Layout& layout = entry->second;
  if (is_new) {
    layout = make_layout(shapes_, demos());
    layout.is_framed = std::equal(output_shapes_.begin(), output_shapes_.end(), shapes_.begin());
    bytes_ += 2 * sizeof(Layout) + sizeof(Word) * (layout.words() + 3 * shapes_.size());
  }
  return *(last_layout_ = &layout);
}

ValueId Values::add(Value origin, std::span<const Board> boards) {
  if (std::ranges::any_of(boards, [](const Board& board) { return board.height == 0; })) {
    return kNoValue;
  }
  const Layout& layout = layout_of(boards);
  const std::size_t words = layout.words();
  if (pages_.empty() || pages_.back().size() + words > pages_.back().capacity()) {
    pages_.emplace_back().reserve(std::max(kQuadsInPage, words));
  }
  std::vector<Quad>& page = pages_.back();
  const std::size_t used = page.size();
  page.resize(used + words);
  Quad* const quads = &page[used];
  pack(boards, layout, quads);

  Word shown = 0;
  for (std::size_t w = 0; w < layout.demo_words; ++w) shown |= layout.cells[w] & ~quads[w].clear();
  Quad hashes{{words, 0, 0, 0}};
  for (std::size_t w = 0; w < words; ++w) {
    for (int p = 0; p < kPlanes; ++p) hashes.planes[p] = mix(hashes.planes[p], quads[w].planes[p]);
  }
  Word hash = 0;
  for (const Word plane : hashes.planes) hash = mix(hash, plane);
  const ValueId id = shown == 0 ? kNoValue : index_.find_or_add(hash, size(), [&](ValueId other) {
    return values_[other].layout == &layout &&
           std::equal(quads, quads + words, values_[other].quads);
  });
  if (id != size()) {
    page.resize(used);
    return id;
  }
  if (origin.sort != Sort::kNumbers) origin.sort = sort_of(boards);
  origin.palette = palette_of(layout, quads);
  origin.layout = &layout;
  origin.quads = quads;
  values_.push_back(origin);
  // With the room that growing vectors and the index keep in hand.
  bytes_ += words * sizeof(Quad) + 4 * sizeof(Value);
  return id;
}

ValueId Values::add_seed(const Term& term, int bits, std::span<const Board> boards) {
  const ValueId next = size();
  const ValueId id = add({.bits = bits}, boards);
  if (id == next) seeds_.emplace(id, term);
  return id;
}

Term Values::term_of(ValueId id) const {
  const Value& value = values_[id];
  if (value.formula == nullptr) return seeds_.at(id);
  return term(value.formula->text)
      .on(term_of(value.first), value.second == kNoValue ? Term() : term_of(value.second));
}

void Values::append_boards(ValueId id, std::vector<Board>& boards) const {
  const Value& value = values_[id];
  for (std::size_t n = 0; n < value.layout->shapes.size(); ++n) {
    Board& board = boards.emplace_back();
    board.height = value.layout->shapes[n].i;
    board.width = value.layout->shapes[n].j;
    const auto width = static_cast<std::size_t>(board.width);
    std::size_t cell = value.layout->starts[n];
    for (int i = 0; i < board.height; ++i, cell += width) {
      const Quad* const quad = value.quads + cell / 64;
      const std::size_t shift = cell % 64;
      for (int p = 0; p < kPlanes; ++p) {
        Word row = quad->planes[p] >> shift;
        if (shift + width > 64) row |= quad[1].planes[p] << (64 - shift);
        board.planes[p].rows[i] = static_cast<std::uint32_t>(row & ((Word{1} << width) - 1));
      }
    }
  }
}

}  // namespace arcbatt::search
