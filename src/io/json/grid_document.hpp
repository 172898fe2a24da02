#pragma once

#include <rapidjson/document.h>

#include <utility>

namespace arcbatt::io {

/// An ordinary RapidJSON document, built in a way that suits task files. It refuses nesting that
/// would overflow the parser's stack, and it takes a row of single digits in one step: such rows
/// are nearly all of a task file, and general number parsing would take most of a small run.
class GridDocument : public rapidjson::Document {
 public:
  static constexpr int kDeepest = 100;

  explicit GridDocument(rapidjson::StringStream& stream) : stream_(stream) {}

  /// Reads one value, and leaves the stream after it.
  rapidjson::ParseResult read() {
    rapidjson::ParseResult result;
    auto parse = [&](Base&) {
      result = rapidjson::Reader().Parse<rapidjson::kParseStopWhenDoneFlag>(stream_, *this);
      return !result.IsError();
    };
    Populate(parse);
    return result;
  }

  // The reader's events.
  bool StartObject() { return ++depth_ <= kDeepest && Base::StartObject(); }

  bool EndObject(rapidjson::SizeType size) {
    --depth_;
    return Base::EndObject(size);
  }

  bool StartArray() {
    if (++depth_ > kDeepest) return false;
    Base::StartArray();
    take_row();
    return true;
  }

  bool EndArray(rapidjson::SizeType size) {
    --depth_;
    return Base::EndArray(size + std::exchange(taken_, 0));
  }

 private:
  using Base = rapidjson::Document;

  static constexpr rapidjson::SizeType kLongestRow = 64;

  static bool is_digit(char c) { return c >= '0' && c <= '9'; }

  static const char* skip_space(const char* at) {
    while (*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) ++at;
    return at;
  }

  /// If the list that has just opened is such a row, adds its items and moves the stream to its
  /// closing bracket. Any other list is left whole to the reader.
  void take_row() {
    unsigned char digits[kLongestRow];
    rapidjson::SizeType size = 0;
    const char* at = stream_.src_;
    for (;;) {
      if (!is_digit(*at)) at = skip_space(at);
      if (!is_digit(*at) || size == kLongestRow) return;
      digits[size++] = static_cast<unsigned char>(*at - '0');
      if (*++at != ',') at = skip_space(at);
      if (*at != ',') break;
      at += at[1] == ' ' ? 2 : 1;
    }
    if (*at != ']') return;
    for (rapidjson::SizeType i = 0; i < size; ++i) Base::Uint(digits[i]);
    taken_ = size;
    stream_.src_ = at;
  }

  rapidjson::StringStream& stream_;
  int depth_ = 0;
  rapidjson::SizeType taken_ = 0;  ///< Items of the open list that the reader has not seen.
};

}  // namespace arcbatt::io
