#include "jobs/job.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "base/input_error.hpp"

namespace arcbatt::jobs {
namespace {

std::string change(const std::string& name, const std::string& then, const std::string& now) {
  return name + " was " + then + " and is now " + now;
}

std::string count_change(const std::string& things, std::size_t then, std::size_t now) {
  return change("the number of " + things, std::to_string(then), std::to_string(now));
}

std::string task_difference(const Job& then, const Job& now) {
  const std::vector<arc::Task>& tasks = now.set.tasks;
  if (then.set.tasks.size() != tasks.size()) {
    return count_change("tasks", then.set.tasks.size(), tasks.size());
  }
  for (std::size_t n = 0; n < tasks.size(); ++n) {
    const std::string& id = tasks[n].id;
    if (!io::find_task(then.set, id)) return "the tasks now include " + id;
    if (then.set.tasks[n].id != id) continue;
    if (then.set.tasks[n] != tasks[n]) return "task " + id + " has other grids";
    if (then.set.solutions[n] != now.set.solutions[n]) return "task " + id + " has other solutions";
  }
  return then.questions == now.questions ? "" : "the tasks outside the selection differ";
}

std::string file_difference(const std::string& option, std::span<const engine::SourceFile> then,
                            std::span<const engine::SourceFile> now) {
  if (then.size() != now.size()) return count_change(option + " files", then.size(), now.size());
  for (std::size_t n = 0; n < now.size(); ++n) {
    if (then[n].text != now[n].text) return option + " " + now[n].path + " has other text";
  }
  return {};
}

}  // namespace

std::string name_of(Command command) {
  constexpr std::array kNames{"run", "solve", "evolve"};
  return kNames.at(static_cast<std::size_t>(command));
}

engine::Battery battery_of(const Job& job) {
  engine::Battery battery(job.solvers);
  const std::size_t loaded = battery.solvers().size();
  const bool has_sample = !job.kept || job.kept->empty() || job.kept->back() < loaded;
  if (has_sample && job.kept) battery.keep(*job.kept);
  if (!has_sample || battery.solvers().empty()) {
    throw InputError("this arcbatt does not load the job's solvers");
  }
  return battery;
}

std::string setting_text(double number) {
  if (std::isinf(number)) return "not given";
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.15g", number);
  return text.data();
}

bool inherit_solvers(const Job& then, Job& now, std::optional<std::size_t> own_library) {
  const std::size_t file = own_library.value_or(0);
  if (file >= std::min(then.solvers.size(), now.solvers.size())) return false;
  const std::string embedded = engine::embedded_battery().path;
  const bool is_embedded = then.solvers[0].path == embedded && now.solvers[0].path == embedded;
  if ((!own_library && !is_embedded) || then.solvers[file].text == now.solvers[file].text) {
    return false;
  }
  now.solvers[file] = then.solvers[file];
  now.kept = then.kept;
  return true;
}

std::string differences(const Job& then, const Job& now) {
  if (then.command != now.command) {
    return change("the command", name_of(then.command), name_of(now.command));
  }
  std::vector<std::string> parts{task_difference(then, now),
                                 file_difference("--solvers", then.solvers, now.solvers),
                                 file_difference("--differs", then.differs, now.differs)};
  for (const auto& [name, value] : now.settings) {
    const auto old = then.settings.find(name);
    if (old != then.settings.end() && old->second != value) {
      parts.push_back(change(name, old->second, value));
    }
  }
  std::erase(parts, "");
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : "; ").append(part);
  return text;
}

}  // namespace arcbatt::jobs
