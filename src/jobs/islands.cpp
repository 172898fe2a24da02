#include "jobs/islands.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <map>
#include <utility>

#include "jobs/journal/checks.hpp"
#include "jobs/totals.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "search/searcher.hpp"
#include "search/standalone.hpp"

// `fields` is found beside its type.
namespace arcbatt::search::evolution {
ARCBATT_FIELDS(Migrant, task, fits, source, parent, ancestry)
}

namespace arcbatt::jobs {

/// One task's round, for rank 0.
struct TaskUpdate {
  std::uint32_t task = 0;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  std::optional<search::Shelf> shelf;  ///< If it or the candidates have changed.
  search::Candidates candidates;
};
ARCBATT_FIELDS(TaskUpdate, task, evaluations, seconds, shelf, candidates)

namespace {

using search::evolution::Migrant;
using search::evolution::Population;
using search::evolution::Tally;

/// Rounds grow to this many generations.
constexpr std::uint64_t kLongestRound = 16;
/// A settled task breeds once in this many generations, and gets that share of the evaluations.
constexpr std::uint64_t kRest = 8;

/// Every rank's items, in rank order. It is a sum, each rank adding its own part to zeros.
template <class Item>
std::vector<Item> all_gather(Driver& driver, const std::vector<Item>& own) {
  const cluster::World& world = driver.world();
  cluster::Collectives& collectives = driver.worker().collectives();
  if (collectives.name() == "none") return own;
  const Bytes bytes = cluster::pack(own);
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
    for (Item& item : cluster::unpack<std::vector<Item>>(part)) all.push_back(std::move(item));
  }
  return all;
}

/// Rank 0's `value`, on every rank.
template <class T>
T from_root(Driver& driver, const T& value) {
  cluster::Collectives& collectives = driver.worker().collectives();
  if (collectives.name() == "none") return value;
  Bytes bytes = driver.world().is_root() ? cluster::pack(value) : Bytes();
  collectives.broadcast(bytes);
  return cluster::unpack<T>(bytes);
}

std::uint64_t best_of(const Population& population) {
  const std::vector<search::Entry>& entries = population.shelf.entries;
  return entries.empty() ? 0 : search::program_id(entries[0].source);
}

io::GenerationReport with_standing(io::GenerationReport row, const search::Shelf& shelf) {
  if (shelf.entries.empty()) return row;
  row.fitted = shelf.fits(shelf.entries[0]) ? 1 : 0;
  row.grade = shelf.entries[0].marks.grade / shelf.demos;
  return row;
}

void add_row(io::GenerationReport& sum, const io::GenerationReport& part) {
  const auto& [tasks, programs, evaluations, fitted, grade] = part;
  sum = {sum.tasks + tasks, sum.programs + programs, sum.evaluations + evaluations,
         sum.fitted + fitted, sum.grade + grade};
}

TaskUpdate news_of(Island& island) {
  Population& population = island.population;
  TaskUpdate news{
      population.task, population.evaluations, std::exchange(island.seconds, 0), {}, {}};
  if (std::exchange(population.has_changed, false)) {
    news.shelf = population.shelf;
    news.candidates = population.candidates;
  }
  return news;
}

}  // namespace

Islands::Islands(Driver& driver, const EvolveOptions& options, std::uint64_t seed)
    : driver_(driver),
      world_(driver.world()),
      options_(options),
      result_(driver.state().evolve),
      breeder_(driver.worker().engine(), {seed, driver.options().cluster.engine.budget,
                                          driver.worker().differs(), !options.without_pictures}),
      tasks_(driver.state().open_tasks()) {
  world_.everyone().broadcast(tasks_);
  add_seeds(seed);
  settle(from_root(driver, driver.state().job.shelves));
  resume();
}

void Islands::add_seeds(std::uint64_t seed) {
  Worker& worker = driver_.worker();
  std::map<std::string, const engine::SourceFile*> sources;
  for (const engine::SourceFile& source : worker.sources()) sources[source.path] = &source;
  // A file's solvers are adjacent, and in the order of its lines.
  std::string path;
  lang::File file;
  auto function = file.functions.begin();
  for (const engine::Solver& solver : worker.engine().battery().solvers()) {
    // Only a straight-line solver is a term.
    if (worker.engine().battery().module().origin(solver.program).script) continue;
    if (solver.path != path) {
      path = solver.path;
      file = engine::parse_source(*sources.at(path));
      function = file.functions.begin();
    }
    while (std::cmp_not_equal(function->name.line, solver.line)) ++function;
    breeder_.add_seed(search::standalone_source(file, *function),
                      {solver.name, "seed", {}, 0, seed});
  }
  for (const search::Entry& find : from_root(driver_, driver_.state().job.finds)) {
    breeder_.add_seed(find.source, find.ancestry);
  }
}

