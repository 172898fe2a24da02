#pragma once

#include <rapidjson/document.h>

#include <string>
#include <string_view>

#include "io/task_file.hpp"
#include "io/task_keys.hpp"

namespace arcbatt::io {

/// Turns the JSON of one task into its grids. Every fault is an `InputError` that starts with
/// the file and the task.
class TaskJson {
 public:
  TaskJson(std::string_view file, std::string id);

  /// An object with "train" and "test", or a bare list of demo pairs.
  [[nodiscard]] FoundTask task(const rapidjson::Value& value) const;
  /// Of a value that `task` has accepted.
  [[nodiscard]] std::vector<FurtherPairs> further_pairs(const rapidjson::Value& value) const;
  /// A list of test outputs.
  [[nodiscard]] FoundSolution solution(const rapidjson::Value& value) const;

 private:
  /// Put into words only on a fault, as there is one for every grid.
  struct Place {
    std::string_view list;
    std::size_t index = 0;
    std::string_view side{};

    [[nodiscard]] std::string text() const;
  };

  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_without(const rapidjson::Value& task, const std::string& cause) const;
  [[nodiscard]] const rapidjson::Value* member(const rapidjson::Value& object, Key key) const;
  [[nodiscard]] arc::Grid grid(const rapidjson::Value& value, const Place& place) const;
  [[nodiscard]] const rapidjson::Value* side(const rapidjson::Value& pair, Key key) const;
  [[nodiscard]] arc::Grid side_grid(const rapidjson::Value& pair, Key key, Place place) const;
  [[nodiscard]] std::vector<arc::Pair> demos(const rapidjson::Value& list) const;
  void add_tests(const rapidjson::Value& pairs, std::string_view name,
                 std::vector<arc::Grid>& inputs, arc::Solution& outputs) const;

  std::string_view file_;
  std::string id_;
};

/// Throws for an ID that is empty or cannot be printed.
void check_task_id(std::string_view file, const std::string& id);

/// From 0 to 9, or else -1.
int colour_of(const rapidjson::Value& cell);

/// "a list", "null", "2.5" and so on, for messages.
std::string describe(const rapidjson::Value& value);

}  // namespace arcbatt::io
