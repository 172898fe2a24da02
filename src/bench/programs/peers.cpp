// Times the batch kernels beside their peers, for launch/bench kernels.
// Usage: peers TASKS TURNS BATCH
// It prints a line "NAME NANOSECONDS..." for each contender, with its CPU time an item, by turn.

#include <algorithm>
#include <cstring>
#include <ctime>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>

#include "bench/programs/flood_fill.hpp"
#include "io/task_set.hpp"
#include "kernels/cpu_device.hpp"

namespace arcbatt::peers {
namespace {

using kernels::Board;

struct Contender {
  std::string name;
  std::size_t items;
  std::function<void()> run;
  std::string times{};
};

/// In nanoseconds. A turn is shorter than a time slice, so one wait for the core would swamp it.
double cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
}

/// In turns, so that a change in the machine's load meets them all. The first turn only warms up.
void race(std::vector<Contender> contenders, int turns) {
  for (int turn = 0; turn <= turns; ++turn) {
    for (Contender& contender : contenders) {
      const double start = cpu_time();
      contender.run();
      const double each = (cpu_time() - start) / static_cast<double>(contender.items);
      if (turn > 0) contender.times.append(" ").append(std::to_string(each));
    }
  }
  for (const Contender& contender : contenders)
    std::cout << contender.name << contender.times << '\n';
}

Board board_of(const kernels::CpuDevice& cpu, const arc::Grid& grid) {
  Board board;
  cpu.pack(grid.cells.data(), grid.height, grid.width, board);
  return board;
}

void race_objects(kernels::CpuDevice& cpu, const std::vector<arc::Pair>& demos, int turns) {
  std::vector<Board> boards;
  boards.reserve(demos.size());
  for (const arc::Pair& demo : demos) boards.push_back(board_of(cpu, demo.input));
  kernels::MaskLists lists;
  const auto extract = [&](const Board& board) {
    std::array<kernels::ObjectsItem, 8> items{};
    for (int mode = 0; mode < 8; ++mode) items[mode] = {&board, mode};
    cpu.objects(items, lists);
  };
  FloodFill fill;
  for (std::size_t n = 0; n < demos.size(); ++n) {
    extract(boards[n]);
    for (int choice = 0; choice < 16; ++choice) {
      fill.extract(demos[n].input, choice / 2, static_cast<FloodFill::Method>(choice % 2));
      if (!std::ranges::equal(fill.masks(), lists[choice / 2])) {
        throw std::runtime_error("the flood fill and the kernel find different objects");
      }
    }
  }
  const auto flood = [&](FloodFill::Method method) {
    for (const arc::Pair& demo : demos) {
      for (int mode = 0; mode < 8; ++mode) fill.extract(demo.input, mode, method);
    }
  };
  const auto with_packing = [&] {
    for (const arc::Pair& demo : demos) extract(board_of(cpu, demo.input));
  };
  const std::size_t items = 8 * demos.size();
  race({{"o_g", items, [&] { std::ranges::for_each(boards, extract); }},
        {"o_g_with_packing", items, with_packing},
        {"flood_by_cells", items, [&] { flood(FloodFill::Method::kCells); }},
        {"flood_by_runs", items, [&] { flood(FloodFill::Method::kRuns); }}},
       turns);
}

/// A turn reads a board and writes one, as a copy does, and a comparison reads two.
void race_copies(kernels::CpuDevice& cpu, const std::vector<arc::Pair>& demos, int turns,
                 std::size_t batch) {
  std::vector<Board> inputs(batch);
  std::vector<Board> outputs(batch);
  std::vector<kernels::OrientItem> flips;
  std::vector<kernels::OrientItem> rotations;
  std::vector<kernels::CompareItem> pairs;
  for (std::size_t n = 0; n < batch; ++n) {
    inputs[n] = board_of(cpu, demos[n % demos.size()].input);
    outputs[n] = board_of(cpu, demos[n % demos.size()].output);
    flips.push_back({&inputs[n], static_cast<kernels::Orientation>(n % 4)});
    rotations.push_back({&inputs[n], static_cast<kernels::Orientation>(4 + n % 3)});
    pairs.push_back({&inputs[n], &outputs[n]});
  }
  std::vector<Board> results(batch);
  std::vector<kernels::Comparison> verdicts(batch);
  race({{"flips", batch, [&] { cpu.orient(flips, results); }},
        {"rotations", batch, [&] { cpu.orient(rotations, results); }},
        {"comparison", batch, [&] { cpu.compare(pairs, verdicts); }},
        {"memcpy", batch,
         [&] { std::memcpy(results.data(), inputs.data(), batch * sizeof(Board)); }}},
       turns);
}

std::vector<arc::Pair> demos_on_boards(const std::string& path) {
  io::TaskSources sources;
  sources.paths = {path};
  std::vector<arc::Pair> demos;
  for (const arc::Task& task : io::load_tasks(sources).tasks) {
    for (const arc::Pair& demo : task.demos) {
      const int side =
          std::max({demo.input.height, demo.input.width, demo.output.height, demo.output.width});
      if (side <= kernels::kSide) demos.push_back(demo);
    }
  }
  if (demos.empty()) throw std::runtime_error("no demo fits a board");
  return demos;
}

}  // namespace
}  // namespace arcbatt::peers

int main(int count, char** words) try {
  using namespace arcbatt;
  if (count != 4) throw std::runtime_error("usage: peers TASKS TURNS BATCH");
  const std::vector<arc::Pair> demos = peers::demos_on_boards(words[1]);
  kernels::CpuDevice& cpu = kernels::cpu_device(kernels::best_isa());
  peers::race_objects(cpu, demos, std::stoi(words[2]));
  peers::race_copies(cpu, demos, std::stoi(words[2]), std::stoul(words[3]));
} catch (const std::exception& error) {
  std::cerr << "peers: " << error.what() << '\n';
  return 2;
}
