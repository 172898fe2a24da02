#include "report/engine_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/results/measures.hpp"
#include "report/text_table.hpp"

namespace arcbatt::report {
namespace {

constexpr std::size_t kProfileRowsShown = 20;

std::vector<ProfileRow> rows_of(const std::map<std::string, engine::CallProfile>& calls) {
  std::vector<ProfileRow> rows;
  rows.reserve(calls.size());
  for (const auto& [name, call] : calls) {
    rows.push_back({name, call.calls, to_seconds(call.nanoseconds)});
  }
  return rows;
}

void sort_slowest_first(std::vector<ProfileRow>& rows) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const ProfileRow& a, const ProfileRow& b) { return a.seconds > b.seconds; });
}

std::string calls_text(const char* what, const char* unit, std::vector<ProfileRow> rows) {
  if (rows.empty()) return "";
  sort_slowest_first(rows);
  TextTable table("lrr", {what, unit, "time"});
  const std::size_t shown = std::min(rows.size(), kProfileRowsShown);
  for (const ProfileRow& row : std::span(rows).first(shown)) {
    table.add({row.name, with_commas(row.calls), duration_text(row.seconds)});
  }
  if (shown == rows.size()) return "\n" + table.text();
  return "\n" + table.text() + "... and " + with_commas(rows.size() - shown) + " more in --json\n";
}

void add_calls(io::JsonWriter& json, const char* key, std::vector<ProfileRow> rows) {
  sort_slowest_first(rows);
  json.key(key).begin_list();
  for (const ProfileRow& row : rows) {
    json.begin_object().key("name").text(row.name).key("calls").count(row.calls);
    json.key("seconds").number(row.seconds).end_object();
  }
  json.end_list();
}

std::string counters_text(const engine::Statistics& s) {
  TextTable counts("lr", {"counter", "count"});
  counts.add({"evaluations as tapes on the CPU", with_commas(s.cpu_tape_evaluations)});
  counts.add({"evaluations as tapes on the GPU", with_commas(s.gpu_tape_evaluations)});
  counts.add({"  that left the board", with_commas(s.left_board)});
  counts.add({"evaluations in the interpreter", with_commas(s.interpreted_evaluations)});
  counts.add({"kernel calls on the CPU", with_commas(s.cpu_kernel_calls)});
  counts.add({"kernel launches on the GPU", with_commas(s.gpu_kernel_calls)});
  counts.add({"o_g grids on the CPU", with_commas(s.cpu_o_g_grids)});
  counts.add({"o_g grids on the GPU", with_commas(s.gpu_o_g_grids)});
  counts.add({"shared-subexpression hits", with_commas(s.shared_hits)});

  TextTable times("lr", {"engine, over all ranks", "time"});
  times.add({"starting the card", duration_text(to_seconds(s.device_start_nanoseconds))});
  times.add({"lowering", duration_text(to_seconds(s.lowering_nanoseconds))});
  times.add({"batch kernels", duration_text(to_seconds(s.kernel_nanoseconds))});
  times.add({"tapes", duration_text(to_seconds(s.tape_nanoseconds))});
  times.add({"interpreter", duration_text(to_seconds(s.interpreter_nanoseconds))});
  return "\n" + times.text() + "\n" + counts.text();
}

std::string lowering_text(const engine::LoweringSummary& lowering) {
  TextTable table("lr", {"lowering", "solvers"});
  table.add({"lowered to tapes", with_commas(lowering.lowered)});
  for (const auto& [reason, count] : lowering.refused) {
    table.add({"not lowered: " + reason, with_commas(count)});
  }
  return "\n" + table.text();
}

}  // namespace

std::string device_text(const std::string& device, const std::string& isa,
                        const std::string& note) {
  return device + " (" + isa + ")" + (note.empty() ? "" : "; no GPU in use: " + note);
}

std::string timing_text(const engine::Statistics& statistics,
                        const engine::LoweringSummary& lowering) {
  return counters_text(statistics) + calls_text("kernel", "grids", rows_of(statistics.kernels)) +
         lowering_text(lowering);
}

std::string profile_text(std::vector<ProfileRow> solvers, const engine::Statistics& statistics) {
  return calls_text("solver", "calls", std::move(solvers)) +
         calls_text("primitive", "calls", rows_of(statistics.primitives));
}

std::string survey_text(std::span<const io::RankReport> ranks) {
  TextTable table("rlrllll",
                  {"rank", "host", "cores", "isa", "device", "collectives", "why no card"});
  for (const io::RankReport& rank : ranks) {
    table.add({std::to_string(rank.rank), rank.host, std::to_string(rank.cores), rank.isa,
               rank.device, rank.collectives, rank.device_note});
  }
  return table.text();
}

void add_statistics(io::JsonWriter& json, const engine::Statistics& statistics) {
  json.key("statistics").begin_object();
  for (const auto& [name, counter] : io::kCounters) json.key(name).count(statistics.*counter);
  for (const auto& [name, timer] : io::kTimers)
    json.key(name).number(to_seconds(statistics.*timer));
  add_calls(json, "kernels", rows_of(statistics.kernels));
  json.end_object();
}

void add_lowering(io::JsonWriter& json, const engine::LoweringSummary& lowering) {
  json.key("lowering").begin_object().key("lowered").count(lowering.lowered);
  json.key("refused").begin_object();
  for (const auto& [reason, count] : lowering.refused) json.key(reason).count(count);
  json.end_object().end_object();
}

void add_profile(io::JsonWriter& json, std::vector<ProfileRow> solvers,
                 const engine::Statistics& statistics) {
  json.key("profile").begin_object();
  add_calls(json, "solvers", std::move(solvers));
  add_calls(json, "primitives", rows_of(statistics.primitives));
  json.end_object();
}

void add_rank_identity(io::JsonWriter& json, const io::RankReport& rank) {
  json.key("rank").count(rank.rank).key("host").text(rank.host).key("cores").count(rank.cores);
  json.key("isa").text(rank.isa).key("device").text(rank.device);
  json.key("device_note").text(rank.device_note).key("collectives").text(rank.collectives);
}

std::string survey_json(std::span<const io::RankReport> ranks, const std::string& version) {
  io::JsonWriter json;
  json.key("version").text(version).key("ranks").begin_list();
  for (const io::RankReport& rank : ranks) {
    add_rank_identity(json.begin_object(), rank);
    json.end_object();
  }
  return json.end_list().finish();
}

}  // namespace arcbatt::report
