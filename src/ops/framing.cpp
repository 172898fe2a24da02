// Bringing a layer to another shape.

#include "ops/layers.hpp"
#include "ops/objects.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

Grid crop_to(const Grid& grid, const Grid& mask, int margin) {
  const Box box = bounds(mask);
  if (box.height == 0) return {};
  return part(
      grid, {box.top - margin, box.left - margin, box.height + 2 * margin, box.width + 2 * margin});
}

/// A grid of `shape` whose rows and columns are those of `layer` that `source(n, from, to)` names.
template <class Source>
Grid resampled(const Grid& layer, Offset shape, Source source) {
  if (!is_allowed_shape(shape.i, shape.j)) return {};
  std::array<int, kLongestSide> columns{};
  for (int j = 0; j < shape.j; ++j) columns[j] = source(j, layer.width, shape.j);
  Grid result = blank(shape.i, shape.j);
  for (int i = 0; i < shape.i; ++i) {
    const int row = source(i, layer.height, shape.i);
    for (int j = 0; j < shape.j; ++j) at(result, {i, j}) = peek(layer, {row, columns[j]});
  }
  return result;
}

Grid tile_to(const Grid& layer, Offset shape) {
  return resampled(layer, shape, [](int n, int from, int) { return n % from; });
}

Grid mirror_to(const Grid& layer, Offset shape) {
  return resampled(layer, shape, [](int n, int from, int) {
    return n / from % 2 == 0 ? n % from : from - 1 - n % from;
  });
}

Grid stretch_to(const Grid& layer, Offset shape) {
  return resampled(layer, shape,
                   [](int n, int from, int to) { return (2 * n + 1) * from / (2 * to); });
}

Grid pad_to(const Grid& layer, Offset shape, Offset side) {
  const auto start = [](int way, int from, int to) {
    return way < 0 ? 0 : way > 0 ? from - to : (from - to) / 2;
  };
  return part(layer, {start(side.i, layer.height, shape.i), start(side.j, layer.width, shape.j),
                      shape.i, shape.j});
}

Grid scale_each(const Grid& layer, Reading reading, int factor, Offset side) {
  if (factor == 0) return {};
  const auto length = [=](int old) {
    return factor > 0 ? old * factor : (old - factor - 1) / -factor;
  };
  const auto source = [=](int n) { return factor > 0 ? n / factor : n * -factor; };
  const auto start = [](int way, int spare) { return way < 0 ? 0 : way > 0 ? spare : spare / 2; };
  Grid result = blank_like(layer);
  const Objects objects(layer, reading);
  for (int n = 0; n < objects.size(); ++n) {
    const Box& old = objects[n].box;
    const Offset shape{length(old.height), length(old.width)};
    const Offset corner = old.corner() + Offset{start(side.i, old.height - shape.i),
                                                start(side.j, old.width - shape.j)};
    for (int i = std::max(corner.i, 0); i < std::min(corner.i + shape.i, layer.height); ++i) {
      for (int j = std::max(corner.j, 0); j < std::min(corner.j + shape.j, layer.width); ++j) {
        const Offset from = old.corner() + Offset{source(i - corner.i), source(j - corner.j)};
        if (objects.owner(from) == n) at(result, {i, j}) = at(layer, from);
      }
    }
  }
  return result;
}

}  // namespace

Family framing_family() {
  return {
      "Framing",
      {
          operation<crop_to>("crop_to(grid, mask, margin)", 1,
                             "The grid within the bounding box of the mask's cells, grown by the "
                             "margin.",
                             "cropped: {grid}, cropped to the bounding box of {mask}{margin|0=|-1= "
                             "less its outer cells| grown by #}",
                             {{2, "pm", "crop_to(I, I, 0)", Step::kPiece},
                              {2, "pm", "crop_to($input, I, 0)", Step::kPiece},
                              {4, "pm", "crop_to($input, I, -1)", Step::kPiece},
                              {5, "pm", "crop_to($input, I, 1)", Step::kPiece},
                              {4, "pmf", "crop_to(I, $part, 0)", Step::kPiece},
                              {6, "pmf", "crop_to(I, $part, -1)", Step::kPiece}}),
          operation<tile_to>("tile_to(layer, shape)", 3, "Copies side by side, up to the shape.",
                             "tiled: copies of {layer} side by side, to fill {shape:shape}",
                             {{4, "pmf", "tile_to(I, $shape)", Step::kPiece}}),
          operation<mirror_to>("mirror_to(layer, shape)", 3,
                               "Likewise, with every other copy mirrored.",
                               "tiled: copies of {layer} side by side, each the mirror image of "
                               "its neighbours, to fill {shape:shape}",
                               {{4, "pmf", "mirror_to(I, $shape)", Step::kPiece}}),
          operation<stretch_to>("stretch_to(layer, shape)", 3, "The layer scaled to the shape.",
                                "scaled: {layer}, scaled to {shape:shape}",
                                {{4, "pmf", "stretch_to(I, $shape)", Step::kPiece}}),
          operation<pad_to>(
              "pad_to(layer, shape, side)", 2,
              "The layer cut or padded to the shape, kept against a side or corner "
              "such as UP, or centred for ORIGIN.",
              "resized: {layer}, cut or padded to {shape:shape}, keeping its {side:side}",
              {{5, "pmf", "pad_to(I, $shape, $corner)", Step::kPiece},
               {8, "pmf", "pad_to(stretch_to(I, subtract($shape, (2, 2))), $shape, ORIGIN)",
                Step::kPiece},
               {8, "pmf", "pad_to(I, add(shape(I), (2, 2)), ORIGIN)", Step::kPiece}}),
          operation<scale_each>(
              "scale_each(layer, reading, factor, side)", 10,
              "Each object enlarged, or for a negative factor reduced, and kept against a side or "
              "corner of its box as by pad_to.",
              "scaled: each {reading} of {layer}, {factor|-2=at half its size|enlarged # times}, "
              "keeping its {side:side}",
              {{7, "pm", "scale_each(I, $bodies, $scale, NEG_UNITY)"},
               {8, "pm", "scale_each(I, $bodies, $scale, ORIGIN)"}}),
      }};
}

}  // namespace arcbatt::ops
