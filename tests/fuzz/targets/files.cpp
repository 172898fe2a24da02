#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/input_files.hpp"
#include "io/program_list.hpp"
#include "io/submission.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace arcbatt::fuzz {
namespace {

constexpr SizeLimit kSmallFile{1, "a fuzzer's file"};

/// What `read` gives, unless it refuses the input, which it must do by name.
template <class Read>
auto read_or_refused(const std::string& folder, const Read& read)
    -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError& error) {
    require(std::string_view(error.what()).starts_with(folder), "a message starts with its file");
    return std::nullopt;
  }
}

void read_as_tasks(const std::string& folder) {
  io::TaskSources sources{{folder}, {}, {}, [](const std::string&) {}};
  read_or_refused(folder, [&] { return io::load_all_tasks(sources); });
  sources.is_checked = [](const std::string&) { return true; };
  const auto set = read_or_refused(folder, [&] { return io::load_tasks(sources); });
  for (std::size_t n = 0; set && n < set->tasks.size(); ++n) {
    const arc::Task& task = set->tasks[n];
    require(!task.demos.empty() && task.test_inputs.size() == set->solutions[n].size(),
            "a task has demos, and room for each test output");
    require(std::ranges::all_of(task.demos, arc::is_picture, &arc::Pair::input) &&
                std::ranges::all_of(task.demos, arc::is_picture, &arc::Pair::output) &&
                std::ranges::all_of(task.test_inputs, arc::is_picture),
            "a task's grids are pictures");
  }
}

void read_as_submission(const std::string& path) {
  const auto submission =
      read_or_refused(path, [&] { return io::read_submission(path, [](const std::string&) {}); });
  if (!submission) return;
  const std::string text =
      io::submission_text({}, {}, std::span<const engine::TaskRecord>(), *submission);
  require(io::parse_submission(path, text) == *submission,
          "a submission that is read can be written as Kaggle's, and read again");
}

}  // namespace

void files(std::string_view bytes) {
  namespace fs = std::filesystem;
  const std::string folder =
      fs::temp_directory_path() / ("arcbatt-fuzz-" + std::to_string(getpid()));
  const std::string path = folder + "/a/task.json";
  fs::create_directories(folder + "/a");
  std::ofstream(path, std::ios::binary) << bytes;
  const auto text = read_or_refused(folder, [&] { return read_text(path, kSmallFile); });
  if (text) {
    require(text->size() <= 2 * kSmallFile.mebibytes << 20, "a file expands only to its limit");
    read_as_tasks(folder);
    read_as_submission(path);
    read_as_submission(folder);
    read_or_refused(folder, [&] { return io::sources_in(path, *text); });
  }
  if (!bytes.starts_with("\x1F\x8B")) {
    gzFile zipped = gzopen(path.c_str(), "wb1");
    gzwrite(zipped, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(zipped);
    require(read_or_refused(folder, [&] { return read_text(path, kSmallFile); }) == text,
            "a file reads alike when it is gzipped");
  }
  fs::remove_all(folder);
}

}  // namespace arcbatt::fuzz
