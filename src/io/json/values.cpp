#include "io/json/values.hpp"

#include <rapidjson/error/en.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "io/json/grid_document.hpp"

namespace arcbatt::io {
namespace {

using Sign = std::pair<std::string_view, std::string_view>;

/// What a file that starts so is, or empty.
std::string_view other_format(std::string_view text) {
  using namespace std::string_view_literals;
  for (const auto& [start, format] :
       {Sign{"PK\3\4", "a zip archive: unpack it"},
        Sign{"\xFD\x37zXZ\0"sv, "xz: unpack it, or use gzip"},
        Sign{"\x28\xB5\x2F\xFD", "zstd: unpack it, or use gzip"},
        Sign{"BZh", "bzip2: unpack it, or use gzip"}, Sign{"\x1F\x8B", "gzipped twice"},
        Sign{"PAR1", "Parquet: save it as JSON Lines"},
        Sign{"output_id", "a submission in Kaggle's CSV of 2020"},
        Sign{"version https://git-lfs", "a pointer of Git LFS: run `git lfs pull`"}}) {
    if (text.starts_with(start)) return format;
  }
  constexpr std::size_t kTarSign = 257;
  const bool is_tar = text.size() > kTarSign && text.substr(kTarSign).starts_with("ustar");
  return is_tar ? "a tar archive: unpack it" : "";
}

/// What of Python's notation `text` starts with, or empty.
std::string_view python_notation(std::string_view text) {
  for (const auto& [start, notation] :
       {Sign{"'", "single quotes"}, Sign{"(", "tuples"}, Sign{"None", "None"}, Sign{"True", "True"},
        Sign{"False", "False"}, Sign{"array(", "NumPy's arrays"}}) {
    if (text.starts_with(start)) return notation;
  }
  return {};
}

}  // namespace

JsonValues::JsonValues(const std::string& path, const std::string& text)
    : path_(path), text_(text), stream_(text.c_str()) {
  rapidjson::SkipWhitespace(stream_);
  if (is_done()) throw InputError(path + ": the file is empty");
}

rapidjson::Document JsonValues::read() {
  const std::size_t start = stream_.Tell();
  GridDocument document(stream_);
  const rapidjson::ParseResult result = document.read();
  if (result.IsError()) {
    const std::size_t next = text_.find("\n{", start);
    stream_.src_ = text_.c_str() + (next == std::string::npos ? text_.size() : next + 1);
    fail_at(std::min(result.Offset(), text_.size()), cause_of(result));
  }
  rapidjson::SkipWhitespace(stream_);
  rapidjson::Document value;
  value.Swap(document);
  return value;
}

void JsonValues::require_end() {
  if (!is_done()) fail_at(stream_.Tell(), "other text follows the value");
}

/// It counts from the last place asked for, so that a whole file is counted once.
std::size_t JsonValues::line_at(std::size_t offset) {
  const auto [from, to] = std::minmax(offset, counted_);
  const auto between = static_cast<std::size_t>(std::count(&text_[from], &text_[to], '\n'));
  line_ = offset < counted_ ? line_ - between : line_ + between;
  counted_ = offset;
  return line_;
}

void JsonValues::fail_at(std::size_t offset, const std::string& cause) {
  const std::size_t line_start = std::string_view(text_).substr(0, offset).rfind('\n') + 1;
  throw InputError(path_ + ":" + std::to_string(line_at(offset)) + ":" +
                   std::to_string(offset - line_start + 1) + ": invalid JSON: " + cause);
}

std::string JsonValues::cause_of(const rapidjson::ParseResult& result) const {
  const std::size_t offset = result.Offset();
  if (result.Code() == rapidjson::kParseErrorTermination) {
    return "nested deeper than the limit of " + std::to_string(GridDocument::kDeepest);
  }
  if (offset >= text_.size()) return "unexpected end: the file is cut short";
  if (const std::string_view format = other_format(text_); !format.empty()) {
    return "the file is " + std::string(format);
  }
  if (const auto notation = python_notation(std::string_view(text_).substr(offset));
      !notation.empty()) {
    return "it has " + std::string(notation) +
           ", as Python prints; write it with json.dump(), near: " + excerpt(offset);
  }
  if (text_[offset] == '\0') return "a zero byte: this is not a text file";
  std::string cause = rapidjson::GetParseError_En(result.Code());
  cause.pop_back();
  return lower_case(cause) + ", near: " + excerpt(offset);
}

/// The text around `offset`, on one line of ASCII.
std::string JsonValues::excerpt(std::size_t offset) const {
  constexpr std::size_t kEachSide = 12;
  const std::size_t before = std::min(offset, kEachSide);
  std::string text = text_.substr(offset - before, before + kEachSide);
  for (char& c : text) {
    if (c < ' ' || c > '~') c = c == '\n' || c == '\r' || c == '\t' ? ' ' : '?';
  }
  return text;
}

}  // namespace arcbatt::io
