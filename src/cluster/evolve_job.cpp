#include "cluster/evolve_job.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <map>
#include <utility>

#include "cluster/journal/checks.hpp"
#include "cluster/plots.hpp"
#include "cluster/station.hpp"
#include "dsl/parser.hpp"
#include "search/evolution/breeder.hpp"
#include "search/standalone.hpp"

namespace arcbatt::cluster {

/// One task's round, for rank 0.
struct TaskNews {
  std::uint32_t task = 0;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  std::optional<search::Shelf> shelf;  ///< If it or the candidates have changed.
  search::Candidates candidates;
};
ARCBATT_FIELDS(TaskNews, task, evaluations, seconds, shelf, candidates)

namespace {

using search::evolution::Breeder;
using search::evolution::Migrant;
using search::evolution::Population;
using search::evolution::Tally;

/// Rounds grow to this many generations.
constexpr std::uint64_t kLongestRound = 16;
/// A settled task breeds once in this many generations, and gets that share of the evaluations.
constexpr std::uint64_t kRest = 8;
constexpr double kUsualProgramSeconds = 1e-5;

/// Every rank's items, in rank order. It is a sum, each rank adding its own part to zeros.
template <class Item>
std::vector<Item> all_gather(World& world, Collectives& collectives, const std::vector<Item>& own) {
  if (collectives.name() == "none") return own;
  const Bytes bytes = pack(own);
  std::vector<std::uint64_t> sizes(world.size());
  sizes[world.rank()] = bytes.size();
  collectives.sum(sizes);
  std::vector<std::size_t> starts{0};
  for (const std::uint64_t size : sizes) starts.push_back(starts.back() + (size + 7) / 8);
  std::vector<std::uint64_t> words(starts.back());
  std::memcpy(&words[starts[world.rank()]], bytes.data(), bytes.size());
  collectives.sum(words);
  std::vector<Item> all;
  for (std::size_t rank = 0; rank < sizes.size(); ++rank) {
    const auto part = std::as_bytes(std::span(words).subspan(starts[rank])).first(sizes[rank]);
    for (Item& item : unpack<std::vector<Item>>(part)) all.push_back(std::move(item));
  }
  return all;
}

template <class T>
void broadcast(World& world, Collectives& collectives, T& value) {
  if (collectives.name() == "none") return;
  Bytes bytes = world.is_root() ? pack(value) : Bytes();
  collectives.broadcast(bytes);
  value = unpack<T>(bytes);
}

void add_battery(Breeder& breeder, const Station& station, std::uint64_t seed) {
  std::map<std::string, const engine::SourceFile*> sources;
  for (const engine::SourceFile& source : station.sources()) sources[source.path] = &source;
  // A file's solvers are adjacent, and in the order of its lines.
  std::string path;
  dsl::File file;
  auto function = file.functions.begin();
  for (const engine::Solver& solver : station.battery().solvers()) {
    if (solver.path != path) {
      path = solver.path;
      file = engine::parse_source(*sources.at(path));
      function = file.functions.begin();
    }
    while (std::cmp_not_equal(function->name.line, solver.line)) ++function;
    breeder.add_seed(search::standalone_source(file, *function),
                     {solver.name, "seed", {}, 0, seed});
  }
}

/// This rank's populations. They stay with it, as each task's course depends on no other rank's
/// work but through the migrants, which are the same on all.
class Farm {
 public:
  Farm(World& world, Station& station, Breeder& breeder, const EvolveOptions& options,
       const Warden& warden, io::EvolveResult& result)
      : world_(world),
        station_(station),
        journal_(station.journal()),
        breeder_(breeder),
        archivist_(breeder.archivist()),
        options_(options),
        warden_(warden),
        result_(result) {
    broadcast(world, station.collectives(), result.shelves);
    auto skipped = journal_.crashes().skipped();
    world.everyone().broadcast(skipped);
    const std::span<const arc::Task> tasks = station.engine().tasks();
    for (std::uint32_t task = 0; task < tasks.size(); ++task) {
      if (tasks[task].demos.empty() || skipped.contains(task)) continue;
      tasks_.push_back(task);
      if (owner_of(task, world) != world.rank()) continue;
      Plot& plot = plots_.emplace_back(Plot{breeder.start(task, result.shelves[task])});
      plot.best = best_of(plot.population);
    }
    if (!world.is_root()) result.shelves.clear();
    resume();
  }

