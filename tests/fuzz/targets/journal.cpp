#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <optional>

#include "base/input_error.hpp"
#include "io/program_file.hpp"
#include "io/results/evolve_file.hpp"
#include "io/results/results_file.hpp"
#include "io/results/solve_file.hpp"
#include "jobs/journal/frames.hpp"
#include "jobs/journal/replay.hpp"
#include "jobs/journal/upgrade.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace arcbatt::fuzz {
namespace {

namespace stored = jobs::journal;

/// A mutated frame fails its checksum, and would never reach the code that reads its payload.
std::vector<std::byte> with_right_checksums(std::span<const std::byte> bytes) {
  const auto signature = bytes.first(stored::signature_of(bytes).size());
  std::vector<std::byte> file(signature.begin(), signature.end());
  bytes = bytes.subspan(signature.size());
  while (bytes.size() >= sizeof(stored::Envelope)) {
    stored::Frame frame;
    std::uint64_t size = 0;
    std::memcpy(&size, bytes.data(), 8);
    std::memcpy(&frame.kind, &bytes[8], 8);
    std::memcpy(&frame.seconds, &bytes[16], 8);
    size = std::min(size, bytes.size() - sizeof(stored::Envelope));
    frame.payload = bytes.subspan(24, size);
    bytes = bytes.subspan(sizeof(stored::Envelope) + size);
    stored::append_frame(file, frame);
  }
  return file;
}

std::optional<jobs::JobState> accepted(std::span<const std::byte> file) {
  try {
    const auto upgraded = stored::upgrade(file);
    return stored::replay(upgraded ? *upgraded : file);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

template <class View>
void write_outputs(const jobs::JobState& state, const View& view) {
  const jobs::Job& job = state.job;
  require(view.summary.fitted <= job.set.tasks.size(), "no more tasks are fitted than there are");
  if constexpr (std::is_same_v<View, io::Run>) {
    io::submission_text(job.questions, job.set, view.result.records);
  } else {
    io::submission_text(job.questions, job.set, view.summary.answers);
    io::programs_text(job.set.tasks, view.summary.answers);
  }
  const auto path =
      std::filesystem::temp_directory_path() / ("arcbatt-fuzz-" + std::to_string(getpid()) + ".h5");
  OutputFile file(path);
  io::write_results(file, view, state.seconds);
  file.commit();
  require(std::filesystem::remove(path), "a journal that is read gives a results file");
}

}  // namespace

void journal(std::string_view bytes) {
  const auto file = std::as_bytes(std::span(bytes));
  accepted(file);
  std::optional<jobs::JobState> state = accepted(with_right_checksums(file));
  if (!state) return;
  state->with_results(state->seconds, [&](const jobs::Results& results) {
    std::visit([&](const auto& view) { write_outputs(*state, view); }, results);
  });
}

}  // namespace arcbatt::fuzz
