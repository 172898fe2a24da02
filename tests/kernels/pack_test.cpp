#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "kernels/cpu_device.hpp"
#include "tests/kernels/samples.hpp"

namespace arcbatt::kernels {
namespace {

TEST(Pack, RoundTripsEveryShapeWithoutPassingTheLastCell) {
  // The cells end where a forbidden page begins.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* pages = static_cast<std::int8_t*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_NONE), 0);
  Samples samples(3);
  Board board{};
  for (int shape = 0; shape < kSide * kSide; ++shape) {
    const arc::Grid grid = samples.grid(kSide - shape / kSide, kSide - shape % kSide);
    std::int8_t* cells = pages + page - grid.cells.size();
    for (const Isa isa : supported_isas()) {
      std::ranges::copy(grid.cells, cells);
      ASSERT_TRUE(cpu_device(isa).pack(cells, grid.height, grid.width, board));
      ASSERT_TRUE(board == plain::to_board(grid)) << isa_name(isa) << " " << shape;
      std::fill(cells, pages + page, 99);
      cpu_device(isa).unpack(board, cells);
      ASSERT_TRUE(std::equal(cells, pages + page, grid.cells.begin())) << isa_name(isa);
    }
  }
  munmap(pages, 2 * page);
}

TEST(Pack, RefusesWhatDoesNotFitABoard) {
  Samples samples(4);
  Board board{};
  const std::vector<std::int8_t> zeros(33);
  for (const Isa isa : supported_isas()) {
    const CpuDevice& cpu = cpu_device(isa);
    for (const Point shape : {Point{0, 1}, {1, 0}, {33, 1}, {1, 33}, {-1, -1}}) {
      EXPECT_FALSE(cpu.pack(zeros.data(), shape.i, shape.j, board));
    }
    for (int color = -128; color < 128; ++color) {
      arc::Grid grid = samples.grid();
      grid.cells[samples.word() % grid.cells.size()] = static_cast<std::int8_t>(color);
      EXPECT_EQ(cpu.pack(grid.cells.data(), grid.height, grid.width, board),
                color >= -1 && color <= 14)
          << isa_name(isa) << " " << color;
    }
  }
}

TEST(Isa, IsNamedAndChosen) {
  for (const Isa isa : supported_isas()) EXPECT_EQ(isa_from_name(cpu_device(isa).name()), isa);
  EXPECT_EQ(isa_from_name("sse9"), std::nullopt);
  EXPECT_EQ(supported_isas().front(), Isa::kPortable);
  EXPECT_EQ(best_isa() == Isa::kAvx512, is_supported(Isa::kAvx512));
}

}  // namespace
}  // namespace arcbatt::kernels
