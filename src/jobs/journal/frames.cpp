#include "jobs/journal/frames.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <string>

#include "base/input_error.hpp"
#include "io/results/digest.hpp"

namespace arcbatt::jobs::journal {
namespace {

static_assert(std::endian::native == std::endian::little, "a frame's head is copied as it lies");

struct Head {
  std::uint64_t size;
  Kind kind;
  double seconds;
};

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
  if (!is_journal(file)) throw InputError("it is not a journal");
  if (!kSignature.starts_with(signature_of(file))) {
    throw InputError("the journal is in a format that this arcbatt does not read");
  }
  return frames_after_signature(file, most);
}

Frames frames_after_signature(std::span<const std::byte> file, std::size_t most) {
  Frames frames{{}, signature_of(file).size()};
  while (const std::optional<Frame> frame = first_frame(file.subspan(frames.end))) {
    frames.whole.push_back(*frame);
    frames.end += sizeof(Envelope) + frame->payload.size();
    if (frames.whole.size() == most) break;
  }
  return frames;
}

std::vector<std::byte> file_of(std::span<const Frame> frames) {
  const auto signature = std::as_bytes(std::span(kSignature));
  std::vector<std::byte> file(signature.begin(), signature.end());
  for (const Frame& frame : frames) append_frame(file, frame);
  return file;
}

void append_frame(std::vector<std::byte>& file, const Frame& frame) {
  const Envelope envelope = envelope_of(frame);
  using Part = std::span<const std::byte>;
  for (const Part part : {Part(envelope.head), frame.payload, Part(envelope.checksum)}) {
    std::ranges::copy(part, std::back_inserter(file));
  }
}

std::string_view signature_of(std::span<const std::byte> file) {
  return {reinterpret_cast<const char*>(file.data()), std::min(file.size(), kSignature.size())};
}

bool is_journal(std::span<const std::byte> file) {
  return kSignature.starts_with(signature_of(file).substr(0, kSignature.rfind(' ') + 1));
}

bool is_torn_heading(std::span<const std::byte> file) {
  if (file.size() < kSignature.size() + sizeof(Envelope)) return true;
  std::uint64_t size = 0;
  std::memcpy(&size, &file[kSignature.size()], sizeof size);
  return signature_of(file).ends_with('\n') && size < std::uint64_t{1} << 40 &&
         size > file.size() - kSignature.size() - sizeof(Envelope);
}

bool is_delivered(std::span<const std::byte> file) {
  if (file.size() < sizeof(Envelope)) return false;
  const std::optional<Frame> last = first_frame(file.last(sizeof(Envelope)));
  return last && last->kind == Kind::kDelivered;
}

}  // namespace arcbatt::jobs::journal
