#include "io/task_json.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace arcbatt::io {
namespace {

using rapidjson::Value;

constexpr int kNoColour = -1;
constexpr std::size_t kUsualCells = 900;
/// A square of this side has as many cells as a solver may put in a grid.
constexpr std::size_t kLongestGridSide = 1024;
constexpr std::size_t kMostPairs = 10'000;
constexpr std::size_t kLongestId = 255;

std::string over_limit(std::size_t count, std::string_view noun, std::size_t limit) {
  return count_of(count, noun) + ", and the limit is " + with_commas(limit);
}

/// An ID goes into JSON, HDF5 strings and terminals.
bool is_printable(const std::string& id) {
  using Utf8 = rapidjson::UTF8<>;
  if (std::any_of(id.begin(), id.end(), [](unsigned char c) { return c < ' '; })) return false;
  // Validation reads a whole sequence, even past the end of one that is cut short.
  const std::string padded = id + "   ";
  rapidjson::StringBuffer sink;
  rapidjson::Writer<rapidjson::StringBuffer, Utf8, Utf8, rapidjson::CrtAllocator,
                    rapidjson::kWriteValidateEncodingFlag>
      writer(sink);
  return writer.String(padded.c_str());
}

/// A list's items, or else the value itself.
std::span<const Value> one_or_more(const Value& value) {
  return value.IsArray() ? std::span(value.Begin(), value.Size()) : std::span(&value, 1);
}

/// The members of a task that hold pairs of grids, but for its demos and its tests. Two grids in a
/// list could be anything, so they count only where the demos are written so.
std::vector<const Value::Member*> further_members(const Value& task) {
  const Value::Member* train = find_key(task, Key::kTrain).member;
  const Value::Member* test = find_key(task, Key::kTest).member;
  const bool are_listed =
      train != nullptr && std::ranges::any_of(one_or_more(train->value), is_listed_pair);
  const auto has_input = [&](const Value& pair) {
    const Value::Member* input = find_key(pair, Key::kInput).member;
    if (input == nullptr) return are_listed && is_listed_pair(pair);
    return input->value.IsArray() && !input->value.Empty() && input->value[0].IsArray();
  };
  std::vector<const Value::Member*> members;
  for (const auto& member : task.GetObject()) {
    if (&member == train || &member == test) continue;
    if (std::ranges::any_of(one_or_more(member.value), has_input)) members.push_back(&member);
  }
  return members;
}

}  // namespace

int colour_of(const Value& cell) {
  if (cell.IsUint()) return cell.GetUint() <= 9 ? cell.GetInt() : kNoColour;
  if (!cell.IsDouble()) return kNoColour;
  const double number = cell.GetDouble();
  const bool is_colour = number >= 0 && number <= 9 && number == std::floor(number);
  return is_colour ? static_cast<int>(number) : kNoColour;
}

std::string describe(const Value& value) {
  if (value.IsArray()) return "a list";
  if (value.IsObject()) return "an object";
  if (value.IsString() && value.GetStringLength() > 20) return "a string";
  rapidjson::StringBuffer text;
  rapidjson::Writer<rapidjson::StringBuffer> writer(text);
  value.Accept(writer);
  return std::string(value.IsString() ? "the string " : "") + text.GetString();
}

void check_task_id(std::string_view file, const std::string& id) {
  if (id.size() > kLongestId) {
    throw InputError(std::string(file) + ": a task's ID has " +
                     over_limit(id.size(), "byte", kLongestId));
  }
  if (id.empty() || !is_printable(id)) {
    throw InputError(std::string(file) + ": a task's ID is empty, or is not printable UTF-8");
  }
}

std::string TaskJson::Place::text() const {
  return std::string(list) + " " + std::to_string(index + 1) + (side.empty() ? "" : " ") +
         std::string(side);
}

TaskJson::TaskJson(std::string_view file, std::string id) : file_(file), id_(std::move(id)) {
  check_task_id(file, id_);
}

void TaskJson::fail(const std::string& cause) const {
  throw InputError(std::string(file_) + ": task " + id_ + ": " + cause);
}

void TaskJson::fail_without(const Value& task, const std::string& cause) const {
  const std::vector<const Value::Member*> others = further_members(task);
  if (others.empty()) fail(cause);
  fail(cause + "; its key " + quoted_key(others[0]->name) + " holds pairs, and is no known name");
}

const Value* TaskJson::member(const Value& object, Key key) const {
  const FoundKey found = find_key(object, key);
  if (found.member == nullptr) return nullptr;
  if (found.rival == nullptr) return &found.member->value;
  const std::string name = quoted_key(found.member->name);
  if (found.member->name == found.rival->name) {
    fail("the key " + name + " appears twice in one object");
  }
  fail("either of the keys " + name + " and " + quoted_key(found.rival->name) + " could mean \"" +
       std::string(name_of(key)) + "\"; give that name to one");
}