/// Starts this rank's islands afresh, at the round in hand.
void Islands::settle(const std::vector<search::Shelf>& shelves) {
  islands_.clear();
  for (const std::uint32_t task : tasks_) {
    if (owner_of(task, world_) != world_.rank()) continue;
    Island& island = islands_.emplace_back(Island{breeder_.start(task, shelves[task])});
    island.best = best_of(island.population);
    island.next = evolution_.first;
  }
}

void Islands::resume() {
  JobState& state = driver_.state();
  Bytes shared = state.evolution;
  world_.everyone().broadcast_bytes(shared, 0);
  if (shared.empty()) return;
  const std::vector<StoredIsland> stored = scatter_islands(world_, std::move(state.islands));
  world_.together([&] {
    evolution_ = journal::decode<Evolution>(shared);
    const bool has_history = !world_.is_root() || result_.generations.size() >= evolution_.first;
    const bool has_round = evolution_.first <= options_.generations &&
                           (evolution_.rows.empty() || evolution_.rows.size() == round_length());
    journal::require(evolution_.is_over || (has_history && has_round), "a generation");
  });
  if (!result_.rounds.empty()) earlier_cpu_seconds_ = result_.rounds.back().cpu_seconds;
  if (evolution_.is_over) return;
  if (world_.everyone().lowest(revive(stored) ? 1 : 0) == 0) {
    // Another search made the populations. Their shelves and answers are what outlasts it.
    settle(from_root(driver_, result_.shelves));
    const std::vector<search::TaskProgress> standings = from_root(driver_, result_.found.tasks);
    for (Island& island : islands_) {
      island.population.candidates = standings[island.population.task].candidates;
      island.population.evaluations = standings[island.population.task].evaluations;
    }
    evolution_.rows.assign(evolution_.rows.size(), {});
  }
  breeder_.receive(evolution_.finds);
  breeder_.receive(evolution_.arrivals);
}

/// Returns whether every island is as the checkpoint left it.
bool Islands::revive(const std::vector<StoredIsland>& stored) {
  for (const StoredIsland& one : stored) {
    Island* const island = island_of(one.task);
    if (island == nullptr) continue;
    auto revived = revive_island(one, driver_.worker().engine().tasks()[one.task]);
    if (!revived) return false;
    *island = std::move(*revived);
  }
  return std::ranges::all_of(islands_, [this](const Island& island) {
    return island.next - evolution_.first <= evolution_.rows.size();
  });
}

std::vector<StoredIsland> Islands::stored() {
  std::vector<StoredIsland> all;
  for (const Island& island : islands_) {
    if (island.next > 0) all.push_back(store_island(island));
  }
  return all;
}

Island* Islands::island_of(std::uint32_t task) {
  const auto task_of = [](const Island& island) { return island.population.task; };
  const auto island = std::ranges::lower_bound(islands_, task, {}, task_of);
  return island != islands_.end() && task_of(*island) == task ? &*island : nullptr;
}

std::uint64_t Islands::round_length() const {
  const std::uint64_t first = evolution_.first;
  return 1 + std::min(std::clamp<std::uint64_t>(first, 1, kLongestRound) - 1,
                      options_.generations - first);
}

bool Islands::is_stopped() {
  driver_.tick();
  return driver_.is_late() || world_.is_stopping();
}

std::uint64_t Islands::evaluations_left(const Population& population) const {
  const std::uint64_t budget = options_.evaluations / (population.is_settled() ? kRest : 1);
  return budget - std::min(population.evaluations, budget);
}

