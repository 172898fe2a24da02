#include "lang/overlaps.hpp"

#include <algorithm>
#include <utility>

#include "lang/builders.hpp"

namespace arcbatt::lang {
namespace {

/// A true colour that looks like a mark can only cause a needless doubt.
constexpr int kFirstMark = -128;
constexpr std::size_t kMostMarks = 100;

/// Unusual colours share a bit.
std::uint32_t colour_bit(int colour) { return 1U << std::min(static_cast<unsigned>(colour), 31U); }

/// Whether an operation on a grid as operand `n` does the same whatever its colours are.
bool only_moves_cells(Op op, std::size_t n) {
  if (op == Op::kHorizontalConcat || op == Op::kVerticalConcat) return true;
  return n == 0 && (op == Op::kFill || op == Op::kPaint ||
                    (op >= Op::kHorizontalMirror && op <= Op::kDownscale && op != Op::kCompress));
}

}  // namespace

bool Overlaps::can_mark(const Graph& graph, std::span<const Step> steps) {
  // It bounds the searches below.
  constexpr std::size_t kMostMarked = 32;
  if (graph[steps[0].node].op != Op::kPaint) return false;
  std::vector<NodeId> marked{steps[0].node};
  for (const Step& step : steps.subspan(1)) {
    const std::span<const NodeId> operands = graph.operands(graph[step.node]);
    for (std::size_t n = 0; n < operands.size(); ++n) {
      if (std::ranges::count(marked, operands[n]) == 0) continue;
      if (!only_moves_cells(graph[step.node].op, n) || marked.size() == kMostMarked) return false;
      marked.push_back(step.node);
    }
  }
  return true;
}

std::int8_t Overlaps::mark_for(std::uint32_t colours) {
  const std::size_t known = std::ranges::find(colours_, colours) - colours_.begin();
  if (known == kMostMarks) {
    colours_[0] |= colours;
    return kFirstMark;
  }
  if (known == colours_.size()) colours_.push_back(colours);
  return static_cast<std::int8_t>(kFirstMark + static_cast<int>(known));
}

std::optional<Value> Overlaps::paint(Machine& machine, Arguments args) {
  if (args[0].kind() != Kind::kGrid || args[1].kind() != Kind::kObject) return std::nullopt;
  machine.watches_order = false;
  const Value grid = machine.run(Op::kPaint, args);
  if (machine.failed()) return std::nullopt;
  std::vector<std::int8_t> cells(grid.cells().begin(), grid.cells().end());
  const std::span<const Key> keys = args[1].keys();
  for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
    std::uint32_t colours = 0;
    for (; end < keys.size() && keys[end] >> 8 == keys[first] >> 8; ++end) {
      colours |= colour_bit(key_colour(keys[end]));
    }
    const auto i = static_cast<std::size_t>(key_i(keys[first]));
    const auto j = static_cast<std::size_t>(key_j(keys[first]));
    if (end - first > 1 && i < grid.size() && j < grid.width()) {
      cells[i * grid.width() + j] = mark_for(colours);
    }
  }
  return make_grid(machine, cells, grid.width());
}

bool Overlaps::could_change(Value result, Purpose purpose) const {
  const arc::Grid* const expected = purpose.expected;
  if (result.kind() != Kind::kGrid) return true;
  if (expected != nullptr && (std::cmp_not_equal(result.size(), expected->height) ||
                              std::cmp_not_equal(result.width(), expected->width))) {
    return false;
  }
  bool is_doubtful = false;
  for (std::size_t n = 0; n < result.cells().size(); ++n) {
    const std::int8_t cell = result.cells()[n];
    const auto mark = static_cast<std::size_t>(cell - kFirstMark);
    const bool is_mark = mark < colours_.size();
    const bool may_be_right = expected == nullptr || expected->cells[n] == cell ||
                              (is_mark && (colours_[mark] & colour_bit(expected->cells[n])) != 0);
    if (!may_be_right && !purpose.counts_cells) return false;
    is_doubtful = is_doubtful || (is_mark && may_be_right);
  }
  return is_doubtful;
}

}  // namespace arcbatt::lang
