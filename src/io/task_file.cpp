#include "io/task_file.hpp"

#include <algorithm>
#include <filesystem>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "io/json/values.hpp"
#include "io/task_json.hpp"

namespace arcbatt::io {
namespace {

using rapidjson::Value;

bool has(const Value& value, const char* key) { return value.IsObject() && value.HasMember(key); }

bool is_pair(const Value& value) { return has(value, "input") || has(value, "output"); }

bool is_pair_list(const Value& value) {
  return value.IsArray() && !value.Empty() && is_pair(value[0]);
}

/// In a bundle, "train" and "test" can name groups of tasks instead.
bool is_task(const Value& value) {
  const auto holds_pairs = [&](const char* key) {
    return has(value, key) && (!value[key].IsObject() || is_pair(value[key]));
  };
  return holds_pairs("train") || holds_pairs("test") || is_pair_list(value);
}

bool holds_tasks(const Value& value) {
  return value.IsObject() && std::any_of(value.MemberBegin(), value.MemberEnd(),
                                         [](const auto& entry) { return is_task(entry.value); });
}

/// The first item of the first list among an object's values, if they are all lists.
const Value* first_listed(const Value& object) {
  const Value* first = nullptr;
  for (const auto& entry : object.GetObject()) {
    if (!entry.value.IsArray()) return nullptr;
    if (first == nullptr && !entry.value.Empty()) first = &entry.value[0];
  }
  return first;
}

std::string stated_id(const Value& task, const std::string& otherwise) {
  for (const char* key : {"id", "task_id"}) {
    if (!has(task, key)) continue;
    return task[key].IsString()  ? std::string(text_of(task[key]))
           : task[key].IsInt64() ? std::to_string(task[key].GetInt64())
                                 : otherwise;
  }
  return otherwise;
}

/// Tells the layouts apart. A file is one JSON value, or one after another, as in JSON Lines.
class FileParser {
 public:
  FileParser(const std::string& path, const std::string& text, const LeaveOut& leave_out)
      : path_(path),
        values_(path, text),
        leave_out_(leave_out),
        stem_(std::filesystem::path(path).stem()) {}

  TaskFile parse() && {
    const std::string extension = lower_case(std::filesystem::path(path_).extension());
    is_lines_ = extension == ".jsonl" || extension == ".ndjson";
    if (!is_lines_) add_next();
    while (!values_.is_done()) read_or(leave_out_, [&] { add_next(); });
    return std::move(file_);
  }

 private:
  void add_next() {
    const std::string line = std::to_string(values_.line());
    const rapidjson::Document value = values_.read();
    is_lines_ = is_lines_ || values_.has_another();
    if (!is_lines_) values_.require_end();
    place_ = is_lines_ ? path_ + ":" + line : path_;
    add(value, is_lines_ ? stated_id(value, stem_ + "-" + line) : stem_);
  }

  void add_task(const std::string& id, const Value& value, std::string_view group = {}) {
    read_or(leave_out_, [&] {
      const TaskJson json(place_, id);
      BadTask& bad = file_.bad_tasks.emplace_back(BadTask{id, {}, std::string(group)});
      if (has(value, "test") && value["test"].IsArray()) bad.tests = value["test"].Size();
      if (value.IsArray()) bad.tests = 0;
      file_.tasks.push_back(json.task(value));
      file_.tasks.back().group = group;
      file_.bad_tasks.pop_back();
    });
  }

  void add_list(const Value& list, const std::string& name) {
    if (list.Empty()) throw InputError(place_ + ": the list holds no pairs or tasks");
    if (!is_task(list[0])) return add_task(name, list);
    for (rapidjson::SizeType i = 0; i < list.Size(); ++i) {
      add_task(stated_id(list[i], name + "-" + std::to_string(i + 1)), list[i]);
    }
  }

  void add_bundle(const Value& bundle) {
    for (const auto& [key, value] : bundle.GetObject()) {
      const bool is_group =
          value.IsObject() && !is_task(value) && (value.ObjectEmpty() || holds_tasks(value));
      if (!is_group) {
        add_task(std::string(text_of(key)), value);
        continue;
      }
      for (const auto& [id, task] : value.GetObject()) {
        add_task(std::string(text_of(id)), task, text_of(key));
      }
    }
  }

  void add_solutions(const Value& object) {
    for (const auto& [id, outputs] : object.GetObject()) {
      file_.solutions.push_back(TaskJson(place_, std::string(text_of(id))).solution(outputs));
    }
  }

  void add(const Value& value, const std::string& name) {
    if (value.IsArray()) return add_list(value, name);
    if (!value.IsObject() || is_task(value)) return add_task(name, value);
    const Value* first = first_listed(value);
    const auto is_group = [](const auto& entry) { return holds_tasks(entry.value); };
    if (first != nullptr && has(*first, "attempt_1")) {
      file_.is_submission = true;
    } else if (first != nullptr && first->IsArray() && !is_pair(value)) {
      add_solutions(value);
    } else if (holds_tasks(value) ||
               std::any_of(value.MemberBegin(), value.MemberEnd(), is_group)) {
      add_bundle(value);
    } else {
      add_task(name, value);  // This says what the object lacks.
    }
  }

  const std::string& path_;
  JsonValues values_;
  const LeaveOut& leave_out_;
  std::string stem_;
  std::string place_;  ///< The path, and in JSON Lines the line.
  bool is_lines_ = false;
  TaskFile file_;
};

}  // namespace

TaskFile parse_task_file(const std::string& path, const std::string& text,
                         const LeaveOut& leave_out) {
  return FileParser(path, text, leave_out).parse();
}

rapidjson::Document submission_document(const std::string& path, const std::string& text) {
  JsonValues values(path, text);
  rapidjson::Document document = values.read();
  values.require_end();
  const Value& root = document;
  if (!root.IsObject() || is_task(root)) {
    throw InputError(path + ": expected a submission, {ID: [{\"attempt_1\": grid, ...}]}");
  }
  return document;
}

Submission parse_submission(const std::string& path, const std::string& text) {
  const rapidjson::Document document = submission_document(path, text);
  Submission submission;
  for (const auto& [key, attempts] : document.GetObject()) {
    const std::string id(text_of(key));
    submission[id] = TaskJson(path, id).attempts(attempts);
  }
  return submission;
}

}  // namespace arcbatt::io