Islands::Outcome Islands::run_round() {
  const Stopwatch working;
  const std::uint64_t first = evolution_.first;
  const bool was_cut = !evolution_.rows.empty();
  rows_ = world_.is_root() ? evolution_.rows : Rows();
  rows_.resize(round_length());
  undone_.assign(rows_.size(), {});
  try_suspects();
  if (world_.is_root()) driver_.note_dealt({first, tasks_});
  world_.everyone().barrier();
  std::vector<Island*> turns;
  turns.reserve(islands_.size());
  for (Island& island : islands_) turns.push_back(&island);
  // The order shows only if the time runs out. Another run then begins with the tasks left bare.
  std::stable_partition(turns.begin(), turns.end(), [](const Island* island) {
    return island->population.shelf.entries.empty();
  });
  for (Island* const island : turns) advance(*island);
  driver_.worker().count_work(first == 0 ? islands_.size() : 0, working.seconds());

  const Totals totals = sum_rows();
  const bool is_whole = totals.cut == 0;
  const std::size_t migrants = is_whole ? exchange() : 0;
  std::vector<TaskUpdate> news;
  news.reserve(islands_.size());
  for (Island& island : islands_) news.push_back(news_of(island));
  auto all_news = world_.everyone().gather(news);
  if (is_whole) evolution_.first += rows_.size();
  evolution_.rows = is_whole ? Rows() : rows_;
  evolution_.is_over =
      totals.late != 0 ||
      (is_whole && (totals.unfinished == 0 || evolution_.first > options_.generations));
  Outcome outcome{totals.stopping != 0, first == 0 && totals.late != 0 ? totals.cut : 0, {}};
  world_.on_root([&] {
    driver_.note_cleared();
    driver_.state().has_work = true;
    // A round that was cut short is filed again.
    result_.generations.resize(first);
    if (was_cut && !result_.rounds.empty()) result_.rounds.pop_back();
    outcome.changed = file(std::move(all_news));
    add_history(migrants, totals);
  });
  return outcome;
}

/// Only rank 0 can leave evidence of a crash, so a suspect's island visits it.
void Islands::try_suspects() {
  cluster::Group& everyone = world_.everyone();
  std::vector<std::uint32_t> suspects;
  std::ranges::copy_if(tasks_, std::back_inserter(suspects), [this](std::uint32_t task) {
    return driver_.state().crashes.is_suspect(evolution_.first, task);
  });
  everyone.broadcast(suspects);
  for (const std::uint32_t task : suspects) {
    const int owner = owner_of(task, world_);
    std::optional<Island> visitor;
    const auto move = [&](int from, int to) {
      if (from == to) return;
      Bytes bytes;
      if (world_.rank() == from) {
        bytes = store_island(visitor ? *visitor : *island_of(task)).bytes;
      }
      everyone.broadcast_bytes(bytes, from);
      if (world_.rank() != to) return;
      visitor = revive_island({task, bytes}, driver_.worker().engine().tasks()[task]).value();
    };
    move(owner, 0);
    if (world_.is_root()) {
      driver_.try_alone(evolution_.first, task,
                        [&] { advance(visitor ? *visitor : *island_of(task)); });
    }
    move(0, owner);
    if (visitor && !world_.is_root()) *island_of(task) = std::move(*visitor);
  }
}

/// Takes the island to the end of the round, unless the job stops first.
void Islands::advance(Island& island) {
  const Stopwatch working;
  Population& population = island.population;
  const std::uint64_t first = evolution_.first;
  bool is_visited = false;
  for (; island.next - first < rows_.size(); ++island.next) {
    const std::uint64_t generation = island.next;
    io::GenerationReport work;
    const bool is_due = generation % kRest == 0 || !population.is_settled();
    const bool welcomes = generation == first && generation != 0;
    if ((generation == 0 || evaluations_left(population) > 0) && (is_due || welcomes)) {
      if (is_stopped()) break;
      if (!std::exchange(is_visited, true)) {
        breeder_.visit(population, [this] { return driver_.is_late(); });
      }
      const Tally before = breeder_.tally();
      if (!island.is_sown) sow(island);
      if (island.is_sown && welcomes) breeder_.welcome();
      if (island.is_sown && generation != 0 && is_due)
        breeder_.breed(evaluations_left(population), driver_.deadline());
      work = {is_due ? 1U : 0U, breeder_.tally().programs - before.programs,
              breeder_.tally().evaluations - before.evaluations};
      if (!island.is_sown) {
        add_row(undone_[generation - first], work);
        break;
      }
    }
    add_row(rows_[generation - first], with_standing(work, population.shelf));
  }
  island.seconds += working.seconds();
}

