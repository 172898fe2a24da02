#include "report/evolve_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/results/digest.hpp"

namespace arcbatt::report {
namespace {

/// How fast one rank went while it was at work.
struct Pace {
  std::uint64_t programs = 0;
  double per_second = 0;
  double host_seconds = 0;  ///< For each program, all but its tapes and batch kernels.
};

Pace pace_of(const io::EvolveResult& result) {
  Pace pace;
  for (const io::GenerationReport& generation : result.generations)
    pace.programs += generation.programs;
  double work = 0;
  for (const io::RankReport& rank : result.found.effort.ranks) work += rank.phases.work;
  if (pace.programs == 0 || work == 0) return pace;
  // The tasks' seconds cover all the runs of a resumed job, and the ranks' only the last.
  double all_work = 0;
  for (const search::TaskProgress& task : result.found.tasks) all_work += task.seconds;
  if (all_work == 0) return pace;
  pace.per_second = static_cast<double>(pace.programs) / all_work;
  const engine::Statistics& counts = result.found.effort.statistics;
  const double in_kernels = to_seconds(counts.tape_nanoseconds + counts.kernel_nanoseconds) / work;
  pace.host_seconds = std::max(1 - in_kernels, 0.0) / pace.per_second;
  return pace;
}

std::uint64_t count_stored(const io::EvolveResult& result) {
  std::uint64_t count = 0;
  for (const search::Shelf& shelf : result.shelves) count += shelf.entries.size();
  return count;
}

std::uint64_t last_generation(const io::EvolveResult& result) {
  return result.rounds.empty() ? 0 : result.rounds.back().generation;
}

}  // namespace

std::string evolve_text(const io::Evolve& evolve, const io::RunTimes& times, const Detail& detail) {
  const io::SolveSummary& summary = evolve.summary;
  const io::EvolveResult& result = evolve.result;
  const io::Effort& effort = result.found.effort;
  const Pace pace = pace_of(result);
  std::string text = "Fitted   " + with_commas(summary.fitted) + " of " +
                     count_of(evolve.set.tasks.size(), "task") + " after " +
                     count_of(last_generation(result), "generation");
  if (!result.generations.empty()) {
    text += "; " + with_commas(result.generations[0].fitted) + " before the first";
  }
  text += "\n" + score_text(summary.board, evolve.set.tasks.size());
  text += "Work     " + count_of(pace.programs, "program") + " and " +
          count_of(summary.evaluations, "evaluation") + " in " + duration_text(times.total) + "\n";
  text += "Pace     " + with_commas(static_cast<std::uint64_t>(pace.per_second)) +
          " programs a second on a rank; the host's share of each is " +
          duration_text(pace.host_seconds) + "\n";
  text += "Library  " + count_of(count_stored(result), "program") + " for these tasks\n";
  text += progress_text(evolve.provenance.course, evolve.set);
  text += devices_text(effort.ranks) + "Digest   " + summary.digest + "\n";
  if (detail.timing) text += effort_text(effort, times);
  return text;
}

std::string evolve_json(const io::Evolve& evolve, const io::RunTimes& times,
                        const Detail& /*detail*/) {
  const io::SolveSummary& summary = evolve.summary;
  const io::EvolveResult& result = evolve.result;
  const Pace pace = pace_of(result);
  io::JsonWriter json;
  json.key("tasks").count(evolve.set.tasks.size()).key("fitted").count(summary.fitted);
  json.key("fitted_wrong").count(summary.fitted_wrong);
  add_score(json, summary.board);
  json.key("evaluations").count(summary.evaluations);
  json.key("seconds").number(times.total).key("digest").text(summary.digest);
  json.key("generations").count(last_generation(result)).key("programs").count(pace.programs);
  json.key("programs_per_second").number(pace.per_second);
  json.key("host_seconds_per_program").number(pace.host_seconds);
  json.key("stored").count(count_stored(result)).key("write_seconds").number(times.writing);
  json.key("data_hash").text(summary.data_hash).key("seed").count(evolve.provenance.seed);
  json.key("version").text(evolve.provenance.version);
  json.key("rounds").begin_list();
  for (const io::ExchangeReport& round : result.rounds) {
    json.begin_object().key("generation").count(round.generation);
    json.key("migrants").count(round.migrants).key("seconds").number(round.seconds);
    json.key("cpu_seconds").number(round.cpu_seconds);
    json.key("fitted").count(round.fitted).key("score").number(round.score).end_object();
  }
  json.end_list().key("fits").begin_object();
  for (const search::Shelf& shelf : result.shelves) {
    if (shelf.entries.empty() || !shelf.fits(shelf.entries[0])) continue;
    json.key(shelf.task).text(shelf.entries[0].ancestry.founder);
  }
  json.end_object();
  add_progress(json, evolve.provenance.course, evolve.set);
  add_effort(json, result.found.effort);
  return json.finish();
}

}  // namespace arcbatt::report
