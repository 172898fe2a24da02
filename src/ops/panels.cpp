// Cutting a grid into panels, and seeing it with one cell for each.

#include "ops/panels.hpp"

#include <numeric>
#include <tuple>

#include "ops/objects.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

/// For each row or each column, whether it is a line.
using Lines = std::vector<char>;

std::array<Lines, 2> lines_of(const Grid& grid, Colour colour, Ruling ruling) {
  std::array<std::vector<int>, 2> counts = {std::vector<int>(grid.height),
                                            std::vector<int>(grid.width)};
  for_each_place(grid, [&](Offset place) {
    const int matches = at(grid, place) == colour ? 1 : 0;
    counts[0][place.i] += matches;
    counts[1][place.j] += matches;
  });
  std::array<Lines, 2> lines;
  for (int axis = 0; axis < 2; ++axis) {
    const int length = axis == 0 ? grid.width : grid.height;
    const int least = ruling == Ruling::kBroken ? length - length * 3 / 10 : length;
    for (const int count : counts[axis]) lines[axis].push_back(count >= least ? 1 : 0);
  }
  return lines;
}

std::vector<Band> bands_between(const Lines& lines) {
  std::vector<Band> bands;
  for (int n = 0; n < std::ssize(lines); ++n) {
    if (lines[n] != 0) continue;
    if (n == 0 || lines[n - 1] != 0) bands.push_back({n, 0});
    ++bands.back().length;
  }
  return bands;
}

/// The shortest bands of one length and spacing that each hold some of `found`, and hold all.
std::vector<Band> even_bands(const std::vector<Band>& found, int side) {
  if (found.size() < 2) return found;
  const int first = found.front().start, end = found.back().start + found.back().length;
  for (int length = 1; length <= side / 2; ++length) {
    for (int step = length + 1; step <= length + 3; ++step) {
      for (int start = first; start >= 0 && start > first - length; --start) {
        const auto lies_in_one = [&](Band band) {
          return (band.start - start) % step + band.length <= length;
        };
        const int count = (end - 1 - start) / step + 1;
        if (start + (count - 1) * step + length > side) continue;
        if (!std::ranges::all_of(found, lies_in_one)) continue;
        std::vector<Band> bands(count);
        for (int n = 0; n < count; ++n) bands[n] = {start + n * step, length};
        return bands;
      }
    }
  }
  return found;
}

Lattice lattice_between(const Grid& grid, Colour colour, Ruling ruling) {
  const auto [rows, columns] = lines_of(grid, colour, ruling);
  Lattice lattice{bands_between(rows), bands_between(columns)};
  if (ruling != Ruling::kEven) return lattice;
  return {even_bands(lattice.rows, grid.height), even_bands(lattice.columns, grid.width)};
}

int total_length(const std::vector<Band>& bands) {
  return std::accumulate(bands.begin(), bands.end(), 0,
                         [](int sum, Band band) { return sum + band.length; });
}

/// Of the colours whose lines part the grid, the likeliest to have been meant to.
Lattice likeliest_lattice(const Grid& grid, Ruling ruling) {
  const Census census(grid);
  Lattice best;
  std::tuple<bool, bool, int, int> best_merit;
  for (Colour colour = 0; colour < kColours; ++colour) {
    if (census.counts[colour] < std::min(grid.height, grid.width) / 2 + 1) continue;
    Lattice lattice = lattice_between(grid, colour, ruling);
    if (lattice.size() < 2) continue;
    const int inside = total_length(lattice.rows) * total_length(lattice.columns);
    const int on_lines = grid.height * grid.width - inside;
    const std::tuple merit(lattice.is_even(), on_lines * 5 >= census.counts[colour] * 4,
                           lattice.size(), inside);
    if (merit <= best_merit) continue;
    best_merit = merit;
    best = std::move(lattice);
  }
  return best;
}

/// The runs of equal rows.
std::vector<Band> runs_of(const Grid& grid) {
  std::vector<Band> runs;
  for (int i = 0; i < grid.height; ++i) {
    const auto row = grid.cells.begin() + i * grid.width;
    if (i == 0 || !std::equal(row, row + grid.width, row - grid.width)) runs.push_back({i, 0});
    ++runs.back().length;
  }
  return runs;
}

std::vector<Band> equal_bands(int side, int length) {
  std::vector<Band> bands;
  for (int start = 0; start < side; start += length) bands.push_back({start, length});
  return bands;
}

