#include "io/program_list.hpp"

#include "base/input_files.hpp"
#include "base/text.hpp"
#include "io/json/values.hpp"
#include "io/task_json.hpp"

namespace arcbatt::io {
namespace {

using rapidjson::Value;

std::string task_of(const Value& entry, const std::string& place) {
  const Value::Member* at = find_key(entry, Key::kTaskId).member;
  if (at == nullptr || at->value.IsNull()) return {};
  if (at->value.IsInt64()) return std::to_string(at->value.GetInt64());
  if (!at->value.IsString()) {
    throw InputError(place + ": \"task_id\" is " + describe(at->value) + ", not a string");
  }
  std::string id(text_of(at->value));
  if (!id.empty()) check_task_id(place, id);
  return id;
}

engine::SourceFile program_of(const Value& entry, const std::string& place) {
  if (!entry.IsObject() || !entry.HasMember("program")) {
    throw InputError(place + ": expected an object with a \"program\"");
  }
  const Value& program = entry["program"];
  if (!program.IsString()) {
    throw InputError(place + ": \"program\" is " + describe(program) + ", not a string");
  }
  return {place, std::string(text_of(program)), true, task_of(entry, place)};
}

}  // namespace

std::vector<engine::SourceFile> sources_in(const std::string& path, std::string text,
                                           const LeaveOut& leave_out) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  const bool starts_as_json =
      start != std::string::npos && (text[start] == '{' || text[start] == '[');
  const std::string name = lower_case(without_gz(path));
  if (!starts_as_json && !name.ends_with(".jsonl") && !name.ends_with(".json")) {
    return {{path, std::move(text)}};
  }
  std::vector<engine::SourceFile> sources;
  std::size_t last = 0;
  const auto add = [&](const Value& entry, std::size_t line) {
    // Each needs a path of its own, even where several share a line.
    last = std::max(last + 1, line);
    const std::string place = path + "[" + std::to_string(last) + "]";
    read_or(leave_out, [&] { sources.push_back(program_of(entry, place)); });
  };
  for (JsonValues values(path, text); !values.is_done();) {
    read_or(leave_out, [&] {
      const std::size_t line = values.line();
      const rapidjson::Document value = values.read();
      if (!value.IsArray()) return add(value, line);
      for (const Value& entry : value.GetArray()) add(entry, 0);
    });
  }
  return sources;
}

}  // namespace arcbatt::io
