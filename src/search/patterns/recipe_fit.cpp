#include "search/patterns/recipe_fit.hpp"

#include <bit>

#include "learn/description_length.hpp"

namespace arcbatt::search::patterns {

int Entry::value() const {
  constexpr std::uint32_t kColourValues = (1U << kFirstRole) - 1;
  const std::uint32_t roles = values & ~kColourValues, colours = values & kColourValues;
  // The first two roles copy a cell. Any other that gives one colour in several demos may be
  // chance.
  const bool copies = (roles >> kFirstRole & 3) != 0;
  const bool prefers_role = copies || colours == 0 || (roles != 0 && is_lone());
  return std::countr_zero(prefers_role ? roles : colours);
}

double Entry::bits() const {
  const int chosen = value();
  const double own = chosen == kFirstRole ? 0.5 : chosen == kFirstRole + 1 ? 1.5 : kLiteralBits;
  return learn::row_bits(*this, own);
}

double RecipeRow::bits() const {
  double sum = 0.5 + choice_bits;
  for (const Entry& each : entries) sum += each.bits();
  return sum;
}

bool Recipe::clears() const {
  return std::ranges::any_of(rows, [](const auto& row) {
    return std::ranges::count(row.second.entries, kClearValue, &Entry::value) > 0;
  });
}

LazyTerm Recipe::table(const std::vector<int>& test_keys) const {
  std::size_t width = 0;
  double bits = 0;
  for (const auto& [key, row] : rows) {
    width = std::max(width, 1 + row.choices.size() + row.entries.size());
    bits += row.bits();
  }
  Grid grid{static_cast<int>(rows.size()), static_cast<int>(width), {}};
  for (const auto& [key, row] : rows) {
    const std::size_t end = grid.cells.size() + width;
    grid.cells.push_back(static_cast<Colour>(key));
    for (const int choice : row.choices) grid.cells.push_back(static_cast<Colour>(choice));
    for (const Entry& each : row.entries) grid.cells.push_back(static_cast<Colour>(each.value()));
    grid.cells.resize(end, kFirstRole);
  }
  const bool is_whole = std::ranges::all_of(test_keys, [&](int key) { return rows.contains(key); });
  return {grid, bits + learn::unseen_bits(is_whole ? 0 : 1)};
}

}  // namespace arcbatt::search::patterns
