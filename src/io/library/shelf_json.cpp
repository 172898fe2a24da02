#include "io/library/shelf_json.hpp"

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <limits>

#include "base/input_error.hpp"
#include "io/task_json.hpp"

namespace arcbatt::io {
namespace {

using rapidjson::Value;

constexpr std::string_view kFormat = "arcbatt library";

bool is_hash(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == text.npos;
}

/// An object whose keys must be there, and of the right types.
class Fields {
 public:
  Fields(const Value& object, std::string place) : object_(object), place_(std::move(place)) {
    if (!object.IsObject()) fail("expected an object, found " + describe(object));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(place_ + ": " + cause);
  }

  template <class Number>
  void read(const char* key, Number& number) const {
    const Value& value = at(key);
    expect(value.IsUint64() && value.GetUint64() <= std::numeric_limits<Number>::max(), key,
           "a count", value);
    number = static_cast<Number>(value.GetUint64());
  }

  [[nodiscard]] std::string text(const char* key) const {
    expect(at(key).IsString(), key, "a string", at(key));
    return std::string(text_of(at(key)));
  }

  [[nodiscard]] Value::ConstArray list(const char* key) const {
    expect(at(key).IsArray(), key, "a list", at(key));
    return at(key).GetArray();
  }

  [[nodiscard]] std::uint64_t hash(const char* key, const Value& value) const {
    expect(value.IsString() && is_hash(text_of(value), 16), key, "16 hexadecimal digits", value);
    std::uint64_t number = 0;
    std::from_chars(value.GetString(), value.GetString() + 16, number, 16);
    return number;
  }

  [[nodiscard]] Fields inner(const Value& object, const std::string& name) const {
    return {object, place_ + ": " + name};
  }

  [[nodiscard]] const Value& at(const char* key) const {
    const auto member = object_.FindMember(key);
    if (member == object_.MemberEnd()) fail(std::string("\"") + key + "\" is missing");
    return member->value;
  }

 private:
  void expect(bool holds, const char* key, const char* wanted, const Value& found) const {
    if (holds) return;
    fail(std::string("\"") + key + "\": expected " + wanted + ", found " + describe(found));
  }

  const Value& object_;
  std::string place_;
};

void add_heading(JsonWriter& json) {
  json.key("format").text(kFormat).key("version").count(kLibraryVersion);
}

/// Fills `document`, and checks its heading.
Fields open_file(const std::string& path, const std::string& text, rapidjson::Document& document) {
  document.Parse<rapidjson::kParseIterativeFlag>(text.data(), text.size());
  if (document.HasParseError()) {
    throw InputError(path + ": damaged at byte " + std::to_string(document.GetErrorOffset()) +
                     ": " + rapidjson::GetParseError_En(document.GetParseError()));
  }
  Fields fields(document, path);
  if (fields.text("format") != kFormat) fields.fail("it is not part of an arcbatt library");
  std::uint64_t version = 0;
  fields.read("version", version);
  if (version == 0) fields.fail("there is no library format 0");
  if (version > kLibraryVersion) {
    fields.fail("library format " + std::to_string(version) +
                " needs a newer arcbatt; this one reads up to " + std::to_string(kLibraryVersion));
  }
  return fields;
}

search::Entry parse_entry(const Fields& fields) {
  search::Entry entry;
  entry.source = fields.text("source");
  if (entry.source.find("def solve(") == std::string::npos) {
    fields.fail("\"source\" has no function `solve`");
  }
  fields.read("demos_right", entry.marks.demos_right);
  fields.read("grade", entry.marks.grade);
  entry.marks.behaviour = fields.hash("behaviour", fields.at("behaviour"));
  fields.read("size", entry.size);
  fields.read("cost", entry.cost);
  for (const Value& item : fields.list("differs")) {
    const Fields differ = fields.inner(item, "differs");
    entry.differs.push_back({differ.text("name")});
    differ.read("score", entry.differs.back().score);
  }
  search::Ancestry& line = entry.ancestry;
  line.founder = fields.text("founder");
  line.change = fields.text("change");
  for (const Value& parent : fields.list("parents")) {
    line.parents.push_back(fields.hash("parents", parent));
  }
  fields.read("generation", line.generation);
  fields.read("seed", line.seed);
  return entry;
}

}  // namespace

std::string marker_text() {
  JsonWriter json;
  add_heading(json);
  return json.finish();
}

void check_marker(const std::string& path, const std::string& text) {
  rapidjson::Document document;
  open_file(path, text, document);
}

void add_entry_keys(JsonWriter& json, const search::Entry& entry) {
  json.key("source").text(entry.source);
  json.key("demos_right").count(entry.marks.demos_right).key("grade").count(entry.marks.grade);
  json.key("behaviour").text(hash_text(entry.marks.behaviour));
  json.key("size").count(entry.size).key("cost").count(entry.cost);
  json.key("differs").begin_list();
  for (const search::DifferScore& differ : entry.differs) {
    json.begin_object().key("name").text(differ.name).key("score").count(differ.score).end_object();
  }
  const search::Ancestry& line = entry.ancestry;
  json.end_list().key("founder").text(line.founder).key("change").text(line.change);
  json.key("parents").begin_list();
  for (const std::uint64_t parent : line.parents) json.text(hash_text(parent));
  json.end_list().key("generation").count(line.generation).key("seed").count(line.seed);
}

std::string shelf_text(const search::Shelf& shelf) {
  JsonWriter json;
  add_heading(json);
  json.key("task").text(shelf.task).key("data").text(shelf.data).key("demos").count(shelf.demos);
  json.key("programs").begin_list();
  for (const search::Entry& entry : shelf.entries) {
    add_entry_keys(json.begin_object(), entry);
    json.end_object();
  }
  return json.end_list().finish();
}

search::Shelf parse_shelf(const std::string& path, const std::string& text) {
  rapidjson::Document document;
  const Fields fields = open_file(path, text, document);
  search::Shelf shelf;
  shelf.task = fields.text("task");
  check_task_id(path, shelf.task);
  shelf.data = fields.text("data");
  if (!is_hash(shelf.data, 32)) fields.fail("\"data\": expected 32 hexadecimal digits");
  fields.read("demos", shelf.demos);
  for (const Value& item : fields.list("programs")) {
    const std::string name = "program " + std::to_string(shelf.entries.size() + 1);
    shelf.entries.push_back(parse_entry(fields.inner(item, name)));
  }
  return shelf;
}

std::string hash_text(std::uint64_t hash) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, hash);
  return digits;
}

}  // namespace arcbatt::io
