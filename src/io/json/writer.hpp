#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "arc/grid.hpp"

namespace arcbatt::io {

/// Builds one JSON object, in calls that chain. It keeps RapidJSON out of the reports.
class JsonWriter {
 public:
  JsonWriter();
  ~JsonWriter();
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;

  JsonWriter& key(std::string_view name);
  JsonWriter& text(std::string_view value);
  JsonWriter& count(std::uint64_t value);
  JsonWriter& integer(std::int64_t value);
  JsonWriter& number(double value);
  JsonWriter& flag(bool value);
  /// As a list of rows, or null if it is empty.
  JsonWriter& grid(const arc::Grid& value);
  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_list();
  JsonWriter& end_list();

  /// Closes the outer object, and returns it as a line.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arcbatt::io
