// Objects recoloured, turned and copied where they are, all alike.

#include <vector>

#include "ops/objects.hpp"
#include "ops/table.hpp"
#include "ops/ways.hpp"

namespace arcbatt::ops {
namespace {

/// `change(own, major, minor)` gives each cell's colour.
template <class Change>
Grid recolour_objects(const Grid& layer, Reading reading, Change change) {
  Grid result = layer;
  for (const Object& object : Objects(layer, reading)) {
    Census census = census_of(layer, object);
    const Colour major = census.commonest();
    census.counts[major] = 0;
    const Colour minor = census.rarest();
    for (const Offset place : object.places)
      at(result, place) = change(at(layer, place), major, minor);
  }
  return result;
}

Grid major_colours(const Grid& layer, Reading reading) {
  return recolour_objects(layer, reading, [](Colour, Colour major, Colour) { return major; });
}

Grid minor_colours(const Grid& layer, Reading reading) {
  return recolour_objects(layer, reading, [](Colour, Colour, Colour minor) { return minor; });
}

Grid odd_cells(const Grid& layer, Reading reading) {
  return recolour_objects(
      layer, reading, [](Colour own, Colour major, Colour) { return own == major ? kClear : own; });
}

Grid other_colours(const Grid& layer, Reading reading) {
  return recolour_objects(layer, reading, [](Colour own, Colour major, Colour minor) {
    if (minor == kClear) return own;
    return own == major ? minor : own == minor ? major : own;
  });
}

/// Draws `object`, turned, centred on `box`. It is false if no cell is the centre of both.
bool draw_turned(Grid& result, const Grid& layer, const Object& object, int turn, const Box& box) {
  // In doubled coordinates, a centre between cells is whole.
  const Offset centre{box.top + box.bottom(), box.left + box.right()};
  if (swaps_sides(turn & 7) && (centre.i + centre.j) % 2 != 0) return false;
  for (const Offset place : object.places) {
    const Offset doubled = centre + turned(place * 2 - centre, turn, 1, 1);
    draw(result, {doubled.i / 2, doubled.j / 2}, at(layer, place));
  }
  return true;
}

Grid turn_each(const Grid& layer, Reading reading, int turn) {
  Grid result = blank_like(layer);
  for (const Object& object : Objects(layer, reading)) {
    draw_turned(result, layer, object, turn, object.box);
  }
  return result;
}

Grid turn_about(const Grid& layer, int turn, const Grid& pivot) {
  const Box box = bounds(pivot);
  Grid result = blank_like(layer);
  for (const Object& object : Objects(layer, Reading::kWhole)) {
    if (box.height != 0) draw_turned(result, layer, object, turn, box);
  }
  return result;
}

Grid kaleidoscope(const Grid& layer, const Grid& pivot) {
  const Box box = bounds(pivot);
  Grid result = blank_like(layer);
  if (box.height == 0) return result;
  for (const Object& object : Objects(layer, Reading::kWhole)) {
    for (const int turn : {kRot180, kHmirror, kVmirror, kNoTurn}) {
      draw_turned(result, layer, object, turn, box);
    }
  }
  return result;
}

Grid fold_out(const Grid& layer, Reading reading, Ways ways) {
  Grid result = blank_like(layer);
  for (const Object& object : Objects(layer, reading)) {
    const Box& box = object.box;
    for (const Offset step : steps_of(ways)) {
      const int row_sum = step.i < 0 ? 2 * box.top - 1 : 2 * box.bottom() + 1;
      const int column_sum = step.j < 0 ? 2 * box.left - 1 : 2 * box.right() + 1;
      for (const Offset p : object.places) {
        draw(result, {step.i == 0 ? p.i : row_sum - p.i, step.j == 0 ? p.j : column_sum - p.j},
             at(layer, p));
      }
    }
  }
  return result;
}

Grid hop(const Grid& layer, Reading reading, Ways ways, int times) {
  Grid result = blank_like(layer);
  for (const Object& object : Objects(layer, reading)) {
    for (const Offset step : steps_of(ways)) {
      const Offset stride{step.i * object.box.height, step.j * object.box.width};
      const int most = std::min(times, room_ahead(layer, object.box.corner(), step) + 1);
      for (int n = 1; n <= most; ++n) {
        for (const Offset place : object.places) draw(result, place + stride * n, at(layer, place));
      }
    }
  }
  return result;
}

Grid nudge(const Grid& layer, Offset offset) {
  Grid result = blank_like(layer);
  draw(result, offset, layer);
  return result;
}

Grid roll_cells(const Grid& layer, Offset offset) {
  Grid result = blank_like(layer);
  const auto wrapped = [](int n, int size) { return (n % size + size) % size; };
  for_each_cell(layer, [&](Offset place, Colour colour) {
    const Offset to = place + offset;
    at(result, {wrapped(to.i, layer.height), wrapped(to.j, layer.width)}) = colour;
  });
  return result;
}

Grid settle(const Grid& layer, Ways ways, const Grid& walls) {
  if (!same_shape(layer, walls)) return {};
  const Offset step = steps_of(ways)[0];
  Grid result = blank_like(layer);
  for_each_place(layer, [&](Offset end) {
    if (contains(layer, end + step)) return;
    Offset floor = end;
    for (Offset place = end; contains(layer, place); place = place - step) {
      if (at(layer, place) != kClear) {
        at(result, floor) = at(layer, place);
        floor = floor - step;
      } else if (at(walls, place) != kClear) {
        floor = place - step;
      }
    }
  });
  return result;
}

Grid print_on(const Grid& layer, Reading reading, const Grid& figure) {
  const Objects whole(figure, Reading::kWhole);
  Grid result = blank_like(layer);
  if (whole.size() == 0) return result;
  const Box& box = whole[0].box;
  const Objects marks(layer, reading);
  // Prints that would cover the grid many times over mean nothing, and take long.
  if (marks.size() * whole[0].size() > 4 * std::ssize(layer.cells)) return {};
  for (const Object& mark : marks) {
    const Offset shift =
        mark.box.corner() - box.corner() +
        Offset{(mark.box.height - box.height) / 2, (mark.box.width - box.width) / 2};
    for (const Offset place : whole[0].places) draw(result, place + shift, at(figure, place));
  }
  return result;
}

}  // namespace

Family copies_family() {
  return {
      "Objects, all alike",
      {
          operation<major_colours>(
              "major_colours(layer, reading)", 5, "Each object in its commonest colour.",
              "plain_objects: each {reading} of {layer}, all in its own commonest colour",
              {{6, "m", "major_colours(I, $groups)"}}),
          operation<minor_colours>("minor_colours(layer, reading)", 5,
                                   "Each object of several colours, in its rarest.",
                                   "recoloured: each {reading} of {layer} that has several "
                                   "colours, all in its own rarest",
                                   {{6, "m", "minor_colours(I, $groups)"}}),
          operation<odd_cells>(
              "odd_cells(layer, reading)", 5,
              "The cells that lack their object's commonest colour.",
              "marks: the cells of each {reading} of {layer} that lack its commonest colour",
              {{6, "m", "odd_cells(I, $groups)"}}),
          operation<other_colours>(
              "other_colours(layer, reading)", 5,
              "Each object with its commonest and its rarest colour exchanged.",
              "swapped: each {reading} of {layer}, with its commonest and rarest colours exchanged",
              {{6, "m", "other_colours(I, $groups)"}}),
          operation<turn_each>(
              "turn_each(layer, reading, turn)", 5,
              "Each object turned about its centre, as mir_rot_t turns a "
              "grid. One that would land between cells is left out.",
              "turned_objects: each {reading} of {layer}, {turn:FLIP_TOP_BOTTOM} in its place",
              {{6, "pm", "turn_each(I, $reading, $turn)"}}),
          operation<turn_about>(
              "turn_about(layer, turn, pivot)", 4,
              "The layer turned about the centre of the pivot's cells.",
              "turned: {layer}, {turn:FLIP_TOP_BOTTOM} about the centre of {pivot}",
              {{8, "pm", "turn_about(I, $turn, $part)"}}),
          operation<kaleidoscope>(
              "kaleidoscope(layer, pivot)", 5,
              "The layer over its three mirror images about the pivot's centre.",
              "mirrored: {layer} with its three mirror images (left-right, top-bottom and both) "
              "about the centre of {pivot}",
              {{6, "pm", "kaleidoscope(I, I)"}, {6, "pm", "kaleidoscope(I, $part)"}}),
          operation<fold_out>("fold_out(layer, reading, ways)", 6,
                              "Each object's mirror images over the sides of its box.",
                              "reflections: the mirror images of each {reading} of {layer}, folded "
                              "out {ways} over the sides of its bounding box",
                              {{7, "pm", "fold_out(I, $objects, $aims)"},
                               {9, "pm", "fold_out(I, AS_WHOLE, $aims)"}}),
          operation<hop>(
              "hop(layer, reading, ways, times)", 10,
              "Copies of each object, each moved on by the size of its box.",
              "copies: {times|1=one copy|up to # copies} of each {reading} of {layer}, set {ways} "
              "from it, each one bounding box further on",
              {{9, "pm", "hop(I, $reading, $ways, 1)"}, {8, "pm", "hop(I, $reading, $ways, 30)"}}),
          operation<nudge>("nudge(layer, offset)", 1, "The layer's cells, moved.",
                           "moved_{layer:noun}: {layer}, moved {offset:move}",
                           {{5, "pm", "nudge(I, $step)"}}),
          operation<roll_cells>("roll_cells(layer, offset)", 3,
                                "Likewise, but what leaves at one edge enters at the other.",
                                "rolled: {layer}, moved {offset:move}, where what leaves at one "
                                "edge comes in at the other",
                                {{8, "mf", "roll_cells(I, $step)"}}),
          operation<settle>("settle(layer, way, walls)", 3,
                            "The cells fallen as far as the walls and each other allow.",
                            "fallen_{layer:noun}: the cells of {layer}, fallen {way} as far as the "
                            "edge, each other and {walls} allow",
                            {{6, "pm", "settle(I, $way, $figure)"}}),
          operation<print_on>("print_on(layer, reading, figure)", 6,
                              "A copy of the figure's cells, centred on each object.",
                              "copies: a copy of {figure}, centred on each {reading} of {layer}",
                              {{7, "pm", "print_on(I, BY_CORNERS, $part)"},
                               {7, "pm", "print_on($part, BY_CORNERS, I)"}}),
      }};
}

}  // namespace arcbatt::ops