/// A stop may leave it unsown.
void Islands::sow(Island& island) {
  island.is_sown = true;
  breeder_.sow([&] { return island.is_sown = !is_stopped(); });
  if (!island.is_sown || options_.search == 0) return;
  search::Options options;
  options.tick = [this] { driver_.tick(); };
  search::Searcher searcher(driver_.worker().engine(), std::move(options));
  const search::Unit unit{island.population.task, 0, options_.search, {}};
  Deadline deadline = driver_.deadline();
  if (deadline) {
    const auto sharers = 1 + std::ranges::count(islands_, false, &Island::is_sown);
    deadline = Clock::now() + (*deadline - Clock::now()) / sharers;
  }
  breeder_.adopt(searcher.search(unit, deadline).candidates);
}

Islands::Totals Islands::sum_rows() {
  Totals totals{driver_.is_late() ? 1U : 0U, world_.is_stopping() ? 1U : 0U, 0, 0,
                static_cast<std::uint64_t>(std::clock()) * 1'000'000 / CLOCKS_PER_SEC};
  for (const Island& island : islands_) {
    totals.unfinished += evaluations_left(island.population) > 0 ? 1 : 0;
    totals.cut += island.next - evolution_.first < rows_.size() ? 1 : 0;
    for (std::size_t row = island.next - evolution_.first; row < rows_.size(); ++row) {
      add_row(undone_[row], with_standing({}, island.population.shelf));
    }
  }
  std::vector<std::uint64_t*> places{&totals.late, &totals.stopping, &totals.cut,
                                     &totals.unfinished, &totals.cpu_microseconds};
  for (Rows* const rows : {&rows_, &undone_}) {
    for (auto& [tasks, programs, evaluations, fitted, grade] : *rows) {
      places.insert(places.end(), {&tasks, &programs, &evaluations, &fitted, &grade});
    }
  }
  sum_in_place(driver_.worker().collectives(), places);
  return totals;
}

/// Returns the number of migrants.
std::size_t Islands::exchange() {
  std::vector<Migrant> migrants;
  for (Island& island : islands_) {
    const std::uint64_t best = best_of(island.population);
    // Every task has tried the seeds already.
    if (std::exchange(island.best, best) == best || evolution_.first == 0) continue;
    breeder_.visit(island.population);
    if (std::optional<Migrant> migrant = breeder_.emigrant()) migrants.push_back(*migrant);
  }
  migrants = all_gather(driver_, migrants);
  std::ranges::sort(migrants, {}, &Migrant::task);
  breeder_.receive(migrants);
  for (const Migrant& migrant : migrants) {
    if (!migrant.fits) continue;
    std::erase_if(evolution_.finds, [&](const Migrant& find) { return find.task == migrant.task; });
    evolution_.finds.push_back(migrant);
  }
  evolution_.arrivals = std::move(migrants);
  return evolution_.arrivals.size();
}

/// Returns the tasks whose shelves have changed.
std::vector<std::uint32_t> Islands::file(std::vector<std::vector<TaskUpdate>> all_news) {
  std::vector<std::uint32_t> changed;
  for (std::vector<TaskUpdate>& of_rank : all_news) {
    for (TaskUpdate& news : of_rank) {
      search::TaskProgress& standing = result_.found.tasks[news.task];
      standing.evaluations = news.evaluations;
      standing.seconds += news.seconds;
      if (!news.shelf) continue;
      standing.candidates = std::move(news.candidates);
      if (*news.shelf == result_.shelves[news.task]) continue;
      result_.shelves[news.task] = std::move(*news.shelf);
      changed.push_back(news.task);
    }
  }
  return changed;
}

void Islands::add_history(std::size_t migrants, const Totals& totals) {
  Rows& history = result_.generations;
  for (std::size_t n = 0; n < rows_.size(); ++n)
    add_row(history.emplace_back(rows_[n]), undone_[n]);
  // The job's last round may have ended early.
  const std::size_t least = std::max<std::size_t>(evolution_.is_over ? 0 : evolution_.first, 1);
  const bool is_last = totals.cut != 0 || totals.late != 0 || totals.unfinished == 0;
  while (is_last && history.size() > least && history.back().programs == 0) history.pop_back();
  const double cpu_seconds = static_cast<double>(totals.cpu_microseconds) / 1e6;
  result_.rounds.push_back({history.size() - 1, migrants, earlier_cpu_seconds_ + cpu_seconds});
}

}  // namespace arcbatt::jobs
