#include "engine/trials.hpp"

#include <algorithm>

#include "engine/batch.hpp"

namespace arcbatt::engine {

namespace tape = kernels::tape;

bool Trials::pack(const arc::Grid& grid, std::size_t position) {
  kernels::Board& board = boards_[position];
  if (!context_.devices.cpu().pack(grid.cells.data(), grid.height, grid.width, board)) board = {};
  return board.height != 0;
}

bool Trials::set_task(const arc::Task& task) {
  task_ = &task;
  const std::size_t grids = task.demos.size() + task.test_inputs.size();
  boards_.clear();
  boards_.resize(grids * kStride);
  bool fits = true;
  for (std::uint32_t grid = 0; grid < grids; ++grid) {
    fits = pack(input_of(task, grid), grid * kStride) && fits;
    if (const arc::Grid* const expected = expected_of(task, grid)) {
      fits = pack(*expected, grid * kStride + 1) && fits;
    }
  }
  tables_.clear();
  if (fits) extract_objects();
  return fits;
}

void Trials::extract_objects() {
  std::vector<kernels::ObjectsItem> items;
  tables_.resize(boards_.size() / kStride);
  items.reserve(8 * tables_.size());
  for (std::size_t n = 0; n < 8 * tables_.size(); ++n) {
    items.push_back({&boards_[n / 8 * kStride], static_cast<int>(n % 8)});
  }
  context_.devices.cpu_for(Kernel::kObjects).objects(items, objects_);
  for (std::size_t n = 0; n < items.size(); ++n) {
    tables_[n / 8].first[n % 8] = static_cast<std::uint32_t>(objects_.offsets[n]);
    tables_[n / 8].count[n % 8] = static_cast<std::int32_t>(objects_[n].size());
  }
}

bool Trials::set_spare(int spare, std::uint32_t grid, const arc::Grid& value) {
  return pack(value, grid * kStride + distance_of(spare));
}

void Trials::clear_tapes() {
  tapes_.code.clear();
  tapes_.constants.clear();
  tapes_.failures.clear();
}

std::span<const Trials::Result> Trials::run(std::span<const Trial> trials, std::uint32_t tick_limit,
                                            bool keeps_grids) {
  results_.resize(trials.size());
  outputs_.resize(keeps_grids ? trials.size() : 0);
  const kernels::TapeLibrary library{tapes_.code, tapes_.constants, boards_, tick_limit};
  Devices& devices = context_.devices;
  devices.run(Kernel::kTapes, trials.size(), [&](kernels::Device& device) {
    const bool on_cpu = &device == &devices.cpu();
    jobs_.clear();
    for (const Trial& trial : trials) {
      const std::uint32_t input = trial.grid * kStride;
      const bool is_graded = trial.grid < task_->demos.size() && boards_[input + 1].height != 0;
      jobs_.push_back({trial.start, input, is_graded ? input + 1 : tape::kAbsent, 0, 0,
                       on_cpu && !tables_.empty() ? trial.grid : tape::kAbsent});
    }
    if (on_cpu) {
      tape::Context context = library.context();
      context.tables = tables_.data();
      context.masks = objects_.masks.data();
      devices.cpu().run_tapes(context, jobs_, results_, outputs_);
    } else {
      device.run_tapes(library, jobs_, results_, outputs_);
    }
    Statistics& counts = context_.statistics;
    (on_cpu ? counts.cpu_tape_evaluations : counts.gpu_tape_evaluations) += jobs_.size();
  });
  return results_;
}

void Trials::fetch(std::size_t trial, arc::Grid& grid) const {
  const bool has_grid = results_[trial].status == tape::Status::kFinished;
  unpack(context_.devices.cpu(), has_grid ? &outputs_[trial] : nullptr, grid);
}

Trials::Result Trials::grade(std::uint32_t grid, const arc::Grid& value) {
  if (!set_spare(kSpares, grid, value)) {
    // Off the board there are no partial marks.
    const arc::Grid* const expected = expected_of(*task_, grid);
    Result result{tape::Status::kFinished, 0, 0, 0, 0};
    result.grade = expected != nullptr && *expected == value ? tape::kFullGrade : 0;
    result.fingerprint = value.height;
    for (const int cell : value.cells) result.fingerprint = result.fingerprint * 1'000'003 + cell;
    return result;
  }
  const Trial trial{static_cast<std::uint32_t>(tapes_.code.size()), grid};
  tapes_.code.push_back({tape::Opcode::kInput, 0, 0, 1, 0, 0, 0, distance_of(kSpares), 0});
  tapes_.code.push_back({tape::Opcode::kFinish, tape::kGraded, 0, 0, 1, 0, 0, 0, 0});
  const Result result = run({&trial, 1}, 1)[0];
  tapes_.code.resize(trial.start);
  return result;
}

}  // namespace arcbatt::engine
