#include "io/results/evolve_file.hpp"

#include "io/results/results_parts.hpp"
#include "io/results/solve_file.hpp"

namespace arcbatt::io {
namespace {

using std::size_t;

void write_history(Hdf5File& file, const std::vector<GenerationReport>& rows, size_t tasks) {
  const auto mean_grade = [&](size_t i) {
    return static_cast<double>(rows[i].grade) / static_cast<double>(tasks);
  };
  Hdf5Table table(rows.size());
  table.column("tasks", [&](size_t i) { return rows[i].tasks; })
      .column("programs", [&](size_t i) { return rows[i].programs; })
      .column("evaluations", [&](size_t i) { return rows[i].evaluations; })
      .column("fitted", [&](size_t i) { return rows[i].fitted; })
      .column("grade", mean_grade);
  file.table("history", table);
}

void write_rounds(Hdf5File& file, const std::vector<ExchangeReport>& rows) {
  Hdf5Table table(rows.size());
  table.column("generation", [&](size_t i) { return rows[i].generation; })
      .column("migrants", [&](size_t i) { return rows[i].migrants; })
      .column("seconds", [&](size_t i) { return rows[i].seconds; })
      .column("cpu_seconds", [&](size_t i) { return rows[i].cpu_seconds; })
      .column("fitted", [&](size_t i) { return rows[i].fitted; })
      .column("score", [&](size_t i) { return rows[i].score; });
  file.table("rounds", table);
}

}  // namespace

void write_results(const OutputFile& output, const Evolve& evolve, double seconds) {
  const EvolveResult& result = evolve.result;
  Hdf5File file(output);
  write_job(file, "evolve", evolve.provenance, result.found.effort, evolve.summary, seconds);
  write_findings(file, {evolve.set, result.found, evolve.summary, evolve.provenance});
  write_history(file, result.generations, evolve.set.tasks.size());
  write_rounds(file, result.rounds);
  file.close();
}

}  // namespace arcbatt::io
