#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "kernels/cuda/tape_queue.hpp"
#include "kernels/cuda/uploader.hpp"
#include "kernels/gpu_device.hpp"

namespace arcbatt::kernels::cuda {

struct BoardPool;

/// One card, for one thread at a time. Each batch is one copy in, one launch and the copies out,
/// or it is halved until it fits the memory.
class CardDevice final : public GpuDevice {
 public:
  /// The card must be current.
  CardDevice(int ordinal, std::string name);

  std::string name() const override { return name_; }

  void objects(std::span<const ObjectsItem> items, MaskLists& out) override;
  void fgpartition(std::span<const Board* const> grids, MaskLists& out) override;
  void palette(std::span<const Board* const> grids, std::span<Palette> out) override;
  void occurrences(std::span<const OccurrencesItem> items, std::span<Mask> out) override;
  void gravitate(std::span<const GravitateItem> items, std::span<Point> out) override;
  void orient(std::span<const OrientItem> items, std::span<Board> out) override;
  void shift(std::span<const ShiftItem> items, std::span<Board> out) override;
  void compare(std::span<const CompareItem> items, std::span<Comparison> out) override;
  void run_tapes(const TapeLibrary& library, std::span<const tape::Job> jobs,
                 std::span<tape::Result> results, std::span<Board> outputs) override;

  TapeQueue& tapes() override { return tapes_; }
  SearchDevice& search() override;
  std::unique_ptr<CardBoards> new_boards(std::size_t count) override;

 private:
  /// Makes the card current, and lets work that a failed call left behind finish.
  void begin();

  template <class Item, class Result>
  void run(std::span<const Item> items, std::span<Result> out);
  template <class Item>
  void list(std::span<const Item> items, MaskLists& out);
  template <class Item, class Result>
  void run_at_once(std::span<const Item> items, std::span<Result> out);
  template <class Item>
  void list_at_once(std::span<const Item> items, MaskLists& out);

  int ordinal_;
  std::string name_;
  Stream stream_;
  Uploader uploader_;
  DeviceBuffer results_;
  PinnedBuffer host_results_;
  DeviceBuffer owners_;
  PinnedBuffer host_owners_;
  CardTapeQueue tapes_;
  std::shared_ptr<BoardPool> yard_;
  std::unique_ptr<SearchDevice> search_;
};

}  // namespace arcbatt::kernels::cuda
