#include "tape_rig.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "engine/failures.hpp"
#include "engine/tape_executor.hpp"
#include "engine/task_boards.hpp"
#include "io/task_set.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "lang/printer.hpp"

namespace arcbatt::engine {

namespace tape = kernels::tape;

tape::Status TapeRig::compare(const std::string& source, const arc::Task& task, std::size_t grids) {
  lang::Module module;
  const lang::File file = lang::parse_file(source);
  EXPECT_EQ(file.functions.at(0).error, "") << source;
  const lang::Program& program = module.program(module.add(file.functions[0], lang::FileScope{}));
  Tapes tapes;
  ++tally.programs;
  if (!lower(module.graph(), program, tapes, folding).refusal.empty())
    return tape::Status::kRunning;
  ++tally.lowered;

  kernels::CpuDevice& cpu = kernels::cpu_device(isa);
  TaskBoards boards({&task, 1}, cpu);
  boards.pack(0);
  const tape::Context context{
      tapes.code.data(), tapes.constants.data(), boards.boards().data(), nullptr,
      nullptr,           tick_limit({})};
  lang::Interpreter interpreter(module.graph(), {});
  const auto demos = static_cast<std::uint32_t>(task.demos.size());
  tape::Result result{};
  for (std::uint32_t demo = 0; demo < std::min<std::size_t>(grids, demos); ++demo) {
    const tape::Job job{0, 2 * demo, tape::kAbsent, 0, demos, tape::kAbsent};
    kernels::Board board{};
    cpu.run_tapes(context, {&job, 1}, {&result, 1}, {&board, 1});
    if (result.status == tape::Status::kLeftBoard) {
      ++tally.left_board;
      continue;
    }
    interpreter.set_input(task.demos[demo].input, task.demos);
    const lang::Result plain = interpreter.run(program);
    const bool finished = result.status == tape::Status::kFinished;
    ++(finished ? tally.finished : tally.failed);
    const lang::Failure failure = finished ? lang::Failure{} : tapes.failures[result.instruction];
    const auto where = [&] { return source + "on " + task.id + ", demo " + std::to_string(demo); };
    EXPECT_EQ(describe(fault_of(failure)), describe(fault_of(plain.failure))) << where();
    EXPECT_GE(result.ticks * tape::kTickWork, interpreter.machine().spent().work) << where();
    EXPECT_GE(result.ticks * tape::kTickBytes, interpreter.machine().spent().memory) << where();
    if (!finished) continue;
    output = {board.height, board.width, std::vector<std::int8_t>(board.height * board.width)};
    cpu.unpack(board, output.cells.data());
    EXPECT_TRUE(output == lang::to_grid(plain.value))
        << where() << "\ntape:  " << lang::to_string(lang::view_of(output))
        << "\nplain: " << lang::to_string(plain.value);
  }
  return result.status;
}

std::span<const arc::Task> real_tasks() {
  static const io::TaskSet set = [] {
    io::TaskSources sources;
    const std::string shared = ARCBATT_SHARED_DIR "/arc/arc1-training";
    if (std::filesystem::exists(shared)) sources.paths.push_back(shared);
    return io::load_tasks(sources);
  }();
  return set.tasks;
}

}  // namespace arcbatt::engine