  /// Whether the budget is spent, as opposed to the job being stopped.
  [[nodiscard]] bool is_over() const { return state_.is_over; }
  [[nodiscard]] const FarmState& state() const { return state_; }
  std::vector<journal::StoredPlot> packed_plots() { return pack_plots(plots_, archivist_); }

  /// Returns whether the job goes on.
  bool run_round() {
    const std::vector<std::uint32_t> suspects = begin_round();
    for (const std::uint32_t task : suspects) tend_alone(task);
    journal_.deal(state_.first, tasks_, false);
    world_.everyone().barrier();
    for (Plot& plot : plots_) tend(plot);
    station_.count_work(state_.first == 0 ? plots_.size() : 0, clock_.seconds());

    const Totals totals = sum_rows();
    const std::size_t migrants = totals.cut == 0 ? exchange() : 0;
    std::vector<TaskNews> news;
    news.reserve(plots_.size());
    for (Plot& plot : plots_) news.push_back(news_of(plot));
    std::vector<std::vector<TaskNews>> all_news = world_.everyone().gather(news);
    if (totals.cut == 0) state_.first += rows_.size();
    state_.rows = totals.cut == 0 ? Rows() : rows_;
    state_.is_over =
        totals.late != 0 ||
        (totals.cut == 0 && (totals.unfinished == 0 || state_.first > options_.generations));
    const bool goes_on = !state_.is_over && totals.stopping == 0;
    world_.on_root([&] {
      journal_.clear();
      journal_.note_work();
      file(all_news, migrants, totals);
    });
    if (goes_on) keep_checkpoint_if_due();
    return goes_on;
  }

 private:
  using Rows = std::vector<io::GenerationReport>;
  struct Totals {
    // Ranks.
    std::uint64_t late = 0;
    std::uint64_t stopping = 0;
    // Plots.
    std::uint64_t cut = 0;  ///< Short of the round's end.
    std::uint64_t unfinished = 0;

    std::uint64_t cpu_microseconds = 0;
  };

  static std::uint64_t best_of(const Population& population) {
    const std::vector<search::Entry>& entries = population.shelf.entries;
    return entries.empty() ? 0 : search::program_id(entries[0].source);
  }

  /// Goes on from the journal's checkpoint, if it has one.
  void resume() {
    journal::Contents* const earlier = journal_.earlier();
    Bytes farm = earlier != nullptr ? earlier->farm : Bytes();
    world_.everyone().broadcast_bytes(farm);
    if (farm.empty()) return;
    const auto stored =
        scatter_plots(world_, earlier != nullptr ? std::move(earlier->plots)
                                                 : std::vector<journal::StoredPlot>());
    world_.together([&] {
      state_ = unpack_farm(farm);
      if (earlier != nullptr) take_results(std::move(earlier->evolve));
      if (state_.is_over) return;
      journal::require(state_.first <= options_.generations &&
                           (state_.rows.empty() || state_.rows.size() == round_length()),
                       "a generation");
      for (const journal::StoredPlot& one : stored) {
        Plot* const plot = plot_of(one.task);
        if (plot == nullptr) continue;
        *plot = unpack_plot(one, station_.engine().tasks()[one.task], archivist_);
      }
      for (const Plot& plot : plots_) {
        journal::require(plot.next - state_.first <= state_.rows.size(), "a generation");
      }
    });
    breeder_.receive(state_.finds);
    breeder_.receive(state_.arrivals);
  }

