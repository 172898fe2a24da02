#include "engine/battery.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "base/input_files.hpp"
#include "lang/loader.hpp"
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
  if (name != "solve" && name != "verify" && name != "transform" && name != "transform_grid")
    return {};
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

}  // namespace

lang::File parse_source(const SourceFile& source) {
  lang::File file = lang::parse_file(source.text);
  if (source.is_one_program && file.functions.empty()) {
    file.functions = {lang::function_of_expression(source.text)};
  }
  return file;
}

bool is_differ(std::string_view name) { return name == "differ" || name.starts_with("differ_"); }

class Battery::Loader {
 public:
  /// Returns whether it is a solver.
  static bool add(Battery& battery, const lang::Loaded& loaded, const std::string& path,
                  const std::string& task_id) {
    if (loaded.error.empty()) {
      battery.solvers_.push_back({loaded.name, task_id, path, static_cast<int>(loaded.line),
                                  std::string(loaded.source), loaded.program});
    } else {
      battery.rejections_.push_back({path, loaded.name, task_id, path + ":" + loaded.error});
    }
    return loaded.error.empty();
  }
};

Battery::Battery(std::span<const SourceFile> files) : module_(std::make_shared<lang::Module>()) {
  lang::Loader loader(*module_);
  std::vector<lang::Loader::Text> texts;
  texts.reserve(files.size());
  for (const SourceFile& file : files)
    texts.push_back(loader.open(file.path, file.text, file.is_one_program));
  for (std::size_t n = 0; n < files.size(); ++n) {
    const SourceFile& file = files[n];
    if (file.is_one_program) {
      const lang::Loaded loaded = loader.load_program(texts[n]);
      const std::string task =
          file.task_id.empty() ? own_task(loaded.name, file.path) : file.task_id;
      if (Loader::add(*this, loaded, file.path, task))
        solvers_.back().label = loaded.name + " (" + file.path + ")";
    } else if (file.task_id != SourceFile::kImportedOnly) {
      for (const lang::Loaded& loaded : loader.load_file(texts[n], std::not_fn(is_differ))) {
        Loader::add(*this, loaded, file.path, own_task(loaded.name, file.path));
      }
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

bool Battery::add_program(std::string_view text, const std::string& path,
                          const std::string& task_id) {
  lang::Loader loader(*module_);
  if (!Loader::add(*this, loader.load_program(loader.open(path, text, true)), path, task_id))
    return false;
  solvers_.back().label = solvers_.back().name;
  return true;
}

void Battery::keep(std::span<const std::size_t> positions) {
  std::vector<Solver> kept;
  kept.reserve(positions.size());
  for (const std::size_t position : positions) kept.push_back(std::move(solvers_.at(position)));
  solvers_ = std::move(kept);
}

SourceFile embedded_battery() { return {"<embedded>", std::string(kEmbeddedBattery)}; }

}  // namespace arcbatt::engine
