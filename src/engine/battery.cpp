#include "engine/battery.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "base/input_files.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"

namespace arcbatt::engine {
namespace {

constexpr std::string_view kEmbeddedBattery =
#include "embedded/battery.dsl.inc"
    ;

/// The task that a function of this name, in this file, was written for. Empty if there is none.
std::string own_task(std::string_view name, const std::filesystem::path& file) {
  for (const std::string_view prefix : {"solve_", "verify_"}) {
    if (name.starts_with(prefix)) return std::string(name.substr(prefix.size()));
  }
  if (name != "solve") return {};
  for (auto folder = std::filesystem::absolute(file).lexically_normal().parent_path();
       folder.has_filename(); folder = folder.parent_path()) {
    if (folder.filename().string().starts_with("solve_"))
      return own_task(folder.filename().string(), {});
  }
  const std::string stem = stem_of(file);
  const bool is_general =
      stem == "solve" || stem == "solver" || stem == "solution" || stem == "main";
  return is_general ? folder_name_of(file) : stem;
}

/// What is inside a Markdown code block, on the same lines.
std::string_view without_fences(std::string_view text) {
  const std::size_t start = text.find('\n');
  const std::size_t end = text.rfind("```");
  const bool is_fenced = text.starts_with("```") && start < end && end != std::string_view::npos;
  return is_fenced ? text.substr(start, end - start) : text;
}

/// The function that a program's text stands for. Throws `lang::SourceError`.
lang::Function main_function(lang::File& file, std::string_view text) {
  if (file.functions.empty()) {
    text = without_fences(text);
    lang::Function function;
    function.result = lang::parse_expression(text);
    function.name = function.result.token;
    function.name.text = "solve";
    function.parameters.push_back({"I", {}, {}});
    function.source = text;
    return function;
  }
  const auto solver =
      std::find_if(file.functions.rbegin(), file.functions.rend(),
                   [](const lang::Function& one) { return one.name.text.starts_with("solve"); });
  return std::move(solver == file.functions.rend() ? file.functions.back() : *solver);
}

}  // namespace

lang::File parse_source(const SourceFile& source) {
  lang::File file = lang::parse_file(source.text);
  if (source.is_one_program) file.functions = {main_function(file, source.text)};
  return file;
}

bool is_differ(std::string_view name) { return name == "differ" || name.starts_with("differ_"); }

class Battery::Loader {
 public:
  static void add(Battery& battery, const SourceFile& source);
};

Battery::Battery(std::span<const SourceFile> files) : module_(std::make_shared<lang::Module>()) {
  for (const SourceFile& file : files) {
    if (!file.is_one_program) {
      Loader::add(*this, file);
      continue;
    }
    const auto name_task = [&](auto& function) {
      if (function.task_id.empty()) function.task_id = own_task(function.name, file.path);
    };
    if (add_program(file.text, file.path, file.task_id)) {
      name_task(solvers_.back());
      solvers_.back().label = solvers_.back().name + " (" + file.path + ")";
    } else {
      name_task(rejections_.back());
    }
  }
  std::unordered_map<std::string_view, int> copies(solvers_.size());
  for (const Solver& solver : solvers_) ++copies[solver.name];
  for (Solver& solver : solvers_) {
    if (!solver.label.empty()) continue;
    solver.label = solver.name;
    if (copies[solver.name] > 1)
      solver.label += " (" + solver.path + ":" + std::to_string(solver.line) + ")";
  }
}

void Battery::Loader::add(Battery& battery, const SourceFile& source) {
  const lang::Outline file = lang::parse_outline(source.text);
  const lang::FileScope scope = lang::scope_of(file);
  for (const std::string& error : file.errors) {
    battery.rejections_.push_back({source.path, {}, {}, source.path + ":" + error});
  }
  lang::for_each_function(source.text, [&](const lang::Function& function) {
    const std::string name(function.name.text);
    if (is_differ(name)) return;
    const std::string task = own_task(name, source.path);
    std::string error = function.error;
    try {
      if (error.empty()) {
        battery.solvers_.push_back({name, task, source.path, static_cast<int>(function.name.line),
                                    std::string(function.source),
                                    battery.module_->add(function, scope)});
      }
    } catch (const lang::SourceError& bad) {
      error = bad.what();
    }
    if (!error.empty())
      battery.rejections_.push_back({source.path, name, task, source.path + ":" + error});
  });
}

bool Battery::add_program(std::string_view text, const std::string& path,
                          const std::string& task_id) {
  lang::File file = lang::parse_file(text);
  const lang::FileScope scope = lang::scope_of(file);
  std::string name;
  std::string error;
  try {
    if (text.find('\0') != std::string_view::npos) {
      error = file.errors.front();
    } else if (file.functions.empty() && !file.globals.empty()) {
      error = "1:1: assignments need a function around them, such as `def solve(I):`";
    } else {
      const lang::Function function = main_function(file, text);
      name = function.name.text;
      error = function.error;
      if (error.empty()) {
        solvers_.push_back({name, task_id, path, static_cast<int>(function.name.line),
                            std::string(function.source), module_->add(function, scope), name});
        return true;
      }
    }
  } catch (const lang::SourceError& bad) {
    error = bad.what();
  }
  rejections_.push_back({path, name, task_id, path + ":" + error});
  return false;
}

void Battery::keep(std::span<const std::size_t> positions) {
  std::vector<Solver> kept;
  kept.reserve(positions.size());
  for (const std::size_t position : positions) kept.push_back(std::move(solvers_.at(position)));
  solvers_ = std::move(kept);
}

SourceFile embedded_battery() { return {"<embedded>", std::string(kEmbeddedBattery)}; }

}  // namespace arcbatt::engine
