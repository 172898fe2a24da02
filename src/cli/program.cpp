#include "cli/program.hpp"

#include <exception>

#include "base/input_files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "cli/parse.hpp"
#include "cli/version.hpp"
#include "cluster/mpi_group.hpp"

namespace arcbatt::cli {
namespace {

constexpr std::string_view kPlainCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";

std::string shell_word(std::string_view word) {
  if (!word.empty() && word.find_first_not_of(kPlainCharacters) == std::string_view::npos) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

/// The command line, as it could be typed again.
std::string command_line(int argc, const char* const* argv) {
  std::string line = shell_word(argv[0]);
  for (int i = 1; i < argc; ++i) line.append(" ").append(shell_word(argv[i]));
  return line;
}

int dispatch(const Context& context, int argc, const char* const* argv) {
  Command command;
  std::string config;
  context.world.on_root([&] {
    command = parse(argc, argv, [&](const std::string& path) {
      return config = read_text(path, kConfigFileLimit);
    });
  });
  context.world.everyone().broadcast(config);
  context.world.together([&] {
    if (context.world.is_root()) return;
    command = parse(argc, argv, [&](const std::string& /*path*/) { return config; });
  });
  const auto carry_out = [&]<class Arguments>(const Arguments& arguments) {
    if constexpr (!std::is_base_of_v<JobArguments, Arguments>) release_stop_signals();
    return execute(context, arguments);
  };
  return std::visit(carry_out, command);
}

}  // namespace

int execute(const Context& context, const Notice& notice) {
  context.world.on_root([&] { print(notice.text); });
  return 0;
}

int run_program(int argc, const char* const* argv) {
  hold_stop_signals();
  try {
    cluster::World world(cluster::join_ranks);
    catch_stop_signals();
    const Context context{world, command_line(argc, argv), version_number()};
    return world.run([&] { return dispatch(context, argc, argv); }, say_error);
  } catch (const std::exception& error) {
    say_error(error.what());
    return 1;
  }
}

}  // namespace arcbatt::cli
