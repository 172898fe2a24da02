#include "io/submission_file.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/text.hpp"
#include "io/json/values.hpp"
#include "io/submission_csv.hpp"
#include "io/task_json.hpp"
#include "io/task_keys.hpp"
#include "io/task_paths.hpp"

namespace arcbatt::io {
namespace {

using rapidjson::Value;
using Layout = SubmittedTask::Layout;

/// The number after `prefix`, if that is all of `text`.
std::optional<std::size_t> number_after(std::string_view prefix, std::string_view text) {
  if (!text.starts_with(prefix)) return std::nullopt;
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data() + prefix.size(), end, number);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return number;
}

/// ARC Prize's benchmarking writes an attempt as `{"answer": grid, "metadata": {...}}`.
std::optional<std::size_t> stated_test(const Value& item) {
  if (!item.IsObject()) return std::nullopt;
  for (const auto& attempt : item.GetObject()) {
    if (!has(attempt.value, "metadata")) continue;
    const Value& metadata = attempt.value["metadata"];
    if (has(metadata, "pair_index") && metadata["pair_index"].IsUint()) {
      return metadata["pair_index"].GetUint();
    }
  }
  return std::nullopt;
}

/// `|12|34|` as JSON would have it, so that its faults are found alike.
rapidjson::Document rows_between_bars(std::string_view text) {
  rapidjson::Document rows(rapidjson::kArrayType);
  auto& memory = rows.GetAllocator();
  Value row(rapidjson::kArrayType);
  for (const char& c : text.substr(1)) {
    if (c == '|') {
      rows.PushBack(row, memory);
      row.SetArray();
    } else {
      row.PushBack(c >= '0' && c <= '9' ? Value(c - '0') : Value(&c, 1, memory), memory);
    }
  }
  return rows;
}

/// Reads one task's answers, noting every fault.
class EntryReader {
 public:
  EntryReader(const std::string& id, SubmittedTask& entry) : id_(id), entry_(entry) {}

  void read_list(const Value& list, Layout layout) {
    if (!list.IsArray()) {
      return note({}, "expected a list with an item for each test input, found " + describe(list));
    }
    entry_.layout = layout;
    for (rapidjson::SizeType n = 0; n < list.Size(); ++n) {
      read_item(list[n], stated_test(list[n]).value_or(n) + 1);
    }
  }

  /// Grids as `|12|34|`, with spaces between them.
  void read_csv_field(std::string_view field, std::size_t test) {
    entry_.layout = Layout::kNumbered;
    SubmittedAnswers& answers = open_test(test);
    std::size_t attempt = 0;
    for (std::size_t start = 0; (start = field.find_first_not_of(' ', start)) != field.npos;) {
      const std::string_view text = field.substr(start, field.find(' ', start) - start);
      start += text.size();
      arc::Grid& grid = grid_for(answers, ++attempt);
      if (text.starts_with('|') && text.ends_with('|')) {
        grid = read_grid(rows_between_bars(text), test, attempt);
      } else {
        note({test, attempt}, "expected rows between bars, as in |12|34|");
      }
    }
    if (attempt == 0) note_form({test}, "it has no attempt");
  }

 private:
  using Place = std::array<std::size_t, 4>;  ///< Test, attempt, row and column.

  [[nodiscard]] bool is_kaggle() const { return entry_.layout == Layout::kKaggleList; }

  void note(const Place& place, std::string cause) {
    entry_.faults.push_back({id_, place[0], place[1], place[2], place[3], std::move(cause)});
  }

  void note_form(const Place& place, std::string cause) {
    note(place, std::move(cause));
    entry_.faults.back().is_of_form = true;
  }

  SubmittedAnswers& open_test(std::size_t test) {
    if (entry_.tests.contains(test - 1)) note({test}, "it appears more than once");
    return entry_.tests[test - 1] = {};
  }

  static arc::Grid& grid_for(SubmittedAnswers& answers, std::size_t attempt) {
    return attempt <= 2 ? answers.counted.at(attempt - 1) : answers.further.emplace_back();
  }

