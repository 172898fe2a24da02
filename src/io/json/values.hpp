#pragma once

#include <rapidjson/document.h>

#include <cstddef>
#include <string>

namespace arcbatt::io {

/// Reads a text that is one JSON value, or one after another as in JSON Lines. Every fault is an
/// `InputError` with the file, the line and the column.
class JsonValues {
 public:
  /// `text` is UTF-8. Both must outlive this object.
  JsonValues(const std::string& path, const std::string& text);

  [[nodiscard]] bool is_done() const { return stream_.Tell() == text_.size(); }
  /// Whether an object or a list comes next.
  [[nodiscard]] bool has_another() const { return stream_.Peek() == '{' || stream_.Peek() == '['; }
  /// Of what comes next, from 1.
  std::size_t line() { return line_at(stream_.Tell()); }

  /// The next value. After a fault, reading goes on at the next line that starts with `{`.
  rapidjson::Document read();

  void require_end();

 private:
  std::size_t line_at(std::size_t offset);
  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause);
  [[nodiscard]] std::string cause_of(const rapidjson::ParseResult& result) const;
  [[nodiscard]] std::string excerpt(std::size_t offset) const;

  const std::string& path_;
  const std::string& text_;
  rapidjson::StringStream stream_;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace arcbatt::io
