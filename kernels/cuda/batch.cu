// The batch kernels on a card: a warp for each item.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/batch.hpp"
#include "kernels/cuda/card_device.hpp"
#include "kernels/cuda/lanes.hpp"

namespace arcbatt::kernels::cuda {
namespace {

constexpr unsigned kWarpsPerBlock = 4;
constexpr unsigned kThreadsPerBlock = kWarpsPerBlock * kSide;

unsigned blocks_for(std::size_t items) {
  return static_cast<unsigned>((items + kWarpsPerBlock - 1) / kWarpsPerBlock);
}

ARCBATT_DEVICE std::size_t warp_index() {
  return std::size_t{blockIdx.x} * kWarpsPerBlock + threadIdx.x / kSide;
}

template <class Item, class Result>
__global__ void run_kernel(const Item* items, std::size_t count, Result* out) {
  const std::size_t k = warp_index();
  if (k < count) run_item<WarpLanes>(items[k], out[k]);
}

/// Where the warps put masks, whose number nobody knows beforehand. Each takes the next slot, so
/// the items' masks are mixed, but each item's stay in order.
struct Pool {
  Mask* masks;
  std::uint32_t* owners;  ///< The item of each slot.
  std::uint32_t* taken;   ///< Counts on past `capacity`, to tell the host what is needed.
  std::size_t capacity;
};

template <class Item>
__global__ void list_kernel(const Item* items, std::size_t count, Pool pool) {
  const std::size_t k = warp_index();
  if (k >= count) return;
  list_item<WarpLanes>(items[k], [&](WarpLanes::Rows cells) {
    const std::uint32_t slot = WarpLanes::fetch_add(pool.taken, 1);
    if (slot >= pool.capacity) return;
    WarpLanes::store(pool.masks[slot], cells);
    WarpLanes::store_word(&pool.owners[slot], static_cast<std::uint32_t>(k));
  });
}

/// Room for the worst case in a small batch, and for far more than real grids need in a large one.
template <class Item>
std::size_t first_capacity(std::span<const Item> items) {
  std::size_t worst = 0;
  for (const Item& item : items) worst += most_masks(item);
  if (worst > std::numeric_limits<std::uint32_t>::max()) {
    throw DeviceMemoryError("a batch could have more objects than one launch can count");
  }
  return std::min(worst, 32 * items.size() + 32768);
}

/// A stable counting sort.
void sort_by_owner(const Mask* masks, std::span<const std::uint32_t> owners, std::size_t items,
                   MaskLists& out) {
  out.offsets.assign(items + 1, 0);
  for (const std::uint32_t owner : owners) ++out.offsets[owner];
  std::partial_sum(out.offsets.begin(), out.offsets.end(), out.offsets.begin());
  out.masks.resize(owners.size());
  for (std::size_t slot = owners.size(); slot-- > 0;) {
    out.masks[--out.offsets[owners[slot]]] = masks[slot];
  }
}

}  // namespace

CardDevice::CardDevice(int ordinal, std::string name)
    : ordinal_(ordinal), name_(std::move(name)), tapes_(ordinal) {
  // A card that this build has no code for fails here and not in mid-run.
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, list_kernel<ObjectsItem>), "load the kernels");
}

void CardDevice::begin() {
  select_card(ordinal_);
  stream_.wait();
}

template <class Item, class Result>
void CardDevice::run(std::span<const Item> items, std::span<Result> out) {
  require_room(items.size(), out.size());
  if (items.empty()) return;
  try {
    run_at_once(items, out);
  } catch (const DeviceMemoryError&) {
    if (items.size() == 1) throw;
    const std::size_t half = items.size() / 2;
    run(items.first(half), out);
    run(items.subspan(half), out.subspan(half));
  }
}