  void read_item(const Value& item, std::size_t test) {
    SubmittedAnswers& answers = open_test(test);
    if (item.IsNull() && !is_kaggle()) return;
    const auto is_candidate = [](const Value& one) { return has(one, "grid"); };
    if (item.IsArray() && std::any_of(item.Begin(), item.End(), is_candidate)) {
      return read_candidates(item, test, answers);
    }
    if (!item.IsObject()) {
      return note({test}, R"(expected an object with "attempt_1" and "attempt_2", found )" +
                              describe(item));
    }
    std::array<int, 2> counts{};
    for (const auto& [name, value] : item.GetObject()) {
      const std::string_view key = text_of(name);
      const std::size_t attempt = key == "attempt_1" ? 1 : key == "attempt_2" ? 2 : 0;
      if (attempt > 0) {
        if (++counts.at(attempt - 1) == 2) note({test, attempt}, "it appears more than once");
        grid_for(answers, attempt) = read_attempt(value, test, attempt);
      } else if (const std::size_t later = number_after("attempt_", key).value_or(0);
                 later > 2 && !is_kaggle()) {
        grid_for(answers, later) = read_attempt(value, test, later);
      } else if (is_kaggle() || key.starts_with("attempt")) {
        note_form({test}, "the key " + quoted_key(name) + " is neither attempt_1 nor attempt_2");
      }
    }
    const bool has_none = counts[0] + counts[1] == 0;
    for (const std::size_t attempt : {1, 2}) {
      if (counts.at(attempt - 1) > 0 || !(has_none || is_kaggle())) continue;
      note({test, attempt}, "it is missing");
      entry_.faults.back().is_of_form = !has_none;
    }
  }

  void read_candidates(const Value& list, std::size_t test, SubmittedAnswers& answers) {
    note_form({test}, "Kaggle takes two attempts, and not candidates: `arcbatt merge` picks them");
    for (const Value& candidate : list.GetArray()) {
      SubmittedAnswers::Claim& claim = answers.claims.emplace_back();
      const std::size_t attempt = answers.claims.size();
      arc::Grid& grid = grid_for(answers, attempt);
      if (!has(candidate, "grid")) {
        note({test, attempt}, R"(expected an object with a "grid", found )" + describe(candidate));
        continue;
      }
      if (has(candidate, "confidence") && !candidate["confidence"].IsNull()) {
        const Value& chance = candidate["confidence"];
        if (!chance.IsNumber() || !(chance.GetDouble() >= 0 && chance.GetDouble() <= 1)) {
          note({test, attempt},
               "the confidence, " + describe(chance) + ", is not a number from 0 to 1");
          continue;
        }
        claim.confidence = chance.GetDouble();
      }
      if (has(candidate, "program") && candidate["program"].IsString()) {
        claim.program = text_of(candidate["program"]);
      }
      grid = read_grid(candidate["grid"], test, attempt);
    }
  }

  arc::Grid read_attempt(const Value& attempt, std::size_t test, std::size_t number) {
    const bool is_wrapped = has(attempt, "answer");
    if (is_wrapped && is_kaggle()) {
      note_form({test, number}, R"(Kaggle takes the grid itself, not an object with "answer")");
    }
    const Value& rows = is_wrapped ? attempt["answer"] : attempt;
    const bool is_no_answer = rows.IsNull() || (rows.IsArray() && rows.Empty());
    if (is_no_answer && !is_kaggle()) return {};
    arc::Grid grid = read_grid(rows, test, number);
    if (is_no_answer) entry_.faults.back().is_of_form = true;
    return grid;
  }

  /// Empty if it has a fault.
  arc::Grid read_grid(const Value& rows, std::size_t test, std::size_t attempt) {
    if (!rows.IsArray() || rows.Empty()) {
      note({test, attempt}, rows.IsArray() ? "the grid is empty"
                                           : "expected a list of rows, found " + describe(rows));
      return {};
    }
    const std::size_t earlier_faults = entry_.faults.size();
    arc::Grid grid;
    for (const Value& row : rows.GetArray()) {
      read_row(row, {test, attempt, static_cast<std::size_t>(++grid.height)}, grid);
    }
    return entry_.faults.size() == earlier_faults ? grid : arc::Grid();
  }

  void read_row(const Value& row, Place place, arc::Grid& grid) {
    if (!row.IsArray()) return note(place, "expected a list of colours, found " + describe(row));
    if (row.Empty()) return note(place, "the row is empty");
    const auto width = static_cast<int>(row.Size());
    if (grid.width == 0) grid.width = width;
    if (width != grid.width) {
      note(place, "ragged grid: this row has " + count_of(width, "cell") + ", and the first has " +
                      std::to_string(grid.width));
    }
    for (const Value& cell : row.GetArray()) {
      ++place[3];
      grid.cells.push_back(static_cast<std::int8_t>(colour_of(cell)));
      if (grid.cells.back() >= 0) continue;
      note(place, describe(cell).append(" is not a colour, a whole number from 0 to 9"));
    }
  }

