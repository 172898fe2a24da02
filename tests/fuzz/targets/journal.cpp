#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <optional>

#include "arc/input_error.hpp"
#include "cluster/journal/contents.hpp"
#include "io/evolve_file.hpp"
#include "io/program_file.hpp"
#include "io/results_file.hpp"
#include "io/solve_file.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace arcbatt::fuzz {
namespace {

namespace stored = cluster::journal;

/// A mutated frame fails its checksum, and would never reach the code that reads its payload.
std::vector<std::byte> with_right_checksums(std::span<const std::byte> bytes) {
  std::vector<stored::Frame> frames;
  bytes = bytes.subspan(std::min(bytes.size(), stored::kSignature.size()));
  while (bytes.size() >= sizeof(stored::Envelope)) {
    stored::Frame& frame = frames.emplace_back();
    std::uint64_t size = 0;
    std::memcpy(&size, bytes.data(), 8);
    std::memcpy(&frame.kind, &bytes[8], 8);
    std::memcpy(&frame.seconds, &bytes[16], 8);
    size = std::min(size, bytes.size() - sizeof(stored::Envelope));
    frame.payload = bytes.subspan(24, size);
    bytes = bytes.subspan(sizeof(stored::Envelope) + size);
  }
  return stored::file_of(frames);
}

std::optional<stored::Contents> accepted(std::span<const std::byte> file) {
  try {
    return stored::read_journal(file);
  } catch (const arc::InputError&) {
    return std::nullopt;
  }
}

template <class Job>
void write_outputs(const stored::Contents& contents, const auto& result) {
  const stored::Heading& heading = contents.heading;
  const io::Course course{contents.is_finished, contents.runs, contents.earlier_seconds,
                          contents.crashes.skipped()};
  const io::Provenance provenance{heading.command_line, heading.version, heading.seed, course};
  const auto summary = io::summarise(heading.set, result);
  require(summary.fitted <= heading.set.tasks.size(), "no more tasks are fitted than there are");
  if constexpr (std::is_same_v<Job, io::Run>) {
    io::submission_text(heading.questions, heading.set, result.records);
  } else {
    io::submission_text(heading.questions, heading.set, summary.answers);
    io::programs_text(heading.set.tasks, summary.answers);
  }
  const auto path =
      std::filesystem::temp_directory_path() / ("arcbatt-fuzz-" + std::to_string(getpid()) + ".h5");
  io::OutputFile file(path);
  io::write_results(file, Job{heading.set, result, summary, provenance}, contents.seconds);
  file.commit();
  require(std::filesystem::remove(path), "a journal that is read gives a results file");
}

}  // namespace

void journal(std::string_view bytes) {
  const auto file = std::as_bytes(std::span(bytes));
  accepted(file);
  const std::optional<stored::Contents> contents = accepted(with_right_checksums(file));
  if (!contents) return;
  switch (contents->heading.command) {
    case stored::Command::kRun: return write_outputs<io::Run>(*contents, contents->run);
    case stored::Command::kSolve: return write_outputs<io::Solve>(*contents, contents->solve);
    case stored::Command::kEvolve: return write_outputs<io::Evolve>(*contents, contents->evolve);
  }
}

}  // namespace arcbatt::fuzz
