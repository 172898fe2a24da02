// Cropping, squeezing and refitting a picture, and drawing lists and counts.

#include "ops/digests.hpp"

#include "ops/scores.hpp"

namespace arcbatt::ops {
namespace {

int reflected(int position, int length) {
  const int phase = position % (2 * length);
  return phase < length ? phase : 2 * length - 1 - phase;
}

int widened(int position, int from, int to) {
  const int kept = std::min(from, to) / 2;
  return position < kept ? position : position >= to - kept ? position + from - to : from / 2;
}

Colour corner_pile(const Grid& layer, Offset shape, Offset place) {
  const Offset far = shape_of(layer) - shape;
  for (const Offset corner : {Offset{}, Offset{0, far.j}, Offset{far.i, 0}}) {
    if (peek(layer, place + corner) != kClear) return at(layer, place + corner);
  }
  return peek(layer, place + far);
}

Colour vote(const Grid& layer, Offset shape, Offset place, bool clear_votes) {
  const auto start = [&](Offset p) {
    return Offset{p.i * layer.height / shape.i, p.j * layer.width / shape.j};
  };
  const Offset first = start(place);
  const Offset size = start(place + Offset{1, 1}) - first;
  const Box block{first.i, first.j, std::max(size.i, 1), std::max(size.j, 1)};
  Census census;
  for_each_place(block, [&](Offset p) { census.add(at(layer, p)); });
  const bool is_clear = block.area() - census.cells() > std::ranges::max(census.counts);
  return clear_votes && is_clear ? kClear : census.commonest();
}

/// Keeps the rows that `keeps` accepts, and transposes them.
template <class Keeps>
Grid sift_rows(const Grid& layer, Keeps keeps) {
  Grid result{0, layer.width, {}};
  result.cells.reserve(layer.cells.size());
  for (int i = 0; i < layer.height; ++i) {
    const auto row = std::span(layer.cells).subspan(i * layer.width, layer.width);
    if (!keeps(i, row, result)) continue;
    result.cells.insert(result.cells.end(), row.begin(), row.end());
    ++result.height;
  }
  return result.cells.empty() ? Grid() : turned(result, kDmirror);
}

bool is_surplus(std::span<const Colour> row, const Grid& kept, DroppedLines surplus, bool is_row) {
  const auto is_all = [&](Colour colour) {
    return std::ranges::all_of(row, [=](Colour cell) { return cell == colour; });
  };
  const auto is_among_last = [&](int count) {
    for (int i = std::max(kept.height - count, 0); i < kept.height; ++i) {
      if (std::equal(row.begin(), row.end(), &kept.cells[i * kept.width])) return true;
    }
    return false;
  };
  switch (surplus) {
    case DroppedLines::kRepeats: return is_among_last(1);
    case DroppedLines::kEmpty: return is_all(kClear);
    case DroppedLines::kEmptyAndRepeats: return is_all(kClear) || is_among_last(1);
    case DroppedLines::kPlain: return is_all(row[0]);
    case DroppedLines::kCopies: return is_among_last(kept.height);
    case DroppedLines::kEmptyRows: return is_row && is_all(kClear);
    case DroppedLines::kEmptyColumns: return !is_row && is_all(kClear);
    case DroppedLines::kRepeatedRows: return is_row && is_among_last(1);
    default: return !is_row && is_among_last(1);
  }
}

/// Where the rows of a noisy picture of patches change: the cuts that leave the fewest cells unlike
/// the commonest in their column and band, when each band has a price.
std::vector<int> band_starts(const Grid& layer) {
  const int price = (layer.width + 1) / 2;
  std::vector<int> costs(layer.height + 1, INT16_MAX);
  std::vector<int> previous(layer.height + 1);
  costs[0] = 0;
  for (int first = 0; first < layer.height; ++first) {
    std::vector<Census> columns(layer.width);
    std::vector<int> most(layer.width);
    int cost = costs[first] + price;
    for (int last = first; last < layer.height; ++last) {
      for (int j = 0; j < layer.width; ++j) {
        const Colour colour = at(layer, {last, j});
        if (colour == kClear) continue;
        ++(++columns[j].counts[colour] > most[j] ? most[j] : cost);
      }
      if (cost >= costs[last + 1]) continue;
      costs[last + 1] = cost;
      previous[last + 1] = first;
    }
  }
  std::vector<int> starts = {layer.height};
  while (starts[0] > 0) starts.insert(starts.begin(), previous[starts[0]]);
  return starts;
}

Grid diagonal_line(int length) {
  if (!is_allowed_shape(length, length)) return {};
  Grid result = blank(length, length);
  for (int n = 0; n < length; ++n) at(result, {n, n}) = 1;
  return result;
}

Grid picture_for(int key, const std::vector<int>& keys, const std::vector<Grid>& pictures) {
  const auto position = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
  return position < pictures.size() ? pictures[position] : Grid();
}

}  // namespace

Colour refitted(const Grid& layer, Offset shape, Refit how, Offset place) {
  const auto [i, j] = place;
  switch (how) {
    case Refit::kStretched:
      return at(layer, {(2 * i + 1) * layer.height / (2 * shape.i),
                        (2 * j + 1) * layer.width / (2 * shape.j)});
    case Refit::kRepeated: return at(layer, {i % layer.height, j % layer.width});
    case Refit::kReflected:
      return at(layer, {reflected(i, layer.height), reflected(j, layer.width)});
    case Refit::kWrapped:
    case Refit::kSnaked: {
      const int n = i * shape.j + (how == Refit::kSnaked && i % 2 == 1 ? shape.j - 1 - j : j);
      return n < layer.height * layer.width ? layer.cells[n] : kClear;
    }
    case Refit::kVoted:
    case Refit::kPooled: return vote(layer, shape, place, how == Refit::kVoted);
    case Refit::kWidened:
      return at(layer, {widened(i, layer.height, shape.i), widened(j, layer.width, shape.j)});
    case Refit::kSpaced: return peek(layer, {i % (layer.height + 1), j % (layer.width + 1)});
    case Refit::kCornered: return corner_pile(layer, shape, place);
    default:
      return peek(layer, place - anchored(shape - shape_of(layer), static_cast<Anchor>(how)));
  }
}

Grid refit(const Grid& layer, Offset shape, Refit how) {
  if (!is_allowed_shape(shape.i, shape.j)) return {};
  Grid result = blank(shape.i, shape.j);
  for_each_place(result,
                 [&](Offset place) { at(result, place) = refitted(layer, shape, how, place); });
  return result;
}

Grid inset(const Grid& base, const Grid& layer, int margin) {
  const Offset shape = margin < 0 ? shape_of(layer) : shape_of(base) - Offset{2, 2} * margin;
  if (!is_allowed_shape(shape.i, shape.j)) return {};
  Grid result = base;
  draw(result, anchored(shape_of(base) - shape, Anchor::kCentre),
       refit(layer, shape, Refit::kStretched));
  return result;
}

Grid drop_lines(const Grid& layer, DroppedLines surplus) {
  Grid result = layer;
  for (const bool is_row : {true, false}) {
    result = sift_rows(result, [&](int, std::span<const Colour> row, const Grid& kept) {
      return !is_surplus(row, kept, surplus, is_row);
    });
  }
  return result;
}

Grid keep_lines(const Grid& layer, const Grid& marks, Crossing crossing) {
  std::array<Offset, kLongestSide> is_marked{};
  for_each_cell(marks,
                [&](Offset place, Colour) { is_marked[place.i].i = is_marked[place.j].j = 1; });
  const int wanted = crossing == Crossing::kNeither ? 0 : 1;
  const Grid rows = sift_rows(layer, [&](int i, auto&&...) {
    return crossing == Crossing::kColumns || is_marked[i].i == wanted;
  });
  return sift_rows(rows, [&](int j, auto&&...) {
    return crossing == Crossing::kRows || is_marked[j].j == wanted;
  });
}

Grid patchwork(const Grid& layer) {
  const std::vector<int> rows = band_starts(layer);
  const std::vector<int> columns = band_starts(turned(layer, kDmirror));
  Grid result = blank(static_cast<int>(rows.size()) - 1, static_cast<int>(columns.size()) - 1);
  for_each_place(result, [&](Offset place) {
    const auto [i, j] = place;
    const Box patch{rows[i], columns[j], rows[i + 1] - rows[i], columns[j + 1] - columns[j]};
    at(result, place) = Census(part(layer, patch)).commonest();
  });
  return drop_lines(result, DroppedLines::kRepeats);
}

Grid excerpt(const Grid& layer, const Grid& marks, Offset before, Offset after) {
  const Box box = bounds(marks);
  if (box.height == 0) return {};
  return part(layer, {box.top - before.i, box.left - before.j, box.height + before.i + after.i,
                      box.width + before.j + after.j});
}

Grid nested_squares(const Grid& list, int core, Anchor anchor) {
  const int step = anchor == Anchor::kCentre ? 2 : 1;
  const int whole = core + step * (list.height * list.width - 1);
  if (core < 1 || !is_allowed_shape(whole, whole)) return {};
  Grid result = blank(whole, whole);
  int side = whole;
  for (const Colour colour : list.cells) {
    draw(result, anchored({whole - side, whole - side}, anchor), blank(side, side, colour));
    side -= step;
  }
  return result;
}

Grid first_places(const Numbers& order, int count) {
  if (!is_allowed_shape(order.height, order.width)) return {};
  Grid result = blank_like(order);
  for_each_cell(order,
                [&](Offset place, int rank) { at(result, place) = rank < count ? 1 : kClear; });
  return result;
}

Family digests_family() {
  return {
      "Digests",
      {
          operation<excerpt>(
              "excerpt(layer, marks, before, after)", 1,
              "The layer in the box of the marks, with so many more rows and "
              "columns before it and after it.",
              "cropped: {layer}, cropped to the bounding box of {marks}, with more rows and "
              "columns: {before.0} above, {after.0} below, {before.1} left and {after.1} right"),
          operation<refit>("refit(layer, shape, how)", 4, "The layer in a new shape.",
                           "resized: {layer}, brought to {shape:shape}: {how:HELD_TOP_LEFT}"),
          operation<inset>("inset(base, layer, margin)", 4,
                           "The layer over the middle of the base, scaled to leave this margin, or "
                           "as it is for -1.",
                           "framed: {base}, with {layer} drawn over its middle{margin|-1=|, scaled "
                           "to leave a margin of #}"),
          operation<drop_lines>("drop_lines(layer, surplus)", 4,
                                "The layer without the rows and columns of one kind.",
                                "squeezed: {layer}, without {surplus:REPEATED_LINES}"),
          operation<keep_lines>(
              "keep_lines(layer, marks, crossing)", 4,
              "The rows and columns of the layer that the marks choose.",
              "kept: {crossing:MARKED_LINES}, taken from {layer}, where the marks are {marks}"),
          operation<patchwork>(
              "patchwork(layer)", 30, "A cell for each patch of a noisy table of patches.",
              "patches: one cell for each large patch of {layer}, in its colour, ignoring noise"),
          operation<nested_squares>(
              "nested_squares(list, core, anchor)", 8,
              "A square for each cell of the list, each within the one "
              "before, and the last of side core.",
              "squares: a square for each cell of {list}, in its colour, each within the one "
              "before, {anchor:AT_TOP_LEFT}, and the last of side {core}"),
          operation<diagonal_line>(
              "diagonal_line(length)", 1, "A diagonal in the colour 1.",
              "diagonal: a blue diagonal of length {length}, from the upper left"),
          operation<first_places>("first_places(order, count)", 1,
                                  "The colour 1 where a table's number is below count, and not -1.",
                                  "filled: as many blue cells as {count}, filled in at the places "
                                  "numbered from 0 in {order}"),
          operation<picture_for>("picture_for(key, keys, pictures)", 1,
                                 "The picture at the key's position, or for any other key the one "
                                 "after those.",
                                 "picture: a fixed picture, chosen by {key}: {pictures:pictures}"),
          operation<between_lines>("between_lines(layer)", 2,
                                   "The layer without the whole rows and columns of the colour "
                                   "that has the most of them.",
                                   "contents: {layer}, without the whole rows and columns of the "
                                   "colour that has the most of them"),
          operation<framed_parts>(
              "framed_parts(layer)", 30,
              "The rectangular outlines of one colour, with what they hold.",
              "frames: the rectangular outlines of one colour in {layer}, with what they hold"),
          operation<largest_solid>("largest_solid(layer)", 10,
                                   "For each colour, its largest rectangle that is no line.",
                                   "rectangles: for each colour of {layer}, its largest solid "
                                   "rectangle that is no line"),
          operation<dense_blocks>("dense_blocks(layer)", 200,
                                  "Up to 12 rectangles that stand out as mostly of one colour, "
                                  "each all in that colour.",
                                  "rectangles: the rectangles of {layer} that stand out as mostly "
                                  "of one colour, each all in that colour"),
      },
      constants_of({kRefitWords, kSurplusWords, kCrossingWords})};
}

}  // namespace arcbatt::ops
