#include "search/composition/stock.hpp"

#include <algorithm>

namespace arcbatt::search {
namespace {

constexpr int kColourBits = 3;
constexpr int kTestBits = 3;
/// Masks may have so many bits more than the last values.
constexpr int kMaskReach = 2;

Word passing(const Quad& quad, const Mask& mask) {
  switch (mask.test) {
    case Mask::Test::kShown: return ~quad.clear();
    case Mask::Test::kEquals: return quad.where(mask.number);
    case Mask::Test::kOdd: return quad.planes[0] & ~quad.clear();
    case Mask::Test::kAtLeast: break;
  }
  Word cells = ~Word{0};
  for (int p = 0; p < kernels::kPlanes; ++p) {
    cells = (mask.number >> p & 1) != 0 ? cells & quad.planes[p] : cells | quad.planes[p];
  }
  return cells & ~quad.clear();
}

}  // namespace

Stock::Stock(const Harvest& harvest, ValueId frame, Meter& meter)
    : values_(harvest.values),
      frame_(frame),
      layout_(*values_[frame].layout),
      sets_(layout_.cells, layout_.demo_words) {
  std::vector<ValueId> ids;
  for (ValueId id = 0; id < values_.size(); ++id) {
    if (values_[id].layout == &layout_) ids.push_back(id);
  }
  std::ranges::stable_sort(ids, {}, [&](ValueId id) { return values_[id].bits; });
  add_paints(ids);
  add_masks(ids, harvest.bits + kMaskReach);
  meter.spend((paints_.size() + 3 * masks_.size()) * (layout_.words() + 10) / 200);
}

Quad Stock::colours(std::uint32_t paint, std::size_t word) const {
  if (paint >= kColours) return values_[paints_[paint].value].quads[word];
  Quad plain{};
  for (int p = 0; p < kernels::kPlanes; ++p) plain.planes[p] = -Word{paint >> p & 1};
  return plain;
}

void Stock::add_paints(const std::vector<ValueId>& ids) {
  paints_.assign(kColours, {kNoValue, kColourBits});
  for (const ValueId id : ids) {
    const Value& value = values_[id];
    // A value of one colour is that colour on its mask.
    if (value.sort == Sort::kNumbers || std::has_single_bit(value.palette)) continue;
    if (value.palette >> kColours != 0) continue;
    paints_.push_back({id, value.bits, value.sort == Sort::kFull});
  }
  const std::span<const Quad> outputs = values_.outputs();
  const std::size_t words = outputs.size();
  verdicts_.resize(2 * words * paints_.size());
  for (std::uint32_t paint = 0; paint < paints_.size(); ++paint) {
    Word* const right = &verdicts_[2 * words * paint];
    for (std::size_t w = 0; w < words; ++w) {
      const Quad quad = colours(paint, w);
      const Word differences = quad.differences(outputs[w]);
      right[w] = layout_.cells[w] & ~differences;
      right[words + w] = layout_.cells[w] & differences & ~quad.clear();
    }
  }
}

void Stock::add_masks(const std::vector<ValueId>& ids, int most_bits) {
  std::vector<Mask> drafts;
  for (const ValueId id : ids) {
    const Value& value = values_[id];
    const auto draft = [&](int bits, Mask::Test test, int number) {
      if (bits > most_bits && value.formula != nullptr) return;
      drafts.push_back({id, static_cast<std::uint8_t>(std::min(bits, UINT8_MAX)), test,
                        static_cast<std::int8_t>(number)});
    };
    if (value.sort != Sort::kFull) draft(value.bits, Mask::Test::kShown, 0);
    if (std::has_single_bit(value.palette)) continue;
    const bool is_numbers = value.sort == Sort::kNumbers;
    if (is_numbers) draft(value.bits + kTestBits, Mask::Test::kOdd, 0);
    for (int number = 0; number < ops::kColours; ++number) {
      if ((value.palette >> number & 1) == 0) continue;
      const int bits = value.bits + kTestBits + (is_numbers ? number / 4 : 0);
      draft(bits, Mask::Test::kEquals, number);
      if (is_numbers) draft(bits, Mask::Test::kAtLeast, number);
    }
  }
  std::ranges::stable_sort(drafts, {}, &Mask::bits);
  // This bounds the memory by that of the values.
  drafts.resize(std::min(drafts.size(), 3 * ids.size() + 100));
  sets_.reserve(drafts.size());
  Cells cells(layout_.words());
  for (const Mask& mask : drafts) {
    const Quad* const quads = values_[mask.value].quads;
    for (std::size_t w = 0; w < cells.size(); ++w)
      cells[w] = layout_.cells[w] & passing(quads[w], mask);
    if (sets_.add(cells)) masks_.push_back(mask);
  }
  sets_.index_by_cell();
}

Cells Stock::cells_of(const Coat& coat) const {
  Cells cells = layout_.cells;
  if (!paints_[coat.paint].is_full) {
    const Quad* const quads = values_[paints_[coat.paint].value].quads;
    for (std::size_t w = 0; w < cells.size(); ++w) cells[w] &= ~quads[w].clear();
  }
  for (const Literal literal : coat.literals()) {
    const Word* const row = sets_[literal.set];
    for (std::size_t w = 0; w < cells.size(); ++w) cells[w] &= row[w] ^ literal.flip();
  }
  return cells;
}

Term Stock::term_of(const Mask& mask) const {
  constexpr std::array<std::string_view, 4> kPatterns = {"_0", "only(_0, _1)", "at_least(_0, _1)",
                                                         "odd_numbers(_0)"};
  return term(kPatterns[static_cast<std::size_t>(mask.test)],
              {values_.term_of(mask.value), int{mask.number}});
}

Term Stock::term_of(const Coat& coat) const {
  std::vector<Literal> literals(coat.literals().begin(), coat.literals().end());
  std::ranges::stable_sort(literals, {}, &Literal::is_negated);
  const auto colour = static_cast<int>(coat.paint);
  Term layer;
  if (coat.paint >= kColours) {
    layer = values_.term_of(paints_[coat.paint].value);
  } else if (literals.empty()) {
    layer = term("canvas(_0, shape(_1))", {colour, values_.term_of(frame_)});
  } else {
    layer = term(literals[0].is_negated ? "tint(negative(_0), _1)" : "tint(_0, _1)",
                 {term_of(masks_[literals[0].set]), colour});
    literals.erase(literals.begin());
  }
  for (const Literal literal : literals) {
    layer = Term::call(literal.is_negated ? "outside" : "within",
                       {layer, term_of(masks_[literal.set])});
  }
  return layer;
}

Term Stock::term_of(std::uint32_t base, std::span<const Coat> coats) const {
  Term picture = term_of(Coat{base});
  for (auto coat = coats.rbegin(); coat != coats.rend(); ++coat) {
    picture = Term::call("overlay", {picture, term_of(*coat)});
  }
  return picture;
}

}  // namespace arcbatt::search
