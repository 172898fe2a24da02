#pragma once

#include <functional>
#include <string>
#include <string_view>

// The submissions of Kaggle's 2020 competition, whose columns are `output_id` and `output`.
namespace arcbatt::io {

/// Whether `text` is no JSON, and has the first of those columns near its start or a CSV's name.
bool is_submission_csv(const std::string& path, std::string_view text);

/// Gives each row's two fields to `take`. Throws `InputError`, with the line.
void for_each_csv_row(const std::string& path, std::string text,
                      const std::function<void(const std::string&, std::string_view)>& take);

}  // namespace arcbatt::io
