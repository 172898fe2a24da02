#include <array>

#include "bench/workload.hpp"
#include "engine/engine.hpp"
#include "kernels/plain.hpp"

namespace arcbatt::bench {
namespace {

/// An engine for each way, started on first use.
class Engines {
 public:
  explicit Engines(const Fixture& fixture) : fixture_(fixture) {}

  engine::Engine& operator[](Way way) {
    auto& engine = engines_.at(static_cast<std::size_t>(way));
    if (!engine)
      engine = std::make_unique<engine::Engine>(fixture_.battery, fixture_.tasks,
                                                fixture_.options_for(way));
    return *engine;
  }

  [[nodiscard]] std::optional<double> share_on_tapes(Way way) const {
    const auto& engine = engines_.at(static_cast<std::size_t>(way));
    if (!engine || way == Way::kPlain) return std::nullopt;
    const engine::Statistics s = engine->statistics();
    const auto own = way == Way::kCard ? s.gpu_tape_evaluations : s.cpu_tape_evaluations;
    const auto all = s.gpu_tape_evaluations + s.cpu_tape_evaluations + s.interpreted_evaluations;
    if (all == 0) return std::nullopt;
    return static_cast<double>(own) / static_cast<double>(all);
  }

 private:
  const Fixture& fixture_;
  std::array<std::unique_ptr<engine::Engine>, kWays> engines_;
};

constexpr std::array kSteps = {"rot90(I)", "replace(I, 0, 5)", "hmirror(I)"};

arc::Grid plain_steps(const arc::Grid& grid) {
  namespace plain = kernels::plain;
  arc::Grid turned = plain::orient(grid, kernels::Orientation::kRot90);
  std::ranges::replace(turned.cells, std::int8_t{0}, std::int8_t{5});
  return plain::orient(turned, kernels::Orientation::kHmirror);
}

/// Loads grids, applies three operations to the resident values, and fetches the results.
class Pipeline final : public Workload {
 public:
  explicit Pipeline(const Fixture& fixture) : engines_(fixture) {
    const auto demos = fixture.demos();
    distinct_ = demos.size();
    grids_.resize(fixture.items_for(distinct_, kMostGridsInCall));
    for (std::size_t n = 0; n < grids_.size(); ++n) grids_[n] = demos[n % demos.size()]->input;
  }

  [[nodiscard]] std::size_t size() const override { return grids_.size(); }
  [[nodiscard]] std::size_t distinct() const override { return distinct_; }

  void run(Way way, std::size_t first, std::size_t count) override {
    const auto grids = std::span(grids_).subspan(first, count);
    if (way == Way::kPlain) {
      results_.resize(count);
      std::ranges::transform(grids, results_.begin(), plain_steps);
      return;
    }
    engine::Engine& engine = engines_[way];
    std::vector<engine::Operation>& steps = steps_.at(static_cast<std::size_t>(way));
    while (steps.size() < kSteps.size()) steps.push_back(engine.compile(kSteps.at(steps.size())));
    engine::ResidentBatch values = engine.load(grids);
    for (const engine::Operation& step : steps) values = engine.apply(step, values);
    engine.fetch(values, results_);
  }

  std::optional<std::size_t> find_mismatch(Way way, std::size_t count) override {
    results_.clear();
    run(way, 0, count);
    return first_wrong(count, [&](std::size_t n) {
      return n < results_.size() && results_[n] == plain_steps(grids_[n]);
    });
  }

 private:
  Engines engines_;
  std::array<std::vector<engine::Operation>, kWays> steps_;
  std::vector<arc::Grid> grids_;
  std::size_t distinct_ = 0;
  std::vector<arc::Grid> results_;
};

/// Every solver on every demo, with one grid's evaluations together as in a run.
std::vector<engine::Evaluation> distinct_evaluations(const Fixture& fixture) {
  std::vector<engine::Evaluation> grids;
  for (std::uint32_t task = 0; task < fixture.tasks.size(); ++task) {
    for (std::uint32_t demo = 0; demo < fixture.tasks[task].demos.size(); ++demo) {
      grids.push_back({0, task, demo});
    }
  }
  shuffle(grids);
  const std::size_t solvers = fixture.battery.solvers().size();
  std::vector<engine::Evaluation> evaluations(
      std::min(grids.size() * solvers, kMostEvaluationsInCall));
  for (std::size_t n = 0; n < evaluations.size(); ++n) {
    evaluations[n] = grids[n / solvers];
    evaluations[n].solver = static_cast<std::uint32_t>(n % solvers);
  }
  return evaluations;
}

/// Scores whole programs. The plain way is the interpreter.
class Tapes final : public Workload {
 public:
  explicit Tapes(const Fixture& fixture)
      : engines_(fixture), items_(distinct_evaluations(fixture)), distinct_(items_.size()) {
    items_.resize(fixture.items_for(distinct_, kMostEvaluationsInCall));
    for (std::size_t n = distinct_; n < items_.size(); ++n) items_[n] = items_[n - distinct_];
    engines_[Way::kPlain].prepare(first_round());
    engines_[Way::kVectors].prepare(first_round());
    if (fixture.card != nullptr) engines_[Way::kCard].prepare(first_round());
  }

  [[nodiscard]] std::size_t size() const override { return items_.size(); }
  [[nodiscard]] std::size_t distinct() const override { return distinct_; }

  void run(Way way, std::size_t first, std::size_t count) override {
    engines_[way].evaluate(std::span(items_).subspan(first, count), scores_);
  }

  std::optional<std::size_t> find_mismatch(Way way, std::size_t count) override {
    if (expected_.empty()) engines_[Way::kPlain].evaluate(first_round(), expected_);
    run(way, 0, count);
    return first_wrong(count, [&](std::size_t n) {
      const engine::Score& expected = expected_[n % distinct_];
      return scores_[n].outcome == expected.outcome &&
             scores_[n].cells_right == expected.cells_right && scores_[n].fault == expected.fault;
    });
  }

  [[nodiscard]] std::optional<double> share_on_tapes(Way way) const override {
    return engines_.share_on_tapes(way);
  }

 private:
  [[nodiscard]] std::span<const engine::Evaluation> first_round() const {
    return std::span(items_).first(distinct_);
  }

  Engines engines_;
  std::vector<engine::Evaluation> items_;
  std::size_t distinct_;
  std::vector<engine::Score> scores_;
  std::vector<engine::Score> expected_;
};

}  // namespace

std::unique_ptr<Workload> make_pipeline(const Fixture& fixture) {
  return std::make_unique<Pipeline>(fixture);
}
std::unique_ptr<Workload> make_tapes(const Fixture& fixture) {
  return std::make_unique<Tapes>(fixture);
}

}  // namespace arcbatt::bench
