#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arc/grid.hpp"

// Anybody's submission, with all its faults. The forms are Kaggle's JSON, Kaggle's CSV of 2020, and
// a JSON file for each task. For the answers alone, see `read_submission`.
namespace arcbatt::io {

/// The numbers count from 1, and are 0 where the fault is in something larger.
struct SubmissionFault {
  std::string task;
  std::size_t test = 0;
  std::size_t attempt = 0;
  std::size_t row = 0;
  std::size_t column = 0;
  std::string cause{};
  bool is_of_form = false;  ///< Kaggle would mind it, but it is clear what was answered.

  /// "PATH: task ID, test 1, attempt_2: CAUSE".
  [[nodiscard]] std::string text(const std::string& path) const;
};

/// For one test input. A grid is empty where it is missing or has a fault.
struct SubmittedAnswers {
  std::array<arc::Grid, 2> counted;
  std::vector<arc::Grid> further;  ///< The third attempt and later ones, where the form has them.

  /// What a file of candidates says of a grid.
  struct Claim {
    std::optional<double> confidence;
    std::string program;
  };
  std::vector<Claim> claims{};  ///< For each attempt, or for none.
};

struct SubmittedTask {
  enum class Layout : std::uint8_t {
    kUnreadable,
    kKaggleList,  ///< An item for each test input, in order.
    kNumbered,    ///< Each answer may say which test input it is for.
  };

  Layout layout = Layout::kUnreadable;
  std::map<std::size_t, SubmittedAnswers> tests;  ///< From 0.
  std::vector<SubmissionFault> faults;
};

/// By task ID.
using SubmissionFile = std::map<std::string, SubmittedTask>;

/// `path` is a file or a folder. Throws `InputError` only if it is no submission at all.
SubmissionFile read_submission_file(const std::string& path);

/// The same for one file's UTF-8 `text`, whose form is told by its content.
SubmissionFile parse_submission_file(const std::string& path, const std::string& text);

}  // namespace arcbatt::io