  void take_results(io::EvolveResult earlier) {
    earlier.found.effort = std::move(result_.found.effort);
    result_ = std::move(earlier);
    if (!result_.rounds.empty()) earlier_cpu_seconds_ = result_.rounds.back().cpu_seconds;
    if (state_.is_over) return;
    journal::require(result_.generations.size() >= state_.first, "a generation");
    // A round that was cut short is filed again when it ends.
    result_.generations.resize(state_.first);
    if (!state_.rows.empty() && !result_.rounds.empty()) result_.rounds.pop_back();
  }

  /// Null unless this rank keeps it.
  Plot* plot_of(std::uint32_t task) {
    const auto task_of = [](const Plot& plot) { return plot.population.task; };
    const auto plot = std::ranges::lower_bound(plots_, task, {}, task_of);
    return plot != plots_.end() && task_of(*plot) == task ? &*plot : nullptr;
  }

  [[nodiscard]] std::uint64_t round_length() const {
    const std::uint64_t first = state_.first;
    return 1 + std::min(std::clamp<std::uint64_t>(first, 1, kLongestRound) - 1,
                        options_.generations - first);
  }

  /// Returns the tasks that may have crashed earlier runs in this round.
  std::vector<std::uint32_t> begin_round() {
    seconds_left_ = world_.is_root() ? warden_.seconds_left() : 0;
    world_.everyone().broadcast(seconds_left_);
    std::vector<std::uint32_t> suspects;
    std::ranges::copy_if(tasks_, std::back_inserter(suspects), [this](std::uint32_t task) {
      return journal_.crashes().is_suspect(state_.first, task);
    });
    world_.everyone().broadcast(suspects);
    clock_.lap();
    rows_ = world_.is_root() ? state_.rows : Rows();
    rows_.resize(round_length());
    undone_.assign(rows_.size(), {});
    return suspects;
  }

  [[nodiscard]] bool is_late() const { return clock_.seconds() >= seconds_left_; }

  [[nodiscard]] bool is_stopped() const {
    station_.dispatcher().tick();
    return is_late() || world_.is_stopping();
  }

  [[nodiscard]] bool has_budget(const Population& population) const {
    return population.evaluations < options_.evaluations / (population.is_settled() ? kRest : 1);
  }

  void tend_alone(std::uint32_t task) {
    journal_.deal(state_.first, {&task, 1}, true);
    world_.everyone().barrier();
    if (Plot* const plot = plot_of(task)) tend(*plot);
    world_.everyone().barrier();
    journal_.clear();
  }

  /// Takes the plot to the end of the round, unless the job stops first.
  void tend(Plot& plot) {
    const Stopwatch working;
    Population& population = plot.population;
    bool is_visited = false;
    for (; plot.next - state_.first < rows_.size(); ++plot.next) {
      const std::uint64_t generation = plot.next;
      io::GenerationReport work;
      const bool is_due = generation % kRest == 0 || !population.is_settled();
      const bool welcomes = generation == state_.first && generation != 0;
      if ((generation == 0 || has_budget(population)) && (is_due || welcomes)) {
        if (is_stopped()) break;
        if (!std::exchange(is_visited, true)) breeder_.visit(population, [&] { return is_late(); });
        const Tally before = breeder_.tally();
        bool is_whole = true;
        if (generation == 0) breeder_.sow([&] { return is_whole = !is_stopped(); });
        if (welcomes) breeder_.welcome();
        if (generation != 0 && is_due) breeder_.breed();
        work = {is_due ? 1U : 0U, breeder_.tally().programs - before.programs,
                breeder_.tally().evaluations - before.evaluations};
        if (!is_whole) {
          count(undone_[0], work);
          break;
        }
      }
      count(rows_[generation - state_.first], with_standing(work, population.shelf));
    }
    plot.seconds += working.seconds();
  }

