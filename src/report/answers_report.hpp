#pragma once

#include <string>
#include <vector>

#include "explain/explanation.hpp"
#include "io/answer_sheet.hpp"
#include "io/json/writer.hpp"
#include "report/value_drawing.hpp"

// A task's answers, with their confidences and programs.
namespace arcbatt::report {

/// A step of a program, and its value on one input.
struct PicturedStep {
  explain::Step step;
  ValueDrawing value;  ///< Without a summary where it has none.
};

std::vector<PicturedStep> pictured_steps(const std::string& source, const arc::Task& task,
                                         const arc::Grid& input);

struct AnsweredTask {
  const arc::Task& task;
  const arc::Solution& solution;
  io::TaskAnswers answers;
  std::vector<std::size_t> tests{};  ///< Those to show, from 1. None means all.
  bool has_steps = false;            ///< Whether to draw those of each program.
};

/// "97%". What is neither certain nor impossible is not rounded to look so.
std::string confidence_text(double confidence);

std::string answers_text(const AnsweredTask& answered, const Terminal& terminal);
void add_answers(io::JsonWriter& json, const AnsweredTask& answered);

}  // namespace arcbatt::report