template <class Item>
void CardDevice::list(std::span<const Item> items, MaskLists& out) {
  out.clear();
  if (items.empty()) return;
  try {
    list_at_once(items, out);
  } catch (const DeviceMemoryError&) {
    if (items.size() == 1) throw;
    MaskLists rest;
    list(items.first(items.size() / 2), out);
    list(items.subspan(items.size() / 2), rest);
    for (std::size_t item = 0; item < rest.size(); ++item) out.append(rest[item]);
  }
}

template <class Item, class Result>
void CardDevice::run_at_once(std::span<const Item> items, std::span<Result> out) {
  const std::size_t count = items.size();
  begin();
  auto* results = results_.reserve<Result>(count);
  auto* host_results = host_results_.reserve<Result>(count);
  stream_.launch(run_kernel<Item, Result>, blocks_for(count), kThreadsPerBlock,
                 uploader_.upload(items, stream_), count, results);
  stream_.download(host_results, results, count);
  stream_.wait();
  std::copy_n(host_results, count, out.begin());
}

template <class Item>
void CardDevice::list_at_once(std::span<const Item> items, MaskLists& out) {
  std::size_t needed = first_capacity(items);
  begin();
  const Item* uploaded = uploader_.upload(items, stream_);
  Pool pool{};
  do {  // A second time only if the pool overflowed.
    pool.masks = results_.reserve<Mask>(needed);
    pool.capacity = results_.bytes() / sizeof(Mask);
    pool.taken = owners_.reserve<std::uint32_t>(pool.capacity + 1);
    pool.owners = pool.taken + 1;
    auto* taken = host_owners_.reserve<std::uint32_t>(1);
    stream_.zero(pool.taken, 1);
    stream_.launch(list_kernel<Item>, blocks_for(items.size()), kThreadsPerBlock, uploaded,
                   items.size(), pool);
    stream_.download(taken, pool.taken, 1);
    stream_.wait();
    needed = *taken;
  } while (needed > pool.capacity);

  auto* masks = host_results_.reserve<Mask>(needed);
  auto* owners = host_owners_.reserve<std::uint32_t>(needed);
  if (needed > 0) {
    stream_.download(masks, pool.masks, needed);
    stream_.download(owners, pool.owners, needed);
    stream_.wait();
  }
  sort_by_owner(masks, {owners, needed}, items.size(), out);
}

void CardDevice::objects(std::span<const ObjectsItem> items, MaskLists& out) { list(items, out); }
void CardDevice::fgpartition(std::span<const Board* const> grids, MaskLists& out) {
  list(grids, out);
}
void CardDevice::palette(std::span<const Board* const> grids, std::span<Palette> out) {
  run(grids, out);
}
void CardDevice::occurrences(std::span<const OccurrencesItem> items, std::span<Mask> out) {
  run(items, out);
}
void CardDevice::gravitate(std::span<const GravitateItem> items, std::span<Point> out) {
  run(items, out);
}
void CardDevice::orient(std::span<const OrientItem> items, std::span<Board> out) {
  run(items, out);
}
void CardDevice::shift(std::span<const ShiftItem> items, std::span<Board> out) { run(items, out); }
void CardDevice::compare(std::span<const CompareItem> items, std::span<Comparison> out) {
  run(items, out);
}

void CardDevice::run_tapes(const TapeLibrary& library, std::span<const tape::Job> jobs,
                           std::span<tape::Result> results, std::span<Board> outputs) {
  require_room(jobs.size(), results.size());
  if (!outputs.empty()) require_room(jobs.size(), outputs.size());
  tapes_.abandon();
  tapes_.forget_library();
  tapes_.extend(library);
  tapes_.forget_library();  // The queue's next user has another.
  for (std::size_t first = 0, count = 0; first < jobs.size(); first += count) {
    count = tapes_.make_room(jobs.size() - first, !outputs.empty());
    tapes_.start({jobs.subspan(first, count), !outputs.empty()});
    const TapeQueue::Finished finished = tapes_.finish();
    std::copy_n(finished.results.data(), count, &results[first]);
    if (!outputs.empty()) std::copy_n(finished.outputs.data(), count, &outputs[first]);
  }
}

}  // namespace arcbatt::kernels::cuda
