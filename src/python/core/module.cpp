// arcbatt._core, whose types are in _core.pyi. The package's Python code checks the arguments, and
// wraps the results. Texts go out as bytes, since a message can quote part of a character.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "arc/score.hpp"
#include "base/input_error.hpp"
#include "explain/explanation.hpp"
#include "io/task_file.hpp"
#include "io/task_set.hpp"
#include "python/core/dsl.hpp"
#include "python/core/programs.hpp"
#include "python/core/resident_grids.hpp"
#include "python/core/solving.hpp"

namespace arcbatt::python {
namespace {

namespace nb = nanobind;

template <class T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Runs Python's signal handlers, and throws what they raise.
void heed_signals() {
  // Taking the GIL from a busy thread costs 5 ms.
  constexpr std::chrono::milliseconds kPause(50);
  thread_local std::chrono::steady_clock::time_point next;
  if (std::chrono::steady_clock::now() < next) return;
  const nb::gil_scoped_acquire gil;
  next = std::chrono::steady_clock::now() + kPause;
  if (gil && PyErr_CheckSignals() != 0) throw nb::python_error();
}

void warn(const std::string& message) {
  const nb::gil_scoped_acquire gil;
  if (gil && PyErr_WarnEx(PyExc_RuntimeWarning, message.c_str(), 2) != 0) throw nb::python_error();
}

template <class Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }

std::vector<std::string> to_strings(const nb::list& texts) {
  std::vector<std::string> strings;
  for (const nb::handle text : texts) {
    const auto bytes = nb::cast<nb::bytes>(text);
    strings.emplace_back(bytes.c_str(), bytes.size());
  }
  return strings;
}

template <class T>
nb::object to_array(std::vector<T> items) {
  // An array needs an address even if it is empty.
  items.reserve(1);
  auto* const kept = new std::vector<T>(std::move(items));
  const nb::capsule owner(kept,
                          [](void* data) noexcept { delete static_cast<std::vector<T>*>(data); });
  return nb::ndarray<nb::numpy, T, nb::ndim<1>>(kept->data(), {kept->size()}, owner).cast();
}

nb::list to_python(const Reasons& reasons) {
  nb::list texts;
  for (const std::string& text : reasons.texts()) texts.append(to_bytes(text));
  return texts;
}

template <class Cell>
nb::tuple to_python(GridListOf<Cell> list) {
  return nb::make_tuple(to_array(std::move(list.cells)), to_array(std::move(list.offsets)),
                        to_array(std::move(list.heights)), to_array(std::move(list.widths)),
                        to_array(std::move(list.reason_numbers)), to_python(list.reasons));
}

nb::tuple to_python(Verdicts all) {
  return nb::make_tuple(to_array(std::move(all.outcomes)), to_array(std::move(all.demos_right)),
                        to_array(std::move(all.stopped_at)), to_array(std::move(all.cells_right)),
                        to_array(std::move(all.scores)), to_array(std::move(all.first_answers)),
                        to_array(std::move(all.reason_numbers)), to_python(all.reasons),
                        to_python(std::move(all.answers)));
}

/// `packed` is the cells of all the grids, and their heights and widths by turns.
std::vector<arc::Grid> to_grids(const nb::tuple& packed) {
  const auto cells = nb::cast<Column<std::int8_t>>(packed[0]);
  const auto sides = nb::cast<Column<std::int32_t>>(packed[1]);
  return without_gil([&] {
    std::vector<arc::Grid> grids(sides.size() / 2);
    std::span rest(cells.data(), cells.size());
    for (std::size_t n = 0; n < grids.size(); ++n) {
      const int height = sides.data()[2 * n];
      const int width = sides.data()[2 * n + 1];
      const std::size_t size = std::size_t{1} * height * width;
      if (height < 0 || width < 0 || size > rest.size()) throw std::length_error("too few cells");
      grids[n] = {height, width, {rest.data(), rest.data() + size}};
      rest = rest.subspan(size);
    }
    return grids;
  });
}

/// A task and its test outputs, which reach only the scoring.
struct KnownTask {
  arc::Task task;
  arc::Solution solution;
};

nb::tuple grids_of(const KnownTask& known) {
  GridList list;
  for (const arc::Pair& demo : known.task.demos) {
    list.append(demo.input);
    list.append(demo.output);
  }
  for (std::size_t test = 0; test < known.solution.size(); ++test) {
    list.append(known.task.test_inputs[test]);
    list.append(known.solution[test].value_or(arc::Grid()));
  }
  return to_python(std::move(list));
}

KnownTask parse_task(const std::string& json, const std::string& id) {
  io::TaskFile file = io::parse_task_file("data", json);
  if (file.tasks.size() != 1) {
    throw InputError("data: it holds " + std::to_string(file.tasks.size()) + " tasks, not 1");
  }
  file.tasks[0].task.id = id;
  return {std::move(file.tasks[0].task), std::move(file.tasks[0].solution)};
}

std::vector<KnownTask> load_tasks(const nb::list& paths, const nb::list& splits,
                                  const nb::list& solutions) {
  io::TaskSources sources;
  sources.paths = to_strings(paths);
  sources.splits = to_strings(splits);
  sources.solutions = to_strings(solutions);
  io::TaskSet set = without_gil([&] { return io::load_tasks(sources); });
  std::vector<KnownTask> tasks;
  tasks.reserve(set.tasks.size());
  for (std::size_t n = 0; n < set.tasks.size(); ++n) {
    tasks.push_back({std::move(set.tasks[n]), std::move(set.solutions[n])});
  }
  return tasks;
}

/// Each answer's grid; for each test input its answers' programs and confidences; the programs;
/// whether one fits; and the task's score.
nb::tuple solve_task(const KnownTask& known, double seconds, double evaluations, std::size_t top,
                     const engine::Options& options) {
  search::TaskLimits limits;
  limits.seconds = seconds;
  limits.evaluations = evaluations;
  const auto answers = without_gil([&] { return solve(known.task, limits, top, options); });
  GridList grids;
  nb::list programs;
  for (std::size_t test = 0; test < answers.choices.size(); ++test) {
    nb::list ranked;
    for (const auto& [program, confidence] : answers.choices[test]) {
      grids.append(answers.programs[program].answers[test]);
      ranked.append(nb::make_tuple(program, confidence));
    }
    programs.append(ranked);
  }
  nb::list found;
  for (std::size_t n = 0; n < answers.programs.size(); ++n) {
    found.append(nb::make_tuple(to_bytes(answers.programs[n].source), to_bytes(answers.origin(n)),
                                answers.programs[n].fits()));
  }
  const auto score = arc::score_task(known.solution, answers.grids(1), answers.grids(2));
  return nb::make_tuple(to_python(std::move(grids)), programs, found, answers.fits(),
                        score.share());
}

void bind_tasks(nb::module_& module) {
  nb::class_<KnownTask>(module, "Task")
      .def_prop_ro("id", [](const KnownTask& known) { return to_bytes(known.task.id); })
      .def_prop_ro("demos", [](const KnownTask& known) { return known.task.demos.size(); })
      .def_prop_ro("tests", [](const KnownTask& known) { return known.task.test_inputs.size(); })
      .def("grids", grids_of);
  module.def("parse_task", parse_task);
  module.def("load_tasks", load_tasks);
  module.def("solve", solve_task);
  module.def("explain", [](const nb::bytes& source) {
    nb::list sentences;
    const auto explanation = explain::explanation_of({source.c_str(), source.size()});
    for (const std::string& sentence : explanation.sentences())
      sentences.append(to_bytes(sentence));
    return sentences;
  });
}

std::unique_ptr<Programs> compile(const nb::list& sources) {
  std::vector<std::string_view> texts;
  for (const nb::handle source : sources) {
    const auto bytes = nb::cast<nb::bytes>(source);
    texts.emplace_back(bytes.c_str(), bytes.size());
  }
  return without_gil([&] { return std::make_unique<Programs>(texts, heed_signals); });
}

nb::dict errors_of(const Programs& programs) {
  nb::dict errors;
  auto rejection = programs.battery().rejections().begin();
  for (std::size_t n = 0; n < programs.solvers().size(); ++n) {
    if (programs.solvers()[n] != Programs::kRejected) continue;
    // The message starts with an empty path and its colon.
    errors[nb::int_(n)] = to_bytes(std::string_view((rejection++)->message).substr(1));
  }
  return errors;
}

nb::tuple evaluate(const Programs& programs, const std::vector<const KnownTask*>& known,
                   const Column<std::uint32_t>& own_tasks, bool stop_early,
                   const engine::Options& options) {
  return to_python(without_gil([&] {
    std::vector<arc::Task> tasks;
    std::vector<arc::Solution> solutions;
    for (const KnownTask* const one : known) {
      tasks.push_back(one->task);
      solutions.push_back(one->solution);
    }
    return programs.evaluate({tasks, solutions, {own_tasks.data(), own_tasks.size()}, stop_early},
                             options);
  }));
}

void bind_programs(nb::module_& module) {
  nb::class_<Programs>(module, "Programs")
      .def("errors", errors_of)
      .def("evaluate", evaluate)
      .def("run",
           [](const Programs& programs, const nb::tuple& packed,
              const std::vector<const KnownTask*>& demos_of, const engine::Options& options) {
             arc::Task task{{}, {}, to_grids(packed)};
             if (!demos_of.empty()) task.demos = demos_of[0]->task.demos;
             return to_python(without_gil([&] { return programs.run(task, options); }));
           });
  module.def("compile", [](const nb::list& sources) { return compile(sources).release(); });
}

/// Freeing a batch waits for its engine, whose thread may be waiting for the GIL.
struct HeldBatch {
  explicit HeldBatch(ResidentGrids made)
      : grids(std::make_unique<ResidentGrids>(std::move(made))) {}
  HeldBatch(HeldBatch&&) = default;
  ~HeldBatch() {
    if (grids) without_gil([&] { grids.reset(); });
  }

