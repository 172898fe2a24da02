#include "report/drawing.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "report/player.hpp"

namespace arcbatt::report {
namespace {

constexpr std::size_t kGap = 3;
/// A solver can make a million cells, and only this many a side are drawn.
constexpr int kLongestSide = 200;
constexpr const char* kReset = "\x1b[0m";

/// A cell's background, exactly and in the 256 colours, and a quiet colour for its digit.
struct Paint {
  const char* exact;
  int indexed;
  int digit;
  bool is_dark;
};

constexpr std::array<Paint, 10> kColours{{{"0;0;0", 16, 237, true},
                                          {"0;116;217", 32, 25, true},
                                          {"255;65;54", 196, 160, true},
                                          {"46;204;64", 40, 34, false},
                                          {"255;220;0", 220, 178, false},
                                          {"170;170;170", 248, 244, false},
                                          {"240;18;190", 199, 162, true},
                                          {"255;133;27", 208, 166, false},
                                          {"127;219;255", 117, 74, false},
                                          {"135;12;37", 88, 52, true}}};
constexpr Paint kNothingPaint{"58;58;58", 237, 242, true};
constexpr Paint kOtherPaint{"255;255;255", 231, 240, false};

const Paint& paint_of(std::int8_t cell) {
  if (cell >= 0 && cell <= 9) return kColours[cell];
  return cell == kNothing ? kNothingPaint : kOtherPaint;
}

std::string pen_for(Palette palette, std::int8_t cell, bool is_wrong) {
  const Paint& paint = paint_of(cell);
  const int loud = paint.is_dark ? 231 : 16;
  std::string pen = is_wrong ? "\x1b[0;1;38;5;" : "\x1b[0;38;5;";
  pen += std::to_string(is_wrong ? loud : paint.digit);
  if (palette == Palette::kExact) return pen + ";48;2;" + paint.exact + "m";
  return pen + ";48;5;" + std::to_string(paint.indexed) + "m";
}

/// A drawing as lines that all take `width` columns.
struct Block {
  std::vector<std::string> lines;
  std::size_t width = 0;
};

std::string row_of(Palette palette, const Drawing& drawing, int row, int width) {
  const arc::Grid& grid = drawing.grid;
  const bool is_compared = drawing.expected != nullptr && same_shape(grid, *drawing.expected);
  std::string line;
  std::string last_pen;
  for (std::size_t n = std::size_t{1} * row * grid.width, end = n + width; n < end; ++n) {
    const bool is_wrong = is_compared && grid.cells[n] != drawing.expected->cells[n];
    if (palette != Palette::kDigits) {
      std::string pen = pen_for(palette, grid.cells[n], is_wrong);
      if (pen != last_pen) line += last_pen = std::move(pen);
    }
    line += {letter_of(grid.cells[n]), is_wrong ? '*' : ' '};
  }
  return palette == Palette::kDigits ? line : line + kReset;
}

Block block_of(const Terminal& terminal, const Drawing& drawing) {
  const int height = std::min(drawing.grid.height, kLongestSide);
  const int width = std::min(drawing.grid.width, kLongestSide);
  std::string caption = drawing.caption;
  if (height < drawing.grid.height || width < drawing.grid.width) {
    caption += " (only " + shape_text({height, width, {}}) + " is drawn)";
  }
  const std::size_t columns = 2 * static_cast<std::size_t>(width);
  Block block{{}, std::max(caption.size(), columns)};
  if (!caption.empty()) {
    block.lines.push_back(styled(terminal, Tone::kFaint, caption));
    block.lines.back().append(block.width - caption.size(), ' ');
  }
  for (int row = 0; row < height; ++row) {
    block.lines.push_back(row_of(terminal.palette, drawing, row, width));
    block.lines.back().append(block.width - columns, ' ');
  }
  return block;
}

void add_band(std::string& text, std::span<const Block> blocks, std::size_t indent) {
  std::size_t height = 0;
  for (const Block& block : blocks) height = std::max(height, block.lines.size());
  for (std::size_t row = 0; row < height; ++row) {
    text.append(indent, ' ');
    for (const Block& block : blocks) {
      text += row < block.lines.size() ? block.lines[row] : std::string(block.width, ' ');
      text.append(kGap, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
}

}  // namespace

std::string shape_text(const arc::Grid& grid) {
  return std::to_string(grid.height) + "x" + std::to_string(grid.width);
}

char letter_of(std::int8_t cell) {
  if (cell >= 0 && cell <= kLastColour) return "0123456789abcde"[cell];
  if (cell == kNothing) return '.';
  return cell == kPlace ? '#' : '?';
}

std::string styled(const Terminal& terminal, Tone tone, const std::string& text) {
  constexpr std::array kPens{"\x1b[1m", "\x1b[2m", "\x1b[32m", "\x1b[31m"};
  if (terminal.palette == Palette::kDigits) return text;
  return kPens[static_cast<std::size_t>(tone)] + text + kReset;
}

std::string draw(const Terminal& terminal, std::span<const Drawing> drawings, std::size_t indent) {
  std::string text;
  std::vector<Block> band;
  std::size_t used = indent;
  for (const Drawing& drawing : drawings) {
    Block block = block_of(terminal, drawing);
    if (!band.empty() && used + block.width > terminal.columns) {
      add_band(text, band, indent);
      band.clear();
      used = indent;
    }
    used += block.width + kGap;
    band.push_back(std::move(block));
  }
  add_band(text, band, indent);
  return text;
}

}  // namespace arcbatt::report