  static io::GenerationReport with_standing(io::GenerationReport row, const search::Shelf& shelf) {
    if (shelf.entries.empty()) return row;
    row.fitted = shelf.fits(shelf.entries[0]) ? 1 : 0;
    row.grade = shelf.entries[0].marks.grade / shelf.demos;
    return row;
  }

  static void count(io::GenerationReport& sum, const io::GenerationReport& part) {
    const auto& [tasks, programs, evaluations, fitted, grade] = part;
    sum = {sum.tasks + tasks, sum.programs + programs, sum.evaluations + evaluations,
           sum.fitted + fitted, sum.grade + grade};
  }

  Totals sum_rows() {
    Totals totals{is_late() ? 1U : 0U, world_.is_stopping() ? 1U : 0U, 0, 0,
                  static_cast<std::uint64_t>(std::clock()) * 1'000'000 / CLOCKS_PER_SEC};
    for (const Plot& plot : plots_) {
      totals.unfinished += has_budget(plot.population) ? 1 : 0;
      totals.cut += plot.next - state_.first < rows_.size() ? 1 : 0;
      for (std::size_t row = plot.next - state_.first; row < rows_.size(); ++row) {
        count(undone_[row], with_standing({}, plot.population.shelf));
      }
    }
    std::vector<std::uint64_t*> places{&totals.late, &totals.stopping, &totals.cut,
                                       &totals.unfinished, &totals.cpu_microseconds};
    for (Rows* const rows : {&rows_, &undone_}) {
      for (auto& [tasks, programs, evaluations, fitted, grade] : *rows) {
        places.insert(places.end(), {&tasks, &programs, &evaluations, &fitted, &grade});
      }
    }
    std::vector<std::uint64_t> counters(places.size());
    for (std::size_t n = 0; n < places.size(); ++n) counters[n] = *places[n];
    station_.collectives().sum(counters);
    for (std::size_t n = 0; n < places.size(); ++n) *places[n] = counters[n];
    return totals;
  }

  /// Returns the number of migrants.
  std::size_t exchange() {
    std::vector<Migrant> migrants;
    for (Plot& plot : plots_) {
      const std::uint64_t best = best_of(plot.population);
      // Every task has tried the seeds already.
      if (std::exchange(plot.best, best) == best || state_.first == 0) continue;
      breeder_.visit(plot.population);
      if (std::optional<Migrant> migrant = breeder_.emigrant()) migrants.push_back(*migrant);
    }
    migrants = all_gather(world_, station_.collectives(), migrants);
    std::ranges::sort(migrants, {}, &Migrant::task);
    breeder_.receive(migrants);
    if (world_.is_root()) state_.note_arrivals(migrants);
    return migrants.size();
  }

  static TaskNews news_of(Plot& plot) {
    Population& population = plot.population;
    TaskNews news{population.task, population.evaluations, std::exchange(plot.seconds, 0), {}, {}};
    if (std::exchange(population.has_changed, false)) {
      news.shelf = population.shelf;
      news.candidates = population.candidates;
    }
    return news;
  }

  void file(std::vector<std::vector<TaskNews>>& all_news, std::size_t migrants,
            const Totals& totals) {
    std::vector<std::uint32_t> changed;
    for (std::vector<TaskNews>& of_rank : all_news) {
      for (TaskNews& news : of_rank) {
        search::Standing& standing = result_.found.tasks[news.task];
        standing.evaluations = news.evaluations;
        standing.seconds += news.seconds;
        if (!news.shelf) continue;
        standing.candidates = std::move(news.candidates);
        if (*news.shelf == result_.shelves[news.task]) continue;
        result_.shelves[news.task] = std::move(*news.shelf);
        changed.push_back(news.task);
      }
    }
    Rows& history = result_.generations;
    for (std::size_t n = 0; n < rows_.size(); ++n)
      count(history.emplace_back(rows_[n]), undone_[n]);
    // The job's last round may have ended early.
    const std::size_t least = std::max<std::size_t>(state_.is_over ? 0 : state_.first, 1);
    const bool is_last = totals.cut != 0 || totals.late != 0 || totals.unfinished == 0;
    while (is_last && history.size() > least && history.back().programs == 0) history.pop_back();
    const double cpu_seconds = static_cast<double>(totals.cpu_microseconds) / 1e6;
    result_.rounds.push_back({history.size() - 1, migrants, earlier_cpu_seconds_ + cpu_seconds});
    warden_.round_ended(changed);
  }

