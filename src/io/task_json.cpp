#include "io/task_json.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>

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

const Value* TaskJson::member(const Value& object, std::string_view key) const {
  const Value* found = nullptr;
  for (const auto& entry : object.GetObject()) {
    if (text_of(entry.name) != key) continue;
    if (found != nullptr) fail("the key \"" + std::string(key) + "\" appears twice in one object");
    found = &entry.value;
  }
  return found;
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

arc::Grid TaskJson::side_of(const Value& pair, const Place& place) const {
  const Place whole{place.list, place.index, {}};
  if (!pair.IsObject()) {
    fail(whole.text() + ": expected an object with \"" + std::string(place.side) + "\", found " +
         describe(pair));
  }
  const Value* side = member(pair, place.side);
  if (side == nullptr) fail(whole.text() + ": \"" + std::string(place.side) + "\" is missing");
  return grid(*side, place);
}

std::vector<arc::Pair> TaskJson::demos(const Value& list) const {
  if (!list.IsArray()) fail("\"train\": expected a list of pairs, found " + describe(list));
  if (list.Empty()) fail("\"train\" is empty: a task needs at least one demo pair");
  if (list.Size() > kMostPairs) fail("it has " + over_limit(list.Size(), "train pair", kMostPairs));
  std::vector<arc::Pair> pairs(list.Size());
  for (rapidjson::SizeType i = 0; i < list.Size(); ++i) {
    pairs[i].input = side_of(list[i], {"train pair", i, "input"});
    pairs[i].output = side_of(list[i], {"train pair", i, "output"});
  }
  return pairs;
}

void TaskJson::add_test(const Value& pair, FoundTask& found) const {
  const std::size_t index = found.solution.size();
  found.task.test_inputs.push_back(side_of(pair, {"test pair", index, "input"}));
  found.solution.emplace_back();
  const Value* output = member(pair, "output");
  if (output != nullptr && !output->IsNull()) {
    found.solution.back() = grid(*output, {"test pair", index, "output"});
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
  const Value* train = member(value, "train");
  if (train == nullptr) fail("\"train\" is missing: a task needs demo pairs");
  found.task.demos = demos(*train);
  const Value* test = member(value, "test");
  if (test == nullptr) fail("\"test\" is missing: for no test inputs, write \"test\": []");
  if (test->IsArray()) {
    if (test->Size() > kMostPairs)
      fail("it has " + over_limit(test->Size(), "test pair", kMostPairs));
    for (const Value& pair : test->GetArray()) add_test(pair, found);
  } else {
    add_test(*test, found);
  }
  return found;
}

FoundSolution TaskJson::solution(const Value& value) const {
  if (!value.IsArray()) fail("expected a list of test outputs, found " + describe(value));
  FoundSolution found{id_, {}};
  for (rapidjson::SizeType i = 0; i < value.Size(); ++i) {
    found.outputs.push_back(grid(value[i], {"test output", i, {}}));
  }
  return found;
}

std::vector<arc::Grid> TaskJson::attempts(const Value& value) const {
  if (!value.IsArray()) fail("expected a list of attempts, found " + describe(value));
  std::vector<arc::Grid> grids;
  for (rapidjson::SizeType i = 0; i < value.Size(); ++i) {
    for (const char* side : {"attempt_1", "attempt_2"}) {
      grids.push_back(side_of(value[i], {"test", i, side}));
    }
  }
  return grids;
}

}  // namespace arcbatt::io