  const std::string& id_;
  SubmittedTask& entry_;
};

rapidjson::Document only_value(const std::string& path, const std::string& text) {
  JsonValues values(path, text);
  rapidjson::Document document = values.read();
  values.require_end();
  return document;
}

/// Gathers the entries of one file or of many.
class SubmissionReader {
 public:
  void add_file(const std::string& path, const std::string& text) {
    if (is_submission_csv(path, text)) return add_csv(path, text);
    rapidjson::Document root = only_value(path, text);
    if (holds_attempts(root)) return add_task_file(stem_of(path), root);
    if (!root.IsObject() || is_task(root)) {
      throw InputError(path + ": expected a submission, {ID: [{\"attempt_1\": grid, ...}]}");
    }
    add_kaggle(root);
  }

  /// One bad file spoils only its own task. Objects without attempts, such as the `results.json` of
  /// ARC Prize's scorer, are passed over.
  void add_folder(const std::string& folder) {
    bool has_answers = false;
    for (const auto& [path, id] : find_task_files({folder})) {
      if (!lower_case(without_gz(path)).ends_with(".json")) continue;
      rapidjson::Document root;
      try {
        root = only_value(path, read_text(path));
      } catch (const InputError& error) {
        open_entry(id).faults.push_back({.task = id, .cause = error.what()});
        continue;
      }
      if (is_kaggle_submission(root)) {
        add_kaggle(root);
        has_answers = true;
      } else if (!root.IsObject() || holds_attempts(root)) {
        has_answers = has_answers || holds_attempts(root);
        add_task_file(id, root);
      }
    }
    if (has_answers) return;
    std::string message = folder + ": expected a submission, with a file ID.json for each task, ";
    message += "[{\"attempt_1\": grid, ...}]";
    if (!file_.empty() && !file_.begin()->second.faults.empty()) {
      message += "\n  " + file_.begin()->second.faults[0].text(folder);
    }
    throw InputError(message);
  }

  SubmissionFile finish() && {
    for (const auto& [id, times] : times_) {
      if (times == 1) continue;
      std::vector<SubmissionFault>& faults = file_[id].faults;
      faults.insert(faults.begin(),
                    {.task = id, .cause = "its ID appears " + count_of(times, "time")});
    }
    return std::move(file_);
  }

 private:
  /// Of several, Python reads the last.
  SubmittedTask& open_entry(const std::string& id) {
    ++times_[id];
    return file_[id] = {};
  }

  void add_kaggle(const Value& root) {
    for (const auto& [key, list] : root.GetObject()) {
      const std::string id(text_of(key));
      EntryReader(id, open_entry(id)).read_list(list, Layout::kKaggleList);
    }
  }

  /// A task with one test input may have its item without the list.
  void add_task_file(const std::string& id, rapidjson::Document& root) {
    Value list(rapidjson::kArrayType);
    const bool is_item = root.IsObject();
    if (is_item) list.PushBack(static_cast<Value&>(root), root.GetAllocator());
    EntryReader(id, open_entry(id)).read_list(is_item ? list : root, Layout::kNumbered);
  }

  void add_csv(const std::string& path, const std::string& text) {
    for_each_csv_row(path, text, [&](const std::string& output_id, std::string_view output) {
      const std::size_t last = std::min(output_id.rfind('_'), output_id.size());
      const auto test = number_after("_", std::string_view(output_id).substr(last));
      const std::string id = test ? output_id.substr(0, last) : output_id;
      if (test) return EntryReader(id, file_[id]).read_csv_field(output, *test + 1);
      file_[id].faults.push_back(
          {.task = id, .cause = "an output_id ends in its test input's number, as in ID_0"});
    });
  }

  SubmissionFile file_;
  std::map<std::string, std::size_t> times_;
};

}  // namespace

std::string SubmissionFault::text(const std::string& path) const {
  std::string place = path + ": task " + task;
  if (test > 0) place += ", test " + std::to_string(test);
  if (attempt > 0) place += ", attempt_" + std::to_string(attempt);
  if (row > 0) place += ", row " + std::to_string(row);
  if (column > 0) place += ", column " + std::to_string(column);
  return place + ": " + cause;
}

SubmissionFile parse_submission_file(const std::string& path, const std::string& text) {
  SubmissionReader reader;
  reader.add_file(path, text);
  return std::move(reader).finish();
}

SubmissionFile read_submission_file(const std::string& path) {
  std::error_code unknown;
  if (!std::filesystem::is_directory(path, unknown)) {
    return parse_submission_file(path, read_text(path));
  }
  SubmissionReader reader;
  reader.add_folder(path);
  return std::move(reader).finish();
}

}  // namespace arcbatt::io
