#pragma once

#include <rapidjson/document.h>

#include <cstdint>
#include <string>
#include <string_view>

// What a JSON value is, as told by its keys under any of their usual names.
namespace arcbatt::io {

/// A string value's text.
inline std::string_view text_of(const rapidjson::Value& value) {
  return {value.GetString(), value.GetStringLength()};
}

inline bool has(const rapidjson::Value& value, const char* key) {
  return value.IsObject() && value.HasMember(key);
}

/// A key in quotes, short and printable, for messages.
std::string quoted_key(const rapidjson::Value& name);

enum class Key : std::uint8_t { kTrain, kTest, kInput, kOutput, kTaskId };

/// ARC-AGI's own name for it.
std::string_view name_of(Key key);

struct FoundKey {
  const rapidjson::Value::Member* member = nullptr;
  const rapidjson::Value::Member* rival = nullptr;  ///< Another with as good a claim.
  bool is_vague = false;                            ///< As "examples" is, for the demos.
};

/// Another name counts only where the own one is absent, and its value has the right shape.
FoundKey find_key(const rapidjson::Value& object, Key key);

/// Whether it is an object with an input or an output.
bool is_pair(const rapidjson::Value& value);
/// Whether it is `[input, output]`, or `[input]`.
bool is_listed_pair(const rapidjson::Value& value);
bool is_pair_list(const rapidjson::Value& value);

bool is_task(const rapidjson::Value& value);
bool is_task_list(const rapidjson::Value& value);

/// The task in a record such as `{"id": ID, "task": task}`, or else `value`.
const rapidjson::Value& unwrapped_task(const rapidjson::Value& value);

/// The ID that a task gives itself, or null.
const rapidjson::Value* stated_id(const rapidjson::Value& task);

/// Whether it is one task's part of a submission.
bool holds_attempts(const rapidjson::Value& value);
/// Whether it is `{ID: [{"attempt_1": ...}]}`.
bool is_kaggle_submission(const rapidjson::Value& value);

}  // namespace arcbatt::io
