#include "bench/report.hpp"

#include <cmath>

#include "base/text.hpp"
#include "io/json/writer.hpp"
#include "report/text_table.hpp"

namespace arcbatt::bench {
namespace {

std::string card_label(const Report& report) { return report.emulated ? "emulated" : "CUDA"; }
std::string percent(double share, int decimals) { return fixed(100 * share, decimals) + "%"; }
std::string times(double ratio) { return fixed(ratio, ratio < 10 ? 2 : 1) + "x"; }

void add_cells(std::vector<std::string>& cells, const Figure& figure) {
  cells.push_back(figure.median < 100 ? fixed(figure.median, 1)
                                      : with_commas(std::llround(figure.median)));
  const double spread = (figure.greatest - figure.least) / figure.median;
  cells.push_back(figure.samples > 1 ? percent(spread, 0) : "-");
}

std::string heading_text(const Report& report, const std::string& processor) {
  std::string card = report.card.empty() ? "none: " + report.why_no_card : report.card;
  if (report.emulated) card += ": its figures are emulated, and say nothing of a GPU";
  return "CPU      one core of " + processor + " (" + report.isa + ")\nGPU      " + card +
         "\nInput    the demos of " + count_of(report.tasks, "task") + ", and " +
         count_of(report.solvers, "solver") + "\n";
}

std::string mismatches_text(const Report& report) {
  std::string text;
  for (const Mismatch& mismatch : report.mismatches) {
    text += "WRONG    " + mismatch.name + " on " +
            (mismatch.way == Way::kCard ? report.card : report.isa) + ": item " +
            with_commas(mismatch.item + 1) + " of " + with_commas(mismatch.batch) +
            " differs from the plain result\n";
  }
  return text + "Nothing was timed.\n";
}

std::string figures_text(const Report& report) {
  std::vector<std::string> headings{"ns an item", "batch",  "plain",   "spread",
                                    "vectors",    "spread", "vs plain"};
  if (!report.card.empty()) {
    headings.insert(headings.end(), {card_label(report), "spread", "vs vectors"});
  }
  report::TextTable table("l" + std::string(headings.size() - 1, 'r'), headings);
  for (const Series& series : report.series) {
    for (const Row& row : series.rows) {
      std::vector cells{series.name, with_commas(row.batch)};
      add_cells(cells, row.plain);
      add_cells(cells, row.vectors);
      cells.push_back(times(row.plain.median / row.vectors.median));
      if (row.card) {
        add_cells(cells, *row.card);
        cells.push_back(times(row.vectors.median / row.card->median));
      }
      table.add(std::move(cells));
    }
  }
  return table.text();
}

std::string fallback_text(const Series& series) {
  if (!series.share_on_cpu_tapes) return "";
  std::string text =
      "For " + series.name + ", plain is the interpreter. Times include its redoing " +
      "what tapes do not finish:\n" + percent(*series.share_on_cpu_tapes, 1) + " finish on vectors";
  if (series.share_on_card_tapes) {
    text += ", and " + percent(*series.share_on_card_tapes, 1) + " on the card";
  }
  return text + ".\n";
}

std::vector<std::size_t> lost_batches(const Series& series) {
  std::vector<std::size_t> lost;
  for (const Row& row : series.rows) {
    if (row.card && row.card->median >= row.vectors.median) lost.push_back(row.batch);
  }
  return lost;
}

std::string crossover_text(const Report& report) {
  const std::string start = "--device auto starts CUDA from " +
                            count_of(report.least_job_for_card, "evaluation") + " on a rank.\n";
  if (report.card.empty()) return "Without a card there is no crossover to measure.\n" + start;
  report::TextTable table("lrl", {report.emulated ? "emulated crossover" : "crossover",
                                  "auto takes the card from", "the card loses at"});
  for (const Series& series : report.series) {
    std::string lost;
    for (const std::size_t batch : lost_batches(series)) lost += with_commas(batch) + "  ";
    table.add({series.name, series.crossover ? with_commas(*series.crossover) : "never",
               lost.empty() ? "none of these" : lost});
  }
  return table.text() + "\n" + start;
}

void add_figure(io::JsonWriter& json, const char* key, const Figure& figure) {
  json.key(key).begin_object().key("median").number(figure.median);
  json.key("least").number(figure.least).key("greatest").number(figure.greatest);
  json.key("samples").count(figure.samples).end_object();
}

void add_series(io::JsonWriter& json, const Series& series) {
  json.key(series.name).begin_object().key("batches").begin_list();
  for (const Row& row : series.rows) {
    json.begin_object().key("batch").count(row.batch);
    add_figure(json, "plain", row.plain);
    add_figure(json, "vectors", row.vectors);
    if (row.card) add_figure(json, "cuda", *row.card);
    json.end_object();
  }
  json.end_list().key("card_loses_at").begin_list();
  for (const std::size_t batch : lost_batches(series)) json.count(batch);
  json.end_list();
  if (series.crossover) json.key("crossover").count(*series.crossover);
  if (series.share_on_cpu_tapes) json.key("on_cpu_tapes").number(*series.share_on_cpu_tapes);
  if (series.share_on_card_tapes) json.key("on_card_tapes").number(*series.share_on_card_tapes);
  json.end_object();
}

}  // namespace

std::string bench_text(const Report& report, const std::string& processor) {
  std::string text = heading_text(report, processor);
  if (!report.mismatches.empty()) return text + mismatches_text(report);
  text += "Checked  every result is the plain one\n\n" + figures_text(report) + "\n";
  text +=
      "Times are medians, transfers included. The spread is the samples' range, or - for one.\n";
  for (const Series& series : report.series) text += fallback_text(series);
  return text + "\n" + crossover_text(report);
}

std::string bench_json(const Report& report, const std::string& processor) {
  io::JsonWriter json;
  json.key("cpu").text(processor).key("isa").text(report.isa);
  json.key("device").text(report.card.empty() ? "cpu" : report.card);
  json.key("device_note").text(report.why_no_card).key("emulated").flag(report.emulated);
  json.key("tasks").count(report.tasks).key("solvers").count(report.solvers);
  json.key("least_job_for_card").count(report.least_job_for_card);
  json.key("mismatches").begin_list();
  for (const Mismatch& mismatch : report.mismatches) {
    json.begin_object().key("benchmark").text(mismatch.name);
    json.key("on").text(mismatch.way == Way::kCard ? "cuda" : "vectors");
    json.key("batch").count(mismatch.batch).key("item").count(mismatch.item + 1).end_object();
  }
  json.end_list().key("benchmarks").begin_object();
  for (const Series& series : report.series) add_series(json, series);
  return json.end_object().finish();
}

}  // namespace arcbatt::bench
