#include "io/task_file.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/text.hpp"
#include "io/json/values.hpp"
#include "io/task_json.hpp"
#include "io/task_paths.hpp"

namespace arcbatt::io {
namespace {

using rapidjson::Value;

template <class Test>
bool any_member(const Value& value, const Test& test) {
  return value.IsObject() && std::any_of(value.MemberBegin(), value.MemberEnd(),
                                         [&](const auto& entry) { return test(entry.value); });
}

/// Whether it is a bundle's group of tasks, such as "eval".
bool is_group(const Value& value) {
  return is_task_list(value) || (!is_task(value) && any_member(value, is_task));
}

bool is_remark(const Value& value) {
  return value.IsString() || value.IsNumber() || value.IsBool();
}

/// Lists of pairs beside remarks are rather one task, under keys that are not known.
bool is_bundle(const Value& object) {
  return any_member(object, is_group) ||
         any_member(object, [](const Value& one) { return one.IsObject() && is_task(one); }) ||
         (any_member(object, is_pair_list) && !any_member(object, is_remark));
}

/// A bundle's tasks may name themselves, unless that gives two the same name.
bool has_distinct_ids(const Value& bundle) {
  std::set<std::string_view> ids;
  return std::all_of(bundle.MemberBegin(), bundle.MemberEnd(), [&](const auto& entry) {
    const Value* id = stated_id(entry.value);
    const bool is_named = id != nullptr && id->IsString() && id->GetStringLength() > 0;
    return ids.insert(text_of(is_named ? *id : entry.name)).second;
  });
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

std::string id_or(const Value& task, const std::string& otherwise) {
  const Value* id = stated_id(task);
  if (id == nullptr) return otherwise;
  return id->IsString() ? std::string(text_of(*id)) : std::to_string(id->GetInt64());
}

/// Tells the layouts apart. A file is one JSON value, or one after another, as in JSON Lines.
class FileParser {
 public:
  FileParser(const std::string& path, const std::string& text, const LeaveOut& leave_out,
             const TaskFileOptions& options)
      : path_(path),
        values_(path, text),
        leave_out_(leave_out),
        options_(options),
        stem_(options.name.empty() ? stem_of(path) : options.name) {}

  TaskFile parse() && {
    const std::string extension = lower_case(std::filesystem::path(without_gz(path_)).extension());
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
    add(value, is_lines_ ? id_or(value, stem_ + "-" + line) : stem_);
  }

  void add_task(const std::string& id, const Value& record, std::string_view group = {},
                std::string_view key = {}) {
    const Value& value = unwrapped_task(record);
    read_or(leave_out_, [&] {
      const TaskJson json(place_, id);
      BadTask& bad = file_.bad_tasks.emplace_back(BadTask{id, {}, std::string(group)});
      const Value::Member* tests = find_key(value, Key::kTest).member;
      if (tests != nullptr && tests->value.IsArray()) bad.tests = tests->value.Size();
      if (value.IsArray()) bad.tests = 0;
      FoundTask found = json.task(value);
      if (options_.wants_further_pairs && options_.wants_further_pairs(id)) {
        found.further = json.further_pairs(value);
      }
      found.key = key;
      found.group = group;
      file_.tasks.push_back(std::move(found));
      file_.bad_tasks.pop_back();
    });
  }

  void add_list(const Value& list, const std::string& name, std::string_view group = {}) {
    if (list.Empty()) throw InputError(place_ + ": the list holds no pairs or tasks");
    if (group.empty() && !is_task(list[0])) return add_task(name, list);
    for (rapidjson::SizeType i = 0; i < list.Size(); ++i) {
      add_task(id_or(list[i], name + "-" + std::to_string(i + 1)), list[i], group);
    }
  }

  /// A key such as "task-0" gives way to the ID in its task. A number there may be just a position.
  void add_entry(const Value::Member& entry, bool may_rename, std::string_view group = {}) {
    const std::string_view key = text_of(entry.name);
    const Value* id = may_rename && !is_arc_id(key) ? stated_id(entry.value) : nullptr;
    const bool is_named = id != nullptr && id->IsString() && id->GetStringLength() > 0;
    add_task(std::string(is_named ? text_of(*id) : key), entry.value, group, key);
  }

  void add_bundle(const Value& bundle) {
    const bool may_rename = has_distinct_ids(bundle);
    const bool has_only_groups = !any_member(bundle, is_task);
    for (const auto& entry : bundle.GetObject()) {
      const Value& value = entry.value;
      const std::string_view key = text_of(entry.name);
      if (is_task_list(value)) {
        add_list(value, std::string(key), key);
      } else if (value.IsObject() && (value.ObjectEmpty() || is_group(value))) {
        const bool may_rename_these = has_distinct_ids(value);
        for (const auto& inner : value.GetObject()) add_entry(inner, may_rename_these, key);
      } else if (!has_only_groups || !(is_remark(value) || (value.IsArray() && value.Empty()))) {
        add_entry(entry, may_rename);
      }
    }
  }

  void add_solutions(const Value& object) {
    for (const auto& [id, outputs] : object.GetObject()) {
      file_.solutions.push_back(TaskJson(place_, std::string(text_of(id))).solution(outputs));
    }
  }

  void add(const Value& value, const std::string& name) {
    const Value* first = value.IsObject() ? first_listed(value) : nullptr;
    const bool is_one_task = is_task(value);
    if (!is_one_task && (holds_attempts(value) || (first != nullptr && has(*first, "attempt_1")))) {
      file_.is_submission = true;
    } else if (value.IsArray()) {
      add_list(value, name);
    } else if (!is_one_task && first != nullptr && first->IsArray() && !is_pair(value)) {
      add_solutions(value);
    } else if (!is_one_task && is_bundle(value)) {
      add_bundle(value);
    } else {
      add_task(name, value);  // If it is none, this says what it lacks.
    }
  }

  const std::string& path_;
  JsonValues values_;
  const LeaveOut& leave_out_;
  const TaskFileOptions& options_;
  std::string stem_;
  std::string place_;  ///< The path, and in JSON Lines the line.
  bool is_lines_ = false;
  TaskFile file_;
};

}  // namespace

TaskFile parse_task_file(const std::string& path, const std::string& text,
                         const LeaveOut& leave_out, const TaskFileOptions& options) {
  return FileParser(path, text, leave_out, options).parse();
}

}  // namespace arcbatt::io