  void keep_checkpoint_if_due() {
    bool is_due = journal_.is_kept() && pace_.is_due(tasks_.size(), journal_.seconds());
    world_.everyone().broadcast(is_due);
    if (!is_due) return;
    pace_.begin();
    write_checkpoint(world_, journal_, packed_plots(), state_, result_);
    journal_.drop_old_checkpoints();
    pace_.end();
  }

  World& world_;
  Station& station_;
  journal::Journal& journal_;
  Breeder& breeder_;
  search::evolution::Archivist archivist_;
  const EvolveOptions& options_;
  const Warden& warden_;
  io::EvolveResult& result_;
  std::vector<std::uint32_t> tasks_;  ///< Those that some rank has a plot for.
  std::vector<Plot> plots_;
  FarmState state_;
  CheckpointPace pace_;
  double earlier_cpu_seconds_ = 0;

  // Of the round in hand.
  Rows rows_;
  Rows undone_;  ///< What the plots that were cut short add, though a resumed job does it again.
  Stopwatch clock_;
  double seconds_left_ = 0;
};

/// About how many evaluations the job will make, which decides whether a card is started.
std::uint64_t evaluations_ahead(const Job& job, const EvolveOptions& options, double rank_seconds) {
  const auto tasks = static_cast<double>(job.tasks.size());
  return static_cast<std::uint64_t>(
      std::min({tasks * static_cast<double>(options.evaluations),
                tasks * static_cast<double>(options.generations) * Breeder::kBrood,
                std::max(rank_seconds, 0.0) / kUsualProgramSeconds, 1e18}));
}

}  // namespace

void evolve_job(World& world, const Job& job, const Options& options, const EvolveOptions& evolve,
                std::vector<search::Entry> finds, const Warden& warden, io::EvolveResult& result) {
  const std::uint64_t evaluations =
      world.is_root() ? evaluations_ahead(job, evolve, warden.seconds_left() * world.size()) : 0;
  Station station(world, job, options, evaluations);
  journal::Journal& journal = station.journal();
  bool is_kept = journal.is_kept();
  world.everyone().broadcast(is_kept);
  result.found.tasks.resize(job.tasks.size());
  result.found.effort.ranks = station.reports();
  FarmState state;
  std::vector<journal::StoredPlot> plots;
  {
    Breeder breeder(station.engine(), {evolve.seed, options.engine.budget, station.differs()});
    add_battery(breeder, station, evolve.seed);
    broadcast(world, station.collectives(), finds);
    for (const search::Entry& find : finds) breeder.add_seed(find.source, find.ancestry);
    Farm farm(world, station, breeder, evolve, warden, result);
    while (!farm.is_over() && farm.run_round()) {
    }
    state = farm.state();
    if (is_kept && !state.is_over) plots = farm.packed_plots();
  }
  result.found.effort = station.finish();
  if (is_kept && state.is_over) write_checkpoint(world, journal, {}, state, result);
  world.on_root([&] {
    if (state.is_over) journal.drop_old_checkpoints();
    journal.end(state.is_over, result.found.effort);
    warden.ended();
  });
  // Only now, as a launcher may leave no more than the time for the output files.
  if (is_kept && !state.is_over) write_checkpoint(world, journal, std::move(plots), state, result);
}

}  // namespace arcbatt::cluster