arc::Grid TaskJson::grid(const Value& value, const Place& place) const {
  if (!value.IsArray()) fail(place.text() + ": expected a list of rows, found " + describe(value));
  if (value.Empty()) fail(place.text() + ": the grid is empty");
  if (value.Size() > kLongestGridSide) {
    fail(place.text() + ": the grid has " + over_limit(value.Size(), "row", kLongestGridSide));
  }
  arc::Grid grid;
  const auto row_text = [&] { return place.text() + ", row " + std::to_string(grid.height); };
  for (const Value& row : value.GetArray()) {
    ++grid.height;
    if (!row.IsArray()) fail(row_text() + ": expected a list of colours, found " + describe(row));
    if (row.Empty()) fail(row_text() + ": the row is empty");
    if (grid.height == 1) {
      if (row.Size() > kLongestGridSide) {
        fail(place.text() + ": the grid has " + over_limit(row.Size(), "column", kLongestGridSide));
      }
      grid.width = static_cast<int>(row.Size());
      grid.cells.reserve(std::min(std::size_t{value.Size()} * row.Size(), kUsualCells));
    }
    if (static_cast<int>(row.Size()) != grid.width) {
      fail(row_text() + ": ragged grid: this row has " + count_of(row.Size(), "cell") +
           ", and row 1 has " + std::to_string(grid.width));
    }
    const std::size_t start = grid.cells.size();
    grid.cells.resize(start + row.Size());
    std::int8_t* next = &grid.cells[start];
    for (const Value& cell : row.GetArray()) {
      const int colour = colour_of(cell);
      if (colour == kNoColour) {
        fail(row_text() + ", column " + std::to_string(&cell - row.Begin() + 1) + ": " +
             describe(cell) + " is not a colour, a whole number from 0 to 9");
      }
      *next++ = static_cast<std::int8_t>(colour);
    }
  }
  return grid;
}

const Value* TaskJson::side(const Value& pair, Key key) const {
  if (!pair.IsArray()) return member(pair, key);
  const rapidjson::SizeType position = key == Key::kInput ? 0 : 1;
  return position < pair.Size() ? &pair[position] : nullptr;
}

arc::Grid TaskJson::side_grid(const Value& pair, Key key, Place place) const {
  if (!pair.IsObject() && !is_listed_pair(pair)) {
    fail(place.text() + ": expected an object with \"" + std::string(name_of(key)) + "\", found " +
         describe(pair));
  }
  const Value* rows = side(pair, key);
  if (rows == nullptr) fail(place.text() + ": \"" + std::string(name_of(key)) + "\" is missing");
  place.side = name_of(key);
  return grid(*rows, place);
}

std::vector<arc::Pair> TaskJson::demos(const Value& list) const {
  if (!list.IsArray()) fail("\"train\": expected a list of pairs, found " + describe(list));
  if (list.Empty()) fail("\"train\" is empty: a task needs at least one demo pair");
  if (list.Size() > kMostPairs) fail("it has " + over_limit(list.Size(), "train pair", kMostPairs));
  std::vector<arc::Pair> pairs(list.Size());
  for (rapidjson::SizeType i = 0; i < list.Size(); ++i) {
    pairs[i].input = side_grid(list[i], Key::kInput, {"train pair", i});
    pairs[i].output = side_grid(list[i], Key::kOutput, {"train pair", i});
  }
  return pairs;
}

void TaskJson::add_tests(const Value& pairs, std::string_view name, std::vector<arc::Grid>& inputs,
                         arc::Solution& outputs) const {
  const std::span<const Value> list = one_or_more(pairs);
  if (list.size() > kMostPairs) fail("it has " + over_limit(list.size(), name, kMostPairs));
  for (std::size_t i = 0; i < list.size(); ++i) {
    inputs.push_back(side_grid(list[i], Key::kInput, {name, i}));
    outputs.emplace_back();
    const Value* output = side(list[i], Key::kOutput);
    if (output != nullptr && !output->IsNull()) outputs.back() = grid(*output, {name, i, "output"});
  }
}

FoundTask TaskJson::task(const Value& value) const {
  FoundTask found;
  found.task.id = id_;
  if (value.IsArray()) {
    found.task.demos = demos(value);
    return found;
  }
  if (!value.IsObject()) {
    fail("expected an object with \"train\" and \"test\", found " + describe(value));
  }
  const Value* train = member(value, Key::kTrain);
  if (train == nullptr) fail_without(value, "\"train\" is missing: a task needs demo pairs");
  found.task.demos = demos(*train);
  if (const Value* test = member(value, Key::kTest)) {
    add_tests(*test, "test pair", found.task.test_inputs, found.solution);
  } else if (!find_key(value, Key::kTrain).is_vague) {
    fail_without(value, R"("test" is missing: for no test inputs, write "test": [])");
  }
  return found;
}

std::vector<FurtherPairs> TaskJson::further_pairs(const Value& value) const {
  std::vector<FurtherPairs> lists;
  if (!value.IsObject()) return lists;
  for (const Value::Member* further : further_members(value)) {
    FurtherPairs& list = lists.emplace_back();
    list.name = quoted_key(further->name) + " pair";
    add_tests(further->value, list.name, list.inputs, list.outputs);
  }
  return lists;
}

FoundSolution TaskJson::solution(const Value& value) const {
  if (!value.IsArray()) fail("expected a list of test outputs, found " + describe(value));
  FoundSolution found{id_, {}};
  for (rapidjson::SizeType i = 0; i < value.Size(); ++i) {
    found.outputs.push_back(grid(value[i], {"test output", i, {}}));
  }
  return found;
}

}  // namespace arcbatt::io
