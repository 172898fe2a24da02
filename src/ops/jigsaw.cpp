// Fitting objects together by their shapes and their marks.

#include <optional>

#include "ops/assembly.hpp"

namespace arcbatt::ops {
namespace {

/// Bounds on a puzzle, which keep the search for its solution short.
constexpr std::size_t kMostInPuzzle = 16;
constexpr int kLargestPiece = 900;
constexpr int kMostSteps = 20000;

bool is_small_puzzle(const Pieces& pieces) {
  return pieces.size() > 1 && pieces.size() <= kMostInPuzzle &&
         pieces[0]->box.area() <= kLargestPiece;
}

struct Cell {
  Offset place;
  Colour colour = kClear;

  bool operator==(const Cell&) const = default;
};
using Pose = std::vector<Cell>;

/// In reading order, and measured from the first.
Pose pose_of(const Grid& cells) {
  Pose pose;
  for_each_cell(cells, [&](Offset place, Colour colour) { pose.push_back({place, colour}); });
  const Offset first = pose.empty() ? Offset{} : pose[0].place;
  for (Cell& cell : pose) cell.place = cell.place - first;
  return pose;
}

/// Covers the clear cells of a board with pieces, each at most once.
class Puzzle {
 public:
  /// The largest piece never turns, and so decides how the solution lies.
  Puzzle(const Pieces& pieces, std::size_t turns) : is_used_(pieces.size()) {
    constexpr std::array<int, kTurns> kPlainestFirst = {kNoTurn,  kRot90,   kRot180,  kRot270,
                                                        kHmirror, kVmirror, kDmirror, kCmirror};
    for (const Piece* piece : pieces) {
      std::vector<Pose>& poses = poses_.emplace_back();
      for (const int turn : std::span(kPlainestFirst).first(poses_.size() == 1 ? 1 : turns)) {
        Pose pose = pose_of(turned(piece->cells, turn));
        if (!pose.empty() && std::ranges::find(poses, pose) == poses.end()) {
          poses.push_back(std::move(pose));
        }
      }
    }
  }

  void leave_out_largest() { is_used_[0] = true; }

  bool fill(Grid& board) {
    const auto gap = static_cast<int>(std::ranges::find(board.cells, kClear) - board.cells.begin());
    if (gap == board.height * board.width) return true;
    const Offset start{gap / board.width, gap % board.width};
    const auto is_free = [&](const Cell& cell) {
      return peek(board, start + cell.place, 0) == kClear;
    };
    for (std::size_t n = 0; n < poses_.size(); ++n) {
      if (is_used_[n]) continue;
      for (const Pose& pose : poses_[n]) {
        if (++steps_ > kMostSteps) return false;
        if (!std::ranges::all_of(pose, is_free)) continue;
        for (const Cell& cell : pose) at(board, start + cell.place) = cell.colour;
        is_used_[n] = true;
        if (fill(board)) return true;
        is_used_[n] = false;
        for (const Cell& cell : pose) at(board, start + cell.place) = kClear;
      }
    }
    return false;
  }

 private:
  std::vector<std::vector<Pose>> poses_;
  std::vector<bool> is_used_;
  int steps_ = 0;
};

/// Rotations are tried before mirror images.
std::span<const std::size_t> turns_to_try(bool may_turn) {
  static constexpr std::array<std::size_t, 3> kCounts = {1, 4, kTurns};
  return std::span(kCounts).first(may_turn ? 3 : 1);
}

struct Link {
  /// Less is better: the cells of the shared colour, and then the cells that clash.
  std::pair<int, int> cost;
  Offset corner;
  std::size_t piece = 0;
};

/// How badly the cells clash, if every cell of `colour` in the piece meets one in the whole.
std::optional<int> clashes(const Grid& whole, const Grid& piece, Offset corner, Colour colour,
                           Offset step) {
  int count = 0;
  bool meets = true;
  for_each_cell(piece, [&](Offset place, Colour own) {
    const Colour there = peek(whole, corner + place);
    if (own == colour) meets &= peek(whole, corner + place + step) == colour;
    // To hide a mark is worse than to hide any other cell.
    if (there != kClear && (there != own || step != Offset{})) count += there == colour ? 2 : 1;
  });
  return meets && (count == 0 || step == Offset{}) ? std::optional(count) : std::nullopt;
}

void find_link(const Grid& whole, const Pieces& pieces, std::size_t n, bool is_abutting,
               std::optional<Link>& best) {
  constexpr int kMostMarks = 40;
  constexpr Offset kStill;
  const Grid& piece = pieces[n]->cells;
  const Census marks(whole);
  const Census own(piece);
  for (Colour colour = 0; colour < kColours; ++colour) {
    if (own.counts[colour] == 0 || marks.counts[colour] > kMostMarks) continue;
    const auto first =
        static_cast<int>(std::ranges::find(piece.cells, colour) - piece.cells.begin());
    for_each_cell(whole, [&](Offset mark, Colour there) {
      if (there != colour) return;
      for (const Offset step : is_abutting ? std::span(kSteps).first(4) : std::span(&kStill, 1)) {
        const Offset corner = mark - step - Offset{first / piece.width, first % piece.width};
        const std::optional<int> count = clashes(whole, piece, corner, colour, step);
        if (!count) continue;
        const Link link{{marks.counts[colour], *count}, corner, n};
        if (!best || link.cost < best->cost) best = link;
      }
    });
  }
}

}  // namespace

Grid link_pieces(const Pieces& pieces, bool is_abutting) {
  if (!is_small_puzzle(pieces)) return {};
  Grid whole = pieces[0]->cells;
  Pieces rest(pieces.begin() + 1, pieces.end());
  while (!rest.empty()) {
    std::optional<Link> best;
    for (std::size_t n = 0; n < rest.size(); ++n) find_link(whole, rest, n, is_abutting, best);
    if (!best) return {};
    const Grid& piece = rest[best->piece]->cells;
    Box box{0, 0, whole.height, whole.width};
    box.include(best->corner);
    box.include(best->corner + shape_of(piece) - Offset{1, 1});
    whole = part(whole, box);
    draw(whole, best->corner - box.corner(), piece);
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(best->piece));
  }
  return whole;
}

Grid solve_jigsaw(const Pieces& pieces, bool may_turn) {
  if (!is_small_puzzle(pieces)) return {};
  int area = 0;
  for (const Piece* piece : pieces) area += Census(piece->cells).cells();
  int root = 1;
  while ((root + 1) * (root + 1) <= area) ++root;
  for (const std::size_t turns : turns_to_try(may_turn)) {
    Puzzle puzzle(pieces, turns);
    for (int side = root; side > 0 && is_allowed_shape(side, area / side); --side) {
      if (area % side != 0) continue;
      for (Grid board : {blank(side, area / side), blank(area / side, side)}) {
        if (puzzle.fill(board)) return board;
      }
    }
  }
  return {};
}

Grid plug_gaps(const Pieces& pieces, bool may_turn) {
  if (!is_small_puzzle(pieces)) return {};
  for (const std::size_t turns : turns_to_try(may_turn)) {
    for (auto first = pieces.begin(); first + 1 != pieces.end(); ++first) {
      Grid board = (*first)->cells;
      if (std::ranges::count(board.cells, kClear) == 0) continue;
      Puzzle puzzle({first, pieces.end()}, turns);
      puzzle.leave_out_largest();
      if (puzzle.fill(board)) return board;
    }
  }
  return {};
}

}  // namespace arcbatt::ops
