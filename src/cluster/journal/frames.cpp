#include "cluster/journal/frames.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <string>

#include "arc/input_error.hpp"
#include "io/digest.hpp"

namespace arcbatt::cluster::journal {
namespace {

static_assert(std::endian::native == std::endian::little, "values are stored as they lie");

struct Head {
  std::uint64_t size;
  Kind kind;
  double seconds;
};

std::string_view start_of(std::span<const std::byte> file) {
  return {reinterpret_cast<const char*>(file.data()), std::min(file.size(), kSignature.size())};
}

std::optional<Frame> first_frame(std::span<const std::byte> bytes) {
  if (bytes.size() < sizeof(Envelope)) return std::nullopt;
  Head head{};
  std::memcpy(&head, bytes.data(), sizeof head);
  if (head.size > bytes.size() - sizeof(Envelope)) return std::nullopt;
  const Frame frame{head.kind, head.seconds, bytes.subspan(sizeof head, head.size)};
  const auto checksum = envelope_of(frame).checksum;
  const auto stored = bytes.subspan(sizeof head + head.size, checksum.size());
  return std::ranges::equal(stored, checksum) ? std::optional(frame) : std::nullopt;
}

}  // namespace

Envelope envelope_of(const Frame& frame) {
  Envelope envelope{};
  envelope.head =
      std::bit_cast<decltype(envelope.head)>(Head{frame.payload.size(), frame.kind, frame.seconds});
  envelope.checksum = std::bit_cast<decltype(envelope.checksum)>(
      io::checksum(frame.payload, io::checksum(envelope.head, 0)));
  return envelope;
}

Frames frames_of(std::span<const std::byte> file, std::size_t most) {
  const std::string_view start = start_of(file);
  if (!is_journal(file)) throw arc::InputError("it is not a journal");
  if (!kSignature.starts_with(start)) {
    throw arc::InputError("the journal is in a format that this arcbatt does not read");
  }
  Frames frames{{}, start.size()};
  while (const std::optional<Frame> frame = first_frame(file.subspan(frames.end))) {
    frames.whole.push_back(*frame);
    frames.end += sizeof(Envelope) + frame->payload.size();
    if (frames.whole.size() == most) break;
  }
  return frames;
}

std::vector<std::byte> file_of(std::span<const Frame> frames) {
  std::vector<std::byte> file;
  const auto add = [&](std::span<const std::byte> part) {
    std::ranges::copy(part, std::back_inserter(file));
  };
  add(std::as_bytes(std::span(kSignature)));
  for (const Frame& frame : frames) {
    const Envelope envelope = envelope_of(frame);
    add(envelope.head);
    add(frame.payload);
    add(envelope.checksum);
  }
  return file;
}

bool is_journal(std::span<const std::byte> file) {
  return kSignature.starts_with(start_of(file).substr(0, kSignature.rfind(' ') + 1));
}

bool is_of_this_version(std::span<const std::byte> file) { return start_of(file) == kSignature; }

bool is_delivered(std::span<const std::byte> file) {
  if (!is_of_this_version(file) || file.size() < sizeof(Envelope)) return false;
  const std::optional<Frame> last = first_frame(file.last(sizeof(Envelope)));
  return last && last->kind == Kind::kDelivered;
}

}  // namespace arcbatt::cluster::journal
