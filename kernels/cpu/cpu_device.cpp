#include "kernels/cpu_device.hpp"

#include <memory>

#include "kernels/cpu/routines.hpp"

namespace arcbatt::kernels {
namespace {

template <class Item>
void list(CpuRoutines::List<Item> routine, std::span<const Item> items, MaskLists& out) {
  out.clear();
  std::size_t count = 0;
  for (const Item& item : items) {
    const std::size_t most = most_masks(item);
    if (out.masks.size() < count + most) out.masks.resize(count + 2 * most);
    count += routine(item, &out.masks[count]);
    out.offsets.push_back(count);
  }
  out.masks.resize(count);
}

template <class Item, class Result>
void run(CpuRoutines::Batch<Item, Result> routine, std::span<const Item> items,
         std::span<Result> out) {
  require_room(items.size(), out.size());
  routine(items.data(), items.size(), out.data());
}

class VectorDevice final : public CpuDevice {
 public:
  VectorDevice(Isa isa, const CpuRoutines& routines, TapeRoutine* tapes)
      : isa_(isa), routines_(routines), tapes_(tapes) {}

  Isa isa() const override { return isa_; }
  std::string name() const override { return std::string(isa_name(isa_)); }

  bool pack(const std::int8_t* cells, int height, int width, Board& out) const override {
    return routines_.pack(cells, height, width, out);
  }
  void unpack(const Board& board, std::int8_t* cells) const override {
    routines_.unpack(board, cells);
  }

  void objects(std::span<const ObjectsItem> items, MaskLists& out) override {
    list(routines_.objects, items, out);
  }
  void fgpartition(std::span<const Board* const> grids, MaskLists& out) override {
    list(routines_.fgpartition, grids, out);
  }
  void palette(std::span<const Board* const> grids, std::span<Palette> out) override {
    run(routines_.palette, grids, out);
  }
  void occurrences(std::span<const OccurrencesItem> items, std::span<Mask> out) override {
    run(routines_.occurrences, items, out);
  }
  void gravitate(std::span<const GravitateItem> items, std::span<Point> out) override {
    run(routines_.gravitate, items, out);
  }
  void orient(std::span<const OrientItem> items, std::span<Board> out) override {
    run(routines_.orient, items, out);
  }
  void shift(std::span<const ShiftItem> items, std::span<Board> out) override {
    run(routines_.shift, items, out);
  }
  void compare(std::span<const CompareItem> items, std::span<Comparison> out) override {
    run(routines_.compare, items, out);
  }

  using CpuDevice::run_tapes;
  void run_tapes(const tape::Context& context, std::span<const tape::Job> jobs,
                 std::span<tape::Result> results, std::span<Board> outputs) override {
    require_room(jobs.size(), results.size());
    if (!outputs.empty()) require_room(jobs.size(), outputs.size());
    thread_local const auto arena = std::make_unique_for_overwrite<tape::Arena>();
    tapes_(context, jobs.data(), jobs.size(), *arena, results.data(),
           outputs.empty() ? nullptr : outputs.data());
  }

 private:
  Isa isa_;
  CpuRoutines routines_;
  TapeRoutine* tapes_;
};

}  // namespace

CpuDevice& cpu_device(Isa isa) {
  if (!is_supported(isa)) {
    throw std::invalid_argument("this CPU does not support " + std::string(isa_name(isa)));
  }
#ifdef __x86_64__
  static VectorDevice avx512(Isa::kAvx512, kAvx512Routines, run_tapes_avx512);
  static VectorDevice avx2(Isa::kAvx2, kAvx2Routines, run_tapes_avx2);
  if (isa == Isa::kAvx512) return avx512;
  if (isa == Isa::kAvx2) return avx2;
#endif
  static VectorDevice portable(Isa::kPortable, kPortableRoutines, run_tapes_portable);
  return portable;
}

}  // namespace arcbatt::kernels
