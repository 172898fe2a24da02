// For launch/bench scale. It takes JOURNAL TASKS SIZE RANKS LATENCY CHUNK BYTE, where SIZE is the
// copies of the battery for `run` and the seconds a task for `solve`. It prints JSON.
#include <iostream>
#include <string>

#include "base/input_error.hpp"
#include "bench/programs/recorded_jobs.hpp"
#include "jobs/journal/payloads.hpp"
#include "jobs/journal/replay.hpp"

namespace arcbatt::scale {
namespace {

namespace journal = jobs::journal;

Replayed replay(const std::string& path, std::uint32_t tasks, double size, const Cluster& cluster) {
  const jobs::JobState state = journal::load(path);
  if (state.job.command == jobs::Command::kRun)
    return replay_run(state, tasks, static_cast<std::uint32_t>(size), cluster);
  journal::JournalFile file(path);
  journal::Findings records;
  for (const journal::Frame& frame : journal::frames_of(file.bytes()).whole) {
    if (frame.kind == journal::Kind::kFindings)
      std::ranges::move(journal::decode<journal::Findings>(frame.payload),
                        std::back_inserter(records));
  }
  return replay_solve(records, tasks, size, cluster);
}

}  // namespace
}  // namespace arcbatt::scale

int main(int count, char** words) {
  try {
    if (count != 8) throw arcbatt::InputError("it takes seven arguments");
    const auto [outcome, useful, held_bytes] = arcbatt::scale::replay(
        words[1], std::stoul(words[2]), std::stod(words[3]),
        {std::stoi(words[4]), {std::stod(words[5]), std::stod(words[6]), std::stod(words[7])}});
    std::cout << R"({"seconds": )" << outcome.seconds << R"(, "useful": )" << useful
              << R"(, "serving": )" << outcome.serving << R"(, "chunks": )" << outcome.chunks
              << R"(, "result_bytes": )" << outcome.result_bytes << R"(, "held_bytes": )"
              << held_bytes << "}\n";
  } catch (const std::exception& error) {
    std::cerr << "replay: " << error.what() << '\n';
    return 2;
  }
}