bool has_plain_panels(const Grid& grid, const Lattice& lattice) {
  bool is_plain = true;
  for (int panel = 0; panel < lattice.size() && is_plain; ++panel) {
    const Box box = lattice.box(panel);
    for_each_place(box, [&](Offset place) {
      is_plain = is_plain && at(grid, place) == at(grid, box.corner());
    });
  }
  return is_plain;
}

Lattice coarse_lattice(const Grid& grid) {
  Lattice lattice = likeliest_lattice(grid, Ruling::kWhole);
  if (lattice.size() >= 4 && has_plain_panels(grid, lattice)) return lattice;
  lattice = {runs_of(grid), runs_of(turned(grid, kDmirror))};
  int scale = 0;
  for (const Band band : lattice.rows) scale = std::gcd(scale, band.length);
  for (const Band band : lattice.columns) scale = std::gcd(scale, band.length);
  if (scale == 1) return lattice;
  return {equal_bands(grid.height, scale), equal_bands(grid.width, scale)};
}

/// The length of each part of `side`, or 0 if it does not divide.
int part_length(int side, int parts, int shorter_side) {
  const int length = parts > 0 ? side / parts : parts < 0 ? -parts : shorter_side;
  return length > 0 && side % (parts > 0 ? parts : length) == 0 ? length : 0;
}

Grid line_up(const Grid& grid, const Grid& layer, Reading reading) {
  const Objects objects(layer, reading);
  int height = 0, width = -1;
  for (const Object& object : objects) {
    height = std::max(height, object.box.height);
    width += object.box.width + 1;
  }
  if (!is_allowed_shape(height, width)) return {};
  Grid sheet = blank(height, width);
  int left = 0;
  for (const Object& object : objects) {
    if (object.box.height != height) return {};
    draw(sheet, {0, left}, part(grid, object.box));
    left += object.box.width + 1;
  }
  return sheet;
}

}  // namespace

bool Lattice::is_even() const {
  const auto are_even = [](const std::vector<Band>& bands) {
    return std::ranges::all_of(bands, [&](Band band) { return band.length == bands[0].length; });
  };
  return size() > 0 && are_even(rows) && are_even(columns);
}

Lattice lattice_of(const Grid& sheet) { return lattice_between(sheet, kClear, Ruling::kWhole); }

std::vector<Grid> panels_of(const Grid& sheet, const Lattice& lattice) {
  std::vector<Grid> panels(lattice.size());
  for (int panel = 0; panel < lattice.size(); ++panel) {
    panels[panel] = part(sheet, lattice.box(panel));
  }
  return panels;
}

Grid cut_at_lines(const Grid& grid, Ruling ruling, Colour colour) {
  const Lattice lattice =
      colour == kClear ? likeliest_lattice(grid, ruling) : lattice_between(grid, colour, ruling);
  if (lattice.size() == 0) return {};
  Grid sheet = blank_like(grid);
  for (int panel = 0; panel < lattice.size(); ++panel) {
    for_each_place(lattice.box(panel), [&](Offset place) { at(sheet, place) = at(grid, place); });
  }
  return sheet;
}

Grid cut_evenly(const Grid& grid, Offset parts) {
  const int shorter = std::min(grid.height, grid.width);
  const int height = part_length(grid.height, parts.i, shorter);
  const int width = part_length(grid.width, parts.j, shorter);
  if (height == 0 || width == 0) return {};
  const auto moved = [&](Offset place) {
    return place + Offset{place.i / height, place.j / width};
  };
  const Offset last = moved({grid.height - 1, grid.width - 1});
  if (!is_allowed_shape(last.i + 1, last.j + 1)) return {};
  Grid sheet = blank(last.i + 1, last.j + 1);
  for_each_place(grid, [&](Offset place) { at(sheet, moved(place)) = at(grid, place); });
  return sheet;
}

Grid close_up(const Grid& sheet) {
  const std::array<Lines, 2> lines = lines_of(sheet, kClear, Ruling::kWhole);
  const Lines& rows = lines[0];
  const Lines& columns = lines[1];
  Grid result{static_cast<int>(std::ranges::count(rows, 0)),
              static_cast<int>(std::ranges::count(columns, 0)),
              {}};
  for_each_place(sheet, [&](Offset place) {
    if (rows[place.i] == 0 && columns[place.j] == 0) result.cells.push_back(at(sheet, place));
  });
  return result;
}

