// Streams, events and launches. No stream waits for another unless an event tells it to.

#include <deque>
#include <list>

#include "tests/emulator/library/machine.hpp"

struct CUstream_st {
  std::deque<std::function<void()>> queue;
  std::uint64_t done = 0;

  std::uint64_t end() const { return done + queue.size(); }
};

/// A place in a stream.
struct CUevent_st {
  CUstream_st* stream = nullptr;
  std::uint64_t position = 0;
};

namespace arcbatt::emulator {
namespace {

/// The default stream is first. None is ever destroyed, since events may outlive them.
std::list<CUstream_st>& streams() {
  static auto* all = new std::list<CUstream_st>(1);
  return *all;
}

CUstream_st& resolve(cudaStream_t stream) {
  return stream != nullptr ? *stream : streams().front();
}

CUevent_st end_of(cudaStream_t stream) { return {&resolve(stream), resolve(stream).end()}; }

bool reached(const CUevent_st& event) {
  return event.stream == nullptr || event.stream->done >= event.position;
}

void run_next(CUstream_st& stream) {
  const std::function<void()> work = std::move(stream.queue.front());
  stream.queue.pop_front();
  ++stream.done;
  if (machine().sticky_error != cudaSuccess) return;
  try {
    work();
  } catch (const Fault&) {
    // The work still queued may point at memory that unwinding is about to free.
    for (CUstream_st& other : streams()) other = {{}, other.end()};
    throw;
  }
}

cudaError_t wait_for(const CUevent_st& event) {
  while (!reached(event)) run_next(*event.stream);
  return status();
}

/// Each poll does a little work, so that a polling loop goes round and ends.
cudaError_t poll(const CUevent_st& event) {
  if (reached(event)) return status();
  run_next(*event.stream);
  return status() != cudaSuccess ? status() : cudaErrorNotReady;
}

}  // namespace

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  if (status() == cudaSuccess) resolve(stream).queue.push_back(std::move(work));
  return status();
}

cudaError_t launch(std::function<void()> body, unsigned blocks, unsigned threads,
                   cudaStream_t stream) {
  const std::uint64_t number = ++machine().counters.launches;
  return enqueue(stream, [body = std::move(body), blocks, threads, number] {
    if (number == machine().settings.fail_launch) {
      machine().sticky_error = cudaErrorLaunchFailure;
      return;
    }
    run_grid(body, blocks, threads, (machine().settings.seed << 32) + number);
    check_guards();
  });
}

}  // namespace arcbatt::emulator

using namespace arcbatt::emulator;

cudaError_t cudaDeviceSynchronize() {
  for (CUstream_st& stream : streams()) wait_for(end_of(&stream));
  return status();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (flags != cudaStreamNonBlocking) throw Fault("only non-blocking streams are emulated");
  if (status() == cudaSuccess) *stream = &streams().emplace_back();
  return status();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return wait_for(end_of(stream)); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for(end_of(stream)); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return poll(end_of(stream)); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return enqueue(stream, [recorded = *event] { wait_for(recorded); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  if (status() == cudaSuccess) *event = new CUevent_st;
  return status();
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return status();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = end_of(stream);
  return status();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for(*event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return poll(*event); }
