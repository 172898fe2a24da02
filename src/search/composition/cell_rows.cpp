#include "search/composition/cell_rows.hpp"

#include <algorithm>

#include "kernels/bits.hpp"

namespace arcbatt::search {
namespace {

using kernels::search::Projection;
using kernels::search::Test;

constexpr std::size_t kRowsOfLayer = 1 + kernels::kPlanes;

/// The words of a grid's cells, folded as the kernel folds them.
std::vector<std::uint32_t> folded_cells(const arc::Grid& grid) {
  std::vector<std::uint32_t> words(grid.height, kernels::low_bits(grid.width));
  for (int width = grid.width; 2 * width <= kernels::kSide && words.size() > 1; width *= 2) {
    const std::size_t half = (words.size() + 1) / 2;
    for (std::size_t n = half; n < words.size(); ++n) words[n - half] |= words[n] << width;
    words.resize(half);
  }
  return words;
}

}  // namespace

CellRows::CellRows(kernels::search::Arena& arena, const Values& values,
                   std::span<const arc::Grid> frame, std::size_t demos)
    : runner_(arena.runner()),
      values_(values),
      grids_(static_cast<int>(frame.size())),
      demos_(demos) {
  std::size_t next = 0;
  for (std::size_t n = 0; n < frame.size(); ++n) {
    for (const std::uint64_t word : folded_cells(frame[n])) {
      all_.resize(next / 2 + 1);
      all_.back() |= word << 32 * (next % 2);
      if (n < demos) {
        demos_[n].resize(all_.size());
        demos_[n].back() |= word << 32 * (next % 2);
      }
      ++next;
    }
    if (n + 1 == demos) next = 2 * (shape_.demo_words = all_.size());
  }
  shape_.words = all_.size();
  for (learn::Bits& demo : demos_) demo.resize(shape_.demo_words);
  projections_ = arena.allocate<Projection>(kRowsOfLayer);
  rows_ = arena.allocate<std::uint64_t>(kRowsOfLayer * shape_.words);
}

kernels::search::Launch CellRows::launch(const Projection* projections, std::size_t count,
                                         bool has_tests) const {
  const auto demos = static_cast<int>(demos_.size());
  kernels::search::Launch launch{
      kernels::search::Kernel::kProject, 0, static_cast<std::uint32_t>(count), nullptr, {}};
  launch.project = {values_.words(),
                    projections,
                    values_.outputs(),
                    demos,
                    has_tests ? grids_ : demos,
                    2 * static_cast<int>(shape_.demo_words),
                    2 * static_cast<int>(has_tests ? shape_.words : shape_.demo_words),
                    {},
                    nullptr};
  return launch;
}

LayerBits CellRows::read(std::uint32_t place, bool has_tests) const {
  std::array<Projection, kRowsOfLayer> projections = {{{place, Test::kShown, 0}}};
  for (std::int8_t p = 0; p < kernels::kPlanes; ++p)
    projections.at(1 + p) = {place, Test::kPlane, p};
  runner_.write<Projection>(projections_, projections);
  kernels::search::Launch project = launch(projections_, kRowsOfLayer, has_tests);
  project.project.store.words = reinterpret_cast<std::uint32_t*>(rows_);
  runner_.run(project, [] { return true; });
  const std::ptrdiff_t words = project.project.words / 2;
  const learn::Bits rows = runner_.read(rows_, kRowsOfLayer * words);
  const auto row = [&](int n) {
    return learn::Bits(rows.begin() + n * words, rows.begin() + (n + 1) * words);
  };
  return {row(0), {row(1), row(2), row(3), row(4)}};
}

}  // namespace arcbatt::search
