#include "kernels/cuda/tape_queue.hpp"

#include <algorithm>
#include <bit>

#include "kernels/cuda/tape_kernel.hpp"

namespace arcbatt::kernels::cuda {
namespace {

/// A slice's memory: the jobs and a counter, which go up in one copy, then the outputs and the
/// results, which come back in one.
struct Layout {
  Layout(std::size_t jobs, bool returns_outputs)
      : counter(jobs * sizeof(tape::Job)),
        outputs((counter / sizeof(Mask) + 2) * sizeof(Mask)),
        results(outputs + (returns_outputs ? jobs * sizeof(Board) : 0)),
        end(results + jobs * sizeof(tape::Result)) {}

  std::size_t counter;
  std::size_t outputs;
  std::size_t results;
  std::size_t end;
};

/// Some 75,000 jobs, or 7,000 with outputs. More would only take longer to pin.
constexpr std::size_t kMostSliceBytes = 4 << 20;

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "ask for free memory");
  return free;
}

std::size_t multiprocessors(int ordinal) {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, ordinal),
        "describe the card");
  return count;
}

}  // namespace

CardTapeQueue::CardTapeQueue(int ordinal)
    : ordinal_(ordinal),
      most_warps_(multiprocessors(ordinal) * tape_warps_per_multiprocessor()),
      most_slice_bytes_(std::min(kMostSliceBytes, free_bytes() / 32)) {}

void CardTapeQueue::Slot::release() {
  arenas.release();
  device.release();
}

void CardTapeQueue::extend(const TapeLibrary& library) {
  select_card(ordinal_);
  extend(code_, std::as_bytes(library.code));
  extend(constants_, std::as_bytes(library.constants));
  extend(boards_, std::as_bytes(library.boards));
  tick_limit_ = library.tick_limit;
}

void CardTapeQueue::extend(Mirror& mirror, std::span<const std::byte> bytes) {
  if (bytes.size() == mirror.bytes) return;
  Stream& stream = slots_[0].stream;
  DeviceBuffer other;
  if (bytes.size() > mirror.buffer.bytes()) {
    try {
      other.reserve<std::byte>(std::bit_ceil(bytes.size()));
    } catch (const DeviceMemoryError&) {
      for (Slot& slot : slots_) slot.release();
      other.reserve<std::byte>(bytes.size());
    }
    if (mirror.bytes != 0) {
      stream.copy(other.data<std::byte>(), mirror.buffer.data<std::byte>(), mirror.bytes);
    }
    mirror.buffer.swap(other);
  }
  stream.upload(mirror.buffer.data<std::byte>() + mirror.bytes, bytes.data() + mirror.bytes,
                bytes.size() - mirror.bytes);
  stream.wait();  // The other stream reads it too.
  mirror.bytes = bytes.size();
}

std::size_t CardTapeQueue::make_room(std::size_t wanted, bool returns_outputs) {
  select_card(ordinal_);
  try {
    return reserve(next_slot(), wanted, returns_outputs);
  } catch (const DeviceMemoryError&) {
    if (running_ != 0) return 0;
  }
  // There may be room for one slice at a time.
  for (Slot& slot : slots_) slot.release();
  return reserve(next_slot(), wanted, returns_outputs);
}

std::size_t CardTapeQueue::reserve(Slot& slot, std::size_t jobs, bool returns_outputs) {
  const auto bytes = [&] { return Layout(jobs, returns_outputs).end; };
  for (;;) {
    while (jobs > 1 && bytes() > most_slice_bytes_) jobs = (jobs + 1) / 2;
    // Growing waits for the whole card, so it is made rare.
    const std::size_t room = std::max(bytes(), std::min(std::bit_ceil(bytes()), most_slice_bytes_));
    try {
      slot.device.reserve<std::byte>(room);
      slot.host.reserve<std::byte>(room);
      break;
    } catch (const DeviceMemoryError&) {
      if (jobs == 1) throw;
      most_slice_bytes_ = room / 2;
    }
  }
  reserve_arenas(slot, jobs);
  return jobs;
}

void CardTapeQueue::reserve_arenas(Slot& slot, std::size_t jobs) {
  std::size_t warps = std::min(std::bit_ceil(jobs), most_warps_);
  if (warps * sizeof(tape::Arena) <= slot.arenas.bytes()) return;
  // A third, which leaves the other slot as much and the boards the rest.
  std::size_t available = free_bytes();
  for (const Slot& any : slots_) available += any.arenas.bytes();
  const std::size_t allowed = std::max<std::size_t>(available / 3 / sizeof(tape::Arena), 1);
  if (allowed < warps) most_warps_ = warps = allowed;
  for (;; most_warps_ = warps /= 2) {
    try {
      slot.arenas.reserve<tape::Arena>(warps);
      return;
    } catch (const DeviceMemoryError&) {
      if (warps == 1) throw;
    }
  }
}

void CardTapeQueue::start(const Slice& slice) {
  Slot& slot = next_slot();
  const std::size_t count = slice.jobs.size();
  const Layout layout(count, slice.returns_outputs);
  require_room(layout.end, std::min(slot.device.bytes(), slot.host.bytes()));
  std::copy(slice.jobs.begin(), slice.jobs.end(), slot.host.data<tape::Job>());
  *slot.host.data<std::uint32_t>(layout.counter) = 0;

  TapeLaunch launch{};
  launch.context.code = code_.buffer.data<tape::Instruction>();
  launch.context.constants = constants_.buffer.data<tape::Word>();
  launch.context.boards =
      slice.source != nullptr ? slice.source->address() : boards_.buffer.data<Board>();
  launch.context.tick_limit = tick_limit_;
  launch.jobs = slot.device.data<tape::Job>();
  launch.results = slot.device.data<tape::Result>(layout.results);
  if (slice.returns_outputs) launch.outputs = slot.device.data<Board>(layout.outputs);
  if (slice.target != nullptr) launch.target = slice.target->address();
  launch.arenas = slot.arenas.data<tape::Arena>();
  launch.drawn = slot.device.data<std::uint32_t>(layout.counter);
  launch.job_count = static_cast<std::uint32_t>(count);
  launch.warps =
      static_cast<std::uint32_t>(std::min(count, slot.arenas.bytes() / sizeof(tape::Arena)));

  slot.stream.upload(slot.device.data<std::byte>(), slot.host.data<std::byte>(),
                     layout.counter + sizeof *launch.drawn);
  launch_tapes(slot.stream, launch);
  slot.stream.download(slot.host.data<std::byte>(layout.outputs),
                       slot.device.data<std::byte>(layout.outputs), layout.end - layout.outputs);
  slot.finished = {{slot.host.data<tape::Result>(layout.results), count},
                   {slot.host.data<Board>(layout.outputs), slice.returns_outputs ? count : 0}};
  ++running_;
}

TapeQueue::Finished CardTapeQueue::finish() {
  Slot& slot = slots_[oldest_];
  slot.stream.wait();
  // Starting again from the first slot spares small batches a second set of arenas.
  oldest_ = --running_ == 0 ? 0 : (oldest_ + 1) % kDepth;
  return slot.finished;
}

void CardTapeQueue::abandon() {
  for (Slot& slot : slots_) cudaStreamSynchronize(slot.stream.handle());
  oldest_ = running_ = 0;
}

}  // namespace arcbatt::kernels::cuda
