#include "cli/config.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "base/input_error.hpp"
#include "io/settings_file.hpp"

namespace arcbatt::cli {
namespace {

constexpr const char* kConfig = "--config";

/// Without its groups of options, which CLI11 also keeps as subcommands.
std::vector<CLI::App*> commands_of(CLI::App& app) {
  return app.get_subcommands([](const CLI::App* inner) { return !inner->get_name().empty(); });
}

CLI::Option* option_named(CLI::App& command, std::string key) {
  std::ranges::replace(key, '_', '-');
  if (key == "config" || key == "help" || key == "version") return nullptr;
  if (CLI::Option* const option = command.get_option_no_throw("--" + key)) return option;
  for (char& letter : key) letter = std::toupper(letter, std::locale::classic());
  return command.get_option_no_throw(key);
}

bool any_command_takes(CLI::App& app, const std::string& key) {
  return option_named(app, key) != nullptr ||
         std::ranges::any_of(commands_of(app),
                             [&](CLI::App* inner) { return any_command_takes(*inner, key); });
}

/// The command whose section holds `setting`, or `program` for one above all sections.
CLI::App& section_of(const io::Setting& setting, CLI::App& program) {
  CLI::App* section = &program;
  for (const std::string& name : setting.section) {
    const std::vector<CLI::App*> commands = commands_of(*section);
    const auto at = std::ranges::find(commands, name, &CLI::App::get_name);
    if (at == commands.end()) throw CLI::ConfigError("[" + name + "] is not a command");
    section = *at;
  }
  return *section;
}

bool is_within(const CLI::App& command, const CLI::App& section) {
  return &command == &section ||
         (command.get_parent() != nullptr && is_within(*command.get_parent(), section));
}

void set_option(CLI::Option& option, const io::Setting& setting) {
  if (setting.values.empty()) return;
  if (option.get_items_expected_max() <= 1 && setting.values.size() > 1) {
    throw CLI::ConfigError(setting.name + " takes one value");
  }
  for (const std::string& value : setting.values) option.add_result(value);
  option.run_callback();
}

void apply(const std::vector<io::Setting>& settings, CLI::App& program, CLI::App& command) {
  std::map<CLI::Option*, const io::Setting*> chosen;
  for (const io::Setting& setting : settings) {
    CLI::App& section = section_of(setting, program);
    CLI::Option* const option = option_named(command, setting.name);
    const bool applies = is_within(command, section);
    // Another command may have the name, as `show` has --solver.
    if (applies && option == nullptr && option_named(command, setting.name + "s") != nullptr) {
      throw CLI::ConfigError("'" + setting.name + "' is not an option of " + command.get_name() +
                             "; did you mean '" + setting.name + "s'?");
    }
    if (!any_command_takes(section, setting.name)) {
      throw CLI::ConfigError("'" + setting.name + "' is not an option of " + section.get_name());
    }
    if (!applies || option == nullptr || option->count() > 0) continue;
    // An inner section comes after those around it.
    const io::Setting* const earlier = std::exchange(chosen[option], &setting);
    if (earlier != nullptr && earlier->section == setting.section) {
      throw CLI::ConfigError(setting.name + " is given twice");
    }
  }
  for (const auto& [option, setting] : chosen) set_option(*option, *setting);
}

void refuse_as_output(const std::string& config, CLI::App& command) {
  for (const char* name : {"output", "submission", "programs", "candidates", "steps", "journal"}) {
    const CLI::Option* const option = option_named(command, name);
    std::error_code absent;
    if (option != nullptr && option->count() > 0 &&
        std::filesystem::equivalent(option->results().back(), config, absent)) {
      throw CLI::ConfigError("cannot write: it is an input of this run");
    }
  }
}

void add_to_commands(CLI::App& program, CLI::App& app, const ReadText& read) {
  const std::vector<CLI::App*> commands = commands_of(app);
  for (CLI::App* const inner : commands) add_to_commands(program, *inner, read);
  if (!commands.empty()) return;
  const auto load = [&program, &app, read](const std::string& path) {
    try {
      apply(io::read_settings(path, read(path)), program, app);
      refuse_as_output(path, app);
    } catch (const CLI::ParseError& error) {
      throw InputError(path + ": " + error.what());
    }
  };
  app.add_option_function<std::string>(kConfig, load, "Take further options from a TOML file")
      ->type_name("FILE")
      ->group("Options");
}

}  // namespace

void add_config_options(CLI::App& program, const ReadText& read) {
  add_to_commands(program, program, read);
}

}  // namespace arcbatt::cli
