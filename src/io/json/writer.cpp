#include "io/json/writer.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace arcbatt::io {

struct JsonWriter::State {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer};
};

JsonWriter::JsonWriter() : state_(std::make_unique<State>()) { begin_object(); }

JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::key(std::string_view name) { return text(name); }

JsonWriter& JsonWriter::text(std::string_view value) {
  state_->writer.String(value.empty() ? "" : value.data(),
                        static_cast<rapidjson::SizeType>(value.size()));
  return *this;
}

JsonWriter& JsonWriter::count(std::uint64_t value) {
  state_->writer.Uint64(value);
  return *this;
}

JsonWriter& JsonWriter::integer(std::int64_t value) {
  state_->writer.Int64(value);
  return *this;
}

JsonWriter& JsonWriter::number(double value) {
  state_->writer.Double(value);
  return *this;
}

JsonWriter& JsonWriter::flag(bool value) {
  state_->writer.Bool(value);
  return *this;
}

JsonWriter& JsonWriter::grid(const arc::Grid& value) {
  if (value.cells.empty()) {
    state_->writer.Null();
    return *this;
  }
  begin_list();
  for (auto cell = value.cells.begin(); cell != value.cells.end();) {
    begin_list();
    for (int j = 0; j < value.width; ++j) integer(*cell++);
    end_list();
  }
  return end_list();
}

JsonWriter& JsonWriter::begin_object() {
  state_->writer.StartObject();
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  state_->writer.EndObject();
  return *this;
}

JsonWriter& JsonWriter::begin_list() {
  state_->writer.StartArray();
  return *this;
}

JsonWriter& JsonWriter::end_list() {
  state_->writer.EndArray();
  return *this;
}

std::string JsonWriter::finish() {
  end_object();
  return std::string(state_->buffer.GetString(), state_->buffer.GetSize()) + "\n";
}

}  // namespace arcbatt::io
