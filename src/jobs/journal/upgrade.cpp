// All that is known of version 1, which stored structs as they lay in the memory of release 0.1.0
// on a 64-bit little-endian machine. Its layouts are spelt out here, so that no live struct is
// bound by them. Lists, texts and maps start with their length in 8 bytes.
#include "jobs/journal/upgrade.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "jobs/journal/cbor.hpp"
#include "jobs/journal/frames.hpp"

namespace arcbatt::jobs::journal {
namespace {

constexpr std::string_view kFirstSignature = "arcbatt journal 1\n";

/// A layout has a letter for each field, in order:
///
///   1 2 4 8  an unsigned integer of so many bytes     i  a signed one of 4
///   f d      a float, a double                        b  a truth value
///   t        a text                                   g  a stage of the search
///   .        a byte of padding                        S  statistics
///   (...)    a record                                 *x a list of x
///   ?x       a byte, and then x unless it is 0        :x a map from texts to x
///   -x       an x that version 2 does not keep        _  an empty list that it adds
struct FirstLayouts {
  std::string grid = "(iit)";
  std::string grids = "*" + grid;
  std::string sources = "*(ttbt)";
  std::string ancestry = "(tt*848)";
  std::string entries = "*(t(448)48*(t4)" + ancestry + ")";
  std::string shelves = "*(tt4" + entries + ")";
  std::string candidates = "*(tgf4f" + grids + ")";
  std::string effort = "*(ititttt(ddddd)8S*(8ddd8))S8:8";
  std::string round = "(888d8d)";
  std::string generations = "*(88888)";
  std::string migrants = "*(4bt8" + ancestry + ")";

  std::string heading = "(1-*ttt8:t*(t*(" + grid + grid + ")" + grids + ")**?" + grid + "-*t:8" +
                        sources + "?*8" + sources + "-*t_" + shelves + entries + ")";
  std::string attempts = "*(4ib" + grids + grids + "*(4444ff4221...)*(f1...)*2d(8888))";
  std::string findings = "*(448" + candidates + "8bd)";
  std::string ending = "(b" + effort + ")";
  std::string results = shelves + "*(" + candidates + "8-8d-b-b-8-d)-*" + round + "-(" + effort +
                        ")" + generations + "*(88dd8d)";
  std::string evolution = "(b8" + generations + migrants + migrants + ")";
};

/// Reads version 1, and writes the same values as version 2.
class Transcoder {
 public:
  explicit Transcoder(std::span<const std::byte> payload) : rest_(payload) {}

  template <class Number>
  Number read() {
    Number number{};
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }
  std::span<const std::byte> read_text() { return take(read<std::uint64_t>()); }

  void copy(std::string_view layout, CborWriter& out) {
    for (; !layout.empty(); layout.remove_prefix(length_of(layout))) copy_field(layout, out);
  }
  void skip(std::string_view layout) {
    CborWriter nowhere;
    copy(layout, nowhere);
  }
  Bytes finish(CborWriter& out) const {
    require(rest_.empty(), "a size");
    return out.take();
  }

 private:
  /// Of the first field's layout.
  static std::size_t length_of(std::string_view layout) {
    if (std::string_view("*?:-").find(layout[0]) != std::string_view::npos) {
      return 1 + length_of(layout.substr(1));
    }
    std::size_t end = 1;
    if (layout[0] != '(') return end;
    while (layout[end] != ')') end += length_of(layout.substr(end));
    return end + 1;
  }

  static void put_text(std::string_view text, CborWriter& out) {
    out.bytes(std::as_bytes(std::span(text)));
  }

  void copy_field(std::string_view layout, CborWriter& out) {
    constexpr std::array kStages{"battery", "enumeration", "composition",
                                 "rules",   "views",       "evolution"};
    const std::string_view inner = layout.substr(1, length_of(layout) - 1);
    switch (layout[0]) {
      case '1': return out.head(Major::kUnsigned, read<std::uint8_t>());
      case '2': return out.head(Major::kUnsigned, read<std::uint16_t>());
      case '4': return out.head(Major::kUnsigned, read<std::uint32_t>());
      case '8': return out.head(Major::kUnsigned, read<std::uint64_t>());
      case 'i': return out.integer(read<std::int32_t>());
      case 'f': return out.real(read<float>());
      case 'd': return out.real(read<double>());
      case 'b': return out.simple(read<std::uint8_t>() != 0 ? Simple::kTrue : Simple::kFalse);
      case 't': return out.bytes(read_text());
      case 'g': {
        const auto stage = read<std::uint8_t>();
        require(stage < kStages.size(), "a stage");
        return put_text(kStages[stage], out);
      }
      case '_': return out.head(Major::kArray, 0);
      case '.': take(1); return;
      case 'S': return copy_statistics(out);
      case '(': return copy_record(inner.substr(0, inner.size() - 1), out);
      case '?': return read<std::uint8_t>() != 0 ? copy(inner, out) : out.simple(Simple::kNull);
      case '-': return skip(inner);
      default: return copy_items(inner, layout[0] == ':', out);
    }
  }

