// Boards that stay on a card.

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "kernels/board/grid.hpp"
#include "kernels/cuda/card_device.hpp"
#include "kernels/cuda/lanes.hpp"

namespace arcbatt::kernels::cuda {

/// What a card's `CardBoards` share.
struct BoardPool {
  explicit BoardPool(int card) : ordinal(card) {}

  int ordinal;
  Stream stream;
  DeviceBuffer matches;
  /// Memory of boards that are gone. Allocating and freeing cost more than most operations.
  std::array<DeviceBuffer, 4> spares;
};

namespace {

constexpr unsigned kWarpsPerBlock = 4;
constexpr std::size_t kMostMatches = 1 << 18;

__global__ void match_kernel(const Board* first, const Board* second, unsigned count, Match* out) {
  const unsigned k = blockIdx.x * kWarpsPerBlock + threadIdx.x / kSide;
  if (k >= count) return;
  const Grid<WarpLanes> grid = load_grid<WarpLanes>(first[k]);
  const Comparison found = compare<WarpLanes>(grid, load_grid<WarpLanes>(second[k]));
  WarpLanes::store_word(&out[k],
                        Match{static_cast<std::uint16_t>(found.equal_cells),
                              found.same_shape && found.equal_cells == grid.height * grid.width});
}

class StoredBoards final : public CardBoards {
 public:
  StoredBoards(std::shared_ptr<BoardPool> yard, std::size_t count) : yard_(std::move(yard)) {
    const std::size_t bytes = count * sizeof(Board);
    for (DeviceBuffer& spare : yard_->spares) {
      if (spare.bytes() < bytes || spare.bytes() > 2 * bytes) continue;
      buffer_.swap(spare);
      return;
    }
    // Work has moved on to other sizes, which may need the room.
    for (DeviceBuffer& spare : yard_->spares) spare.release();
    buffer_.reserve<Board>(count);
  }

  ~StoredBoards() override {
    for (DeviceBuffer& spare : yard_->spares) {
      if (spare.bytes() == 0) spare.swap(buffer_);
    }
  }

  Board* address() const override { return buffer_.data<Board>(); }

  void write(std::size_t first, std::span<const Board> boards) override {
    select_card(yard_->ordinal);
    yard_->stream.upload(address() + first, boards.data(), boards.size());
    yard_->stream.wait();
  }

  void read(std::size_t first, std::span<Board> boards) const override {
    select_card(yard_->ordinal);
    yard_->stream.download(boards.data(), address() + first, boards.size());
    yard_->stream.wait();
  }

  void match(const CardBoards& other, std::span<Match> out) const override {
    select_card(yard_->ordinal);
    Stream& stream = yard_->stream;
    for (std::size_t first = 0; first < out.size(); first += kMostMatches) {
      const auto count = static_cast<unsigned>(std::min(out.size() - first, kMostMatches));
      auto* matches = yard_->matches.reserve<Match>(count);
      stream.launch(match_kernel, (count + kWarpsPerBlock - 1) / kWarpsPerBlock,
                    kWarpsPerBlock * kSide, address() + first, other.address() + first, count,
                    matches);
      stream.download(&out[first], matches, count);
      stream.wait();
    }
  }

 private:
  std::shared_ptr<BoardPool> yard_;
  DeviceBuffer buffer_;
};

}  // namespace

std::unique_ptr<CardBoards> CardDevice::new_boards(std::size_t count) {
  select_card(ordinal_);
  if (!yard_) yard_ = std::make_shared<BoardPool>(ordinal_);
  return std::make_unique<StoredBoards>(yard_, count);
}

}  // namespace arcbatt::kernels::cuda