  std::unique_ptr<ResidentGrids> grids;
};

/// Binds a member of `ResidentGrids` that gives a list of grids.
template <auto kMember, class... Arguments>
nb::tuple listed(const HeldBatch& batch, Arguments... arguments) {
  return to_python(without_gil([&] { return ((*batch.grids).*kMember)(arguments...); }));
}

nb::tuple compare(const HeldBatch& batch, const HeldBatch& expected) {
  std::vector<std::uint8_t> same;
  std::vector<std::uint32_t> cells;
  for (const engine::Score& score :
       without_gil([&] { return batch.grids->compare(*expected.grids); })) {
    same.push_back(score.outcome == engine::Outcome::kRight ? 1 : 0);
    cells.push_back(score.cells_right);
  }
  return nb::make_tuple(to_array(std::move(same)), to_array(std::move(cells)));
}

void bind_batches(nb::module_& module) {
  using Held = const HeldBatch&;
  nb::class_<HeldBatch>(module, "Batch")
      .def("__len__", [](Held batch) { return batch.grids->size(); })
      .def("device", [](Held batch) { return without_gil([&] { return batch.grids->device(); }); })
      .def("evaluations",
           [](Held batch) {
             const auto counts = without_gil([&] { return batch.grids->statistics(); });
             return nb::make_tuple(counts.gpu_tape_evaluations, counts.cpu_tape_evaluations,
                                   counts.interpreted_evaluations);
           })
      .def("shares_engine", [](Held a, Held b) { return a.grids->shares_engine(*b.grids); })
      .def("load",
           [](Held batch, const nb::tuple& packed) {
             const std::vector<arc::Grid> grids = to_grids(packed);
             return HeldBatch(without_gil([&] { return batch.grids->load(grids); }));
           })
      .def("apply",
           [](Held batch, const nb::list& steps, const nb::tuple& packed) {
             const std::vector<std::string> expressions = to_strings(steps);
             const std::vector<arc::Grid> others = to_grids(packed);
             return HeldBatch(without_gil([&] { return batch.grids->apply(expressions, others); }));
           })
      .def("compare", compare)
      .def("fetch", listed<&ResidentGrids::fetch>)
      .def("objects", listed<&ResidentGrids::objects, int>)
      .def("fgpartition", listed<&ResidentGrids::fgpartition>)
      .def("occurrences",
           [](Held batch, const nb::tuple& packed) {
             return listed<&ResidentGrids::occurrences>(batch, to_grids(packed).at(0));
           })
      .def("palettes", [](Held batch) {
        return to_array(without_gil([&] { return batch.grids->palettes(); }));
      });
  module.def("load_batch", [](const nb::tuple& packed, const engine::Options& options) {
    const std::vector<arc::Grid> grids = to_grids(packed);
    return HeldBatch(without_gil([&] { return ResidentGrids(grids, options); }));
  });
}

engine::Options make_options(int device, std::uint64_t max_work, std::uint64_t max_memory) {
  engine::Options options;
  options.device = static_cast<engine::DeviceChoice>(device);
  options.budget.work = max_work;
  options.budget.memory = max_memory;
  options.tick = heed_signals;
  options.warn = warn;
  return options;
}

void translate_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    const nb::object text = to_bytes(error.what()).attr("decode")("utf-8", "replace");
    PyErr_SetObject(static_cast<PyObject*>(type), text.ptr());
  }
}

void bind(nb::module_& module) {
  // A notebook's kernel ends with its variables alive, which is no leak.
  nb::set_leak_warnings(false);
  PyObject* const error = PyErr_NewExceptionWithDoc(
      "arcbatt.InputError", "A file, task, grid or expression is malformed.", PyExc_ValueError,
      nullptr);
  module.attr("InputError") = nb::handle(error);
  nb::register_exception_translator(translate_error, error);

  module.attr("VERSION") = ARCBATT_VERSION;
  module.attr("MAX_WORK") = lang::Limits().work;
  module.attr("MAX_MEMORY") = lang::Limits().memory;
  const nb::class_<engine::Options> options(module, "Options");
  module.def("options", make_options);
  bind_tasks(module);
  bind_programs(module);
  bind_batches(module);
  bind_dsl(module, heed_signals);
}

}  // namespace
}  // namespace arcbatt::python

NB_MODULE(_core, module) { arcbatt::python::bind(module); }
