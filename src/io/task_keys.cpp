#include "io/task_keys.hpp"

#include <algorithm>
#include <array>

#include "base/printable.hpp"
#include "base/text.hpp"

namespace arcbatt::io {
namespace {

using rapidjson::Value;

enum class Claim : std::uint8_t { kNone, kVague, kClear, kOwn };

/// `trainPairs`, `train_pairs` and `Train pairs` are one name.
std::string plain_name(std::string_view key) {
  std::string name = lower_case(std::string(key));
  std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return name;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool starts_with_list(const Value& value) {
  return value.IsArray() && !value.Empty() && value[0].IsArray();
}

bool seems_grid(const Value& value) {
  return starts_with_list(value) && !starts_with_list(value[0]);
}

bool starts_with_pair(const Value& value) {
  return is_pair_list(value) || (starts_with_list(value) && is_listed_pair(value[0]));
}

Claim claim_to_pairs(const Value::Member& member, Key key) {
  const Value& value = member.value;
  if (!value.IsArray() && (key == Key::kTrain || !value.IsObject())) return Claim::kNone;
  std::string name = plain_name(text_of(member.name));
  const bool is_vague = key == Key::kTrain && is_among(name, {"examples", "pairs", "samples"});
  for (const std::string_view noun : {"examples", "example", "pairs", "pair", "samples", "cases",
                                      "case", "data", "set", "grids"}) {
    if (name.ends_with(noun)) name.resize(name.size() - noun.size());
  }
  const bool is_clear =
      key == Key::kTrain
          ? is_among(name, {"train", "training", "demo", "demos", "demonstration", "demonstrations",
                            "example", "support"})
          : is_among(name, {"test", "tests", "testing", "query", "queries", "eval", "evaluation"});
  if (!is_vague && !is_clear) return Claim::kNone;
  if (value.IsArray() ? !value.Empty() && !starts_with_pair(value) : !is_pair(value)) {
    return Claim::kNone;
  }
  return is_vague ? Claim::kVague : Claim::kClear;
}

/// Of a member that does not have the key's own name.
Claim claim_to(const Value::Member& member, Key key) {
  if (key == Key::kTrain || key == Key::kTest) return claim_to_pairs(member, key);
  const Value& value = member.value;
  if (key == Key::kTaskId ? !value.IsString() && !value.IsInt64() : !seems_grid(value)) {
    return Claim::kNone;
  }
  std::string name = plain_name(text_of(member.name));
  if (name.ends_with("grid")) name.resize(name.size() - 4);
  const bool is_clear =
      key == Key::kInput ? is_among(name, {"input", "in", "x"})
      : key == Key::kOutput
          ? is_among(name, {"output", "out", "y", "target", "expected", "expectedoutput"})
          : is_among(name, {"taskid", "taskkey", "taskname", "puzzleid", "problemid"});
  return is_clear ? Claim::kClear : Claim::kNone;
}

/// In a bundle, "train" and "test" can name groups of tasks instead.
bool is_bare_task(const Value& value) {
  if (!value.IsObject()) return false;
  return std::ranges::any_of(std::array{Key::kTrain, Key::kTest}, [&](Key key) {
    const Value::Member* found = find_key(value, key).member;
    if (found == nullptr) return false;
    const Value& pairs = found->value;
    if (pairs.IsObject()) return is_pair(pairs);
    return text_of(found->name) == name_of(key) ? !is_task_list(pairs) : !pairs.Empty();
  });
}

}  // namespace

std::string quoted_key(const Value& name) {
  return "\"" + printable(text_of(name).substr(0, 40)) + "\"";
}

std::string_view name_of(Key key) {
  constexpr std::array<std::string_view, 5> kNames{"train", "test", "input", "output", "task_id"};
  return kNames.at(static_cast<std::size_t>(key));
}

FoundKey find_key(const Value& object, Key key) {
  FoundKey found;
  if (!object.IsObject()) return found;
  Claim best = Claim::kNone;
  const auto offer = [&](const Value::Member& member, Claim claim) {
    if (claim == Claim::kNone || claim < best) return;
    if (claim == best) found.rival = &member;
    if (claim > best) found = {&member, nullptr, claim == Claim::kVague};
    best = claim;
  };
  for (const auto& member : object.GetObject()) {
    if (text_of(member.name) == name_of(key)) offer(member, Claim::kOwn);
  }
  if (best == Claim::kOwn) return found;
  for (const auto& member : object.GetObject()) offer(member, claim_to(member, key));
  return found;
}

bool is_pair(const Value& value) {
  return find_key(value, Key::kInput).member != nullptr ||
         find_key(value, Key::kOutput).member != nullptr;
}

bool is_listed_pair(const Value& value) {
  return starts_with_list(value) && value.Size() <= 2 && seems_grid(value[0]);
}

bool is_pair_list(const Value& value) {
  return value.IsArray() && !value.Empty() && is_pair(value[0]);
}

bool is_task(const Value& value) {
  return is_pair_list(value) || is_bare_task(unwrapped_task(value));
}

bool is_task_list(const Value& value) {
  if (!value.IsArray() || value.Empty() || is_pair(value[0])) return false;
  // It looks no deeper, so that the time stays linear however lists and objects are nested.
  const Value& first = value[0];
  const auto has_demos = [](const Value& task) {
    return find_key(task, Key::kTrain).member != nullptr;
  };
  return has_demos(first) || (stated_id(first) != nullptr &&
                              std::any_of(first.MemberBegin(), first.MemberEnd(),
                                          [&](const auto& one) { return has_demos(one.value); }));
}

const Value& unwrapped_task(const Value& value) {
  const Value* id = stated_id(value);
  if (id == nullptr || is_bare_task(value)) return value;
  const Value* task = nullptr;
  for (const auto& member : value.GetObject()) {
    if (!is_bare_task(member.value)) continue;
    if (task != nullptr) return value;
    task = &member.value;
  }
  return task == nullptr ? value : *task;
}

const Value* stated_id(const Value& task) {
  const Value* id = has(task, "id") ? &task["id"] : nullptr;
  if (id == nullptr) {
    const Value::Member* found = find_key(task, Key::kTaskId).member;
    if (found != nullptr) id = &found->value;
  }
  return id != nullptr && (id->IsString() || id->IsInt64()) ? id : nullptr;
}

bool holds_attempts(const Value& value) {
  const auto is_item = [](const Value& item) {
    // Or a test input's list of candidates.
    return has(item, "attempt_1") || (item.IsArray() && !item.Empty() && has(item[0], "grid"));
  };
  return value.IsArray() ? std::any_of(value.Begin(), value.End(), is_item) : is_item(value);
}

bool is_kaggle_submission(const Value& value) {
  return value.IsObject() &&
         std::any_of(value.MemberBegin(), value.MemberEnd(), [](const auto& entry) {
           return entry.value.IsArray() && holds_attempts(entry.value);
         });
}

}  // namespace arcbatt::io