Grid fold_panels(const Grid& sheet, Offset flips) {
  const Lattice lattice = lattice_of(sheet);
  Grid result = blank_like(sheet);
  for (int panel = 0; panel < lattice.size(); ++panel) {
    const Box box = lattice.box(panel);
    const Offset place = lattice.place(panel);
    Grid content = part(sheet, box);
    if (flips.i != 0 && (place.i % 2 == 1) == (flips.i > 0)) content = turned(content, kHmirror);
    if (flips.j != 0 && (place.j % 2 == 1) == (flips.j > 0)) content = turned(content, kVmirror);
    draw(result, box.corner(), content);
  }
  return result;
}

Grid coarse(const Grid& grid) { return coarse_like(grid, grid); }

Grid coarse_like(const Grid& grid, const Grid& model) {
  if (!same_shape(grid, model)) return {};
  const Lattice lattice = coarse_lattice(model);
  Grid result = blank(lattice.height(), lattice.width());
  for (int panel = 0; panel < lattice.size(); ++panel) {
    result.cells[panel] = at(grid, lattice.box(panel).corner());
  }
  return result;
}

Grid refine(const Grid& result, const Grid& grid) {
  const Lattice lattice = coarse_lattice(grid);
  if (result.height != lattice.height() || result.width != lattice.width()) return {};
  Grid fine = grid;
  for (int panel = 0; panel < lattice.size(); ++panel) {
    for_each_place(lattice.box(panel),
                   [&](Offset place) { at(fine, place) = result.cells[panel]; });
  }
  return fine;
}

Family panels_family() {
  return {
      "Panels",
      {
          operation<cut_at_lines>(
              "cut_at_lines(grid, ruling, colour)", 8,
              "A sheet: the grid with its lines of this colour clear, so that "
              "they part it into panels. CLEAR finds the colour.",
              "panels: {grid}, cut into panels at {ruling:WHOLE_LINES}{colour|-1=|, which are #}"),
          operation<cut_evenly>("cut_evenly(grid, parts)", 3,
                                "A sheet of so many equal panels down and across. A negative "
                                "number is a panel's side, and 0 is the grid's shorter side.",
                                "panels: {grid}, cut into {parts:parts}"),
          operation<line_up>("line_up(grid, layer, reading)", 6,
                             "A sheet of what the grid has in the boxes of the layer's objects, "
                             "side by side. They must be of one height.",
                             "panels: a row of panels, one for what {grid} has in the bounding box "
                             "of each {reading} of {layer}"),
          operation<close_up>(
              "close_up(sheet)", 2, "Without its clear rows and columns.",
              "joined: {sheet}, without its empty rows and columns",
              {{5, "pm", "close_up(I)", Step::kPiece},
               {6, "pm", "close_up(within($input, rays(I, STRAIGHT_WAYS)))", Step::kPiece}}),
          operation<fold_panels>(
              "fold_panels(sheet, flips)", 5,
              "Every other row and column of panels mirrored: from the second "
              "for 1, from the first for -1, and none for 0.",
              "folded: {sheet}, with {flips.0|0=no row|1=the 2nd, 4th and further rows|the 1st, "
              "3rd and further rows} of panels flipped top to bottom, and {flips.1|0=no "
              "column|1=the 2nd, 4th and further columns|the 1st, 3rd and further columns} flipped "
              "left to right"),
          operation<coarse>("coarse(grid)", 10,
                            "One cell for each plain panel between lines, or else each block of "
                            "an enlarged grid, or else each run of equal rows and columns.",
                            "miniature: {grid}, shrunk to one cell for each plain panel between "
                            "its lines, or else for each block or run of equal rows and columns",
                            {{4, "mf", "coarse(I)", Step::kPiece}}),
          operation<coarse_like>(
              "coarse_like(grid, model)", 5, "The grid's cells where coarse takes the model's.",
              "miniature: {grid}, shrunk to one cell for each panel or block of {model}"),
          operation<refine>("refine(result, grid)", 10,
                            "The grid, painted from a picture of the shape of coarse(grid).",
                            "picture: {grid}, with each panel or block in the colour of the "
                            "matching cell of {result}"),
      },
      {
          {"WHOLE_LINES", static_cast<int>(Ruling::kWhole),
           "Rulings: the lines that cross the whole grid."},
          {"EVEN_LINES", static_cast<int>(Ruling::kEven), "The lines that leave equal panels."},
          {"BROKEN_LINES", static_cast<int>(Ruling::kBroken),
           "The lines that are at least 70% whole."},
      }};
}

}  // namespace arcbatt::ops