  void copy_record(std::string_view layout, CborWriter& out) {
    std::size_t fields = 0;
    for (std::string_view rest = layout; !rest.empty(); rest.remove_prefix(length_of(rest))) {
      fields += rest[0] == '.' || rest[0] == '-' ? 0 : 1;
    }
    out.head(Major::kArray, fields);
    copy(layout, out);
  }

  void copy_items(std::string_view layout, bool has_keys, CborWriter& out) {
    const auto count = read<std::uint64_t>();
    out.head(has_keys ? Major::kMap : Major::kArray, count);
    for (std::uint64_t n = 0; n < count; ++n) {
      if (has_keys) out.bytes(read_text());
      copy(layout, out);
    }
  }

  void copy_statistics(CborWriter& out) {
    constexpr std::array kNames{
        "cpu_kernel_calls",     "gpu_kernel_calls",    "cpu_o_g_grids",
        "gpu_o_g_grids",        "shared_hits",         "cpu_tape_evaluations",
        "gpu_tape_evaluations", "left_board",          "interpreted_evaluations",
        "lowering_seconds",     "kernel_seconds",      "tape_seconds",
        "interpreter_seconds",  "device_start_seconds"};
    out.head(Major::kArray, 3);
    out.head(Major::kMap, kNames.size());
    for (const char* name : kNames) {
      put_text(name, out);
      copy("8", out);
    }
    copy(":(88):(88)", out);
  }

  std::span<const std::byte> take(std::uint64_t size) {
    require(size <= rest_.size(), "a size");
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  std::span<const std::byte> rest_;
};

Bytes transcode(std::span<const std::byte> payload, std::string_view layout) {
  Transcoder in(payload);
  CborWriter out;
  in.copy(layout, out);
  return in.finish(out);
}

/// Version 1 has them once, after the heading's command.
Bytes primitives_of(std::span<const std::byte> heading) {
  CborWriter out;
  Transcoder(heading).copy("-1(*t)", out);
  return out.take();
}

Bytes upgrade_deal(std::span<const std::byte> payload) {
  Transcoder in(payload);
  CborWriter out;
  out.head(Major::kArray, 3);
  in.copy("8*4", out);
  // A unit that was alone has no count of kills for memory: an empty record.
  in.read<std::uint8_t>() != 0 ? out.head(Major::kArray, 0) : out.simple(Simple::kNull);
  return in.finish(out);
}

/// Without its populations, which only the search of 0.1.0 could go on with.
Bytes upgrade_checkpoint(std::span<const std::byte> payload, const FirstLayouts& layouts) {
  Transcoder in(payload);
  CborWriter out;
  out.head(Major::kArray, 6);
  in.copy(layouts.results + "-8", out);
  out.head(Major::kUnsigned, 0);
  out.bytes(transcode(in.read_text(), layouts.evolution));
  return in.finish(out);
}

}  // namespace

std::optional<Bytes> upgrade(std::span<const std::byte> file) {
  if (signature_of(file) != kFirstSignature) return std::nullopt;
  const FirstLayouts layouts;
  const Frames old = frames_after_signature(file);
  Bytes upgraded = file_of({});
  bool is_running = false;
  for (const Frame& frame : old.whole) {
    const auto add = [&](Kind kind, const Bytes& payload = {}) {
      append_frame(upgraded, {kind, frame.seconds, payload});
    };
    const auto add_as = [&](std::string_view layout) {
      add(frame.kind, transcode(frame.payload, layout));
    };
    switch (frame.kind) {
      case Kind::kHeading: add_as(layouts.heading); break;
      case Kind::kBegun:
        // To version 1 any death was a crash, and the runs after it acted on that.
        if (std::exchange(is_running, true)) add(Kind::kCrashed);
        add(frame.kind, primitives_of(old.whole[0].payload));
        break;
      case Kind::kDealt: add(frame.kind, upgrade_deal(frame.payload)); break;
      case Kind::kAttempts: add_as(layouts.attempts); break;
      case Kind::kFindings: add_as(layouts.findings); break;
      case Kind::kRound: add_as(layouts.round); break;
      case Kind::kIsland: break;
      case Kind::kCheckpoint: add(frame.kind, upgrade_checkpoint(frame.payload, layouts)); break;
      case Kind::kEnded:
        is_running = false;
        add_as(layouts.ending);
        break;
      default: add(frame.kind);
    }
  }
  std::ranges::copy(file.subspan(old.end), std::back_inserter(upgraded));
  return upgraded;
}

}  // namespace arcbatt::jobs::journal
