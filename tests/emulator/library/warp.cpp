#include "tests/emulator/library/warp.hpp"

#include <array>
#include <deque>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "tests/emulator/emulator.hpp"
#include "tests/emulator/library/fiber.hpp"
#include "tests/emulator/library/random.hpp"

namespace arcbatt::emulator {
namespace {

constexpr unsigned kLanes = 32;

struct Lane {
  Context context;
  unsigned thread = 0;
  Lane* next = nullptr;  ///< Who runs when this one waits; the scheduler after the last.

  // What it waits at.
  Collective kind = Collective::kExit;
  const void* site = nullptr;
  unsigned mask = 0;
  std::uint32_t value = 0;
  unsigned source = 0;
  std::uint32_t result = 0;
};

struct Warp {
  std::array<Lane, kLanes> lanes;
  std::array<Stack, kLanes> stacks;
  std::array<Lane*, kLanes> order{};
};

struct Launch {
  const std::function<void()>* body = nullptr;
  unsigned blocks = 0;
  unsigned threads = 0;
  unsigned block = 0;
  Lane* lane = nullptr;
  Context scheduler;
};

Launch running;

void pass_on(Lane& lane) {
  running.lane = lane.next;
  switch_context(lane.context, lane.next != nullptr ? lane.next->context : running.scheduler);
}

void lane_main() {
  (*running.body)();
  Lane& lane = *running.lane;
  lane.kind = Collective::kExit;
  lane.site = nullptr;
  lane.mask = ~0U;
  pass_on(lane);
}

std::string describe(const Lane& lane) {
  constexpr std::array kStates{"waits at a sync", "waits at a ballot", "waits at an any",
                               "waits at a shuffle", "has exited"};
  return "thread " + std::to_string(lane.thread) + " " + kStates[static_cast<int>(lane.kind)];
}

void require_convergence(const Warp& warp) {
  const Lane& first = warp.lanes[0];
  for (const Lane& lane : warp.lanes) {
    if (lane.mask != ~0U) throw Fault(describe(lane) + " whose mask leaves out lanes");
    if (lane.kind == first.kind && lane.site == first.site) continue;
    throw Fault("lanes diverged in block " + std::to_string(running.block) + ": " +
                describe(first) + ", but " + describe(lane) +
                (lane.kind == first.kind ? " elsewhere" : ""));
  }
}

void deliver_results(Warp& warp) {
  const Collective kind = warp.lanes[0].kind;
  if (kind == Collective::kShuffle) {
    for (Lane& lane : warp.lanes) lane.result = warp.lanes[lane.source].value;
    return;
  }
  std::uint32_t votes = 0;
  for (unsigned k = 0; k < kLanes; ++k) votes |= (warp.lanes[k].value != 0 ? 1U : 0U) << k;
  if (kind == Collective::kAny && votes != 0) votes = 1;
  for (Lane& lane : warp.lanes) lane.result = votes;
}

/// Takes each lane to its next collective. Returns whether the warp has more to do.
bool advance(Warp& warp, Random& random) {
  random.shuffle(warp.order);
  Lane* next = nullptr;
  for (Lane* lane : warp.order) lane->next = std::exchange(next, lane);
  running.lane = next;
  switch_context(running.scheduler, next->context);
  require_convergence(warp);
  deliver_results(warp);
  return warp.lanes[0].kind != Collective::kExit;
}

void run_block(Random& random) {
  static std::deque<Warp> warps;  // Kept, because stacks are costly to map.
  std::vector<Warp*> active;
  for (unsigned w = 0; w < running.threads / kLanes; ++w) {
    Warp& warp = w < warps.size() ? warps[w] : warps.emplace_back();
    for (unsigned k = 0; k < kLanes; ++k) {
      warp.lanes[k].thread = w * kLanes + k;
      warp.stacks[k].start(warp.lanes[k].context, lane_main);
      warp.order[k] = &warp.lanes[k];
    }
    active.push_back(&warp);
  }
  while (!active.empty()) {
    Warp*& warp = active[random.below(active.size())];
    bool alive = true;
    for (auto turns = 1 + random.below(16); alive && turns > 0; --turns) {
      alive = advance(*warp, random);
    }
    if (alive) continue;
    warp = active.back();
    active.pop_back();
  }
}

}  // namespace

Index running_thread() { return {running.lane->thread}; }
Index running_block() { return {running.block}; }
Index block_size() { return {running.threads}; }
Index grid_size() { return {running.blocks}; }

std::uint32_t meet(Collective kind, unsigned mask, std::uint32_t value, int source_lane) {
  Lane& lane = *running.lane;
  lane.kind = kind;
  lane.site = __builtin_return_address(0);
  lane.mask = mask;
  lane.value = value;
  lane.source = static_cast<unsigned>(source_lane) % kLanes;
  pass_on(lane);
  return lane.result;
}

void run_grid(const std::function<void()>& body, unsigned blocks, unsigned threads,
              std::uint64_t seed) {
  if (blocks == 0 || threads == 0 || threads % kLanes != 0 || threads > kMaxThreadsPerBlock) {
    throw Fault("a launch needs at least one block of 1 to 32 whole warps");
  }
  running.body = &body;
  running.blocks = blocks;
  running.threads = threads;
  Random random(seed);
  std::vector<unsigned> order(blocks);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  for (const unsigned block : order) {
    running.block = block;
    run_block(random);
  }
}

}  // namespace arcbatt::emulator
