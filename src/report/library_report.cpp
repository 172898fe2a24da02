#include "report/library_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/library/shelf_json.hpp"
#include "io/results/digest.hpp"
#include "kernels/tape/format.hpp"
#include "report/text_table.hpp"

namespace arcbatt::report {
namespace {

struct LibraryTotals {
  std::size_t tasks = 0;
  std::size_t fitted = 0;
  std::size_t programs = 0;
};

std::size_t fits_on(const search::Shelf& shelf) {
  return std::ranges::count_if(shelf.entries,
                               [&](const search::Entry& entry) { return shelf.fits(entry); });
}

LibraryTotals holdings_of(const std::vector<search::Shelf>& shelves) {
  LibraryTotals holdings;
  for (const search::Shelf& shelf : shelves) {
    holdings.tasks += shelf.entries.empty() ? 0 : 1;
    holdings.fitted += fits_on(shelf) == 0 ? 0 : 1;
    holdings.programs += shelf.entries.size();
  }
  return holdings;
}

std::vector<std::string> row_of(const search::Shelf& shelf, const search::Entry& entry) {
  // Rounded down, so that only a fit shows 100.
  const std::uint64_t full = std::uint64_t{kernels::tape::kFullGrade} * std::max(shelf.demos, 1U);
  const std::uint64_t permille = std::uint64_t{1000} * entry.marks.grade / full;
  return {shelf.task,
          io::hash_text(search::program_id(entry.source)),
          std::to_string(entry.marks.demos_right) + "/" + std::to_string(shelf.demos),
          fixed(static_cast<double>(permille) / 10, 1) + "%",
          with_commas(entry.size),
          with_commas(entry.ancestry.generation),
          entry.ancestry.founder};
}

std::string tasks_table(const std::vector<search::Shelf>& shelves) {
  TextTable table("llrrrrlrr", {"Task", "Best program", "Demos", "Grade", "Calls", "Generation",
                                "Founder", "Programs", "Fits"});
  for (const search::Shelf& shelf : shelves) {
    std::vector<std::string> row = row_of(shelf, shelf.entries.front());
    row.insert(row.end(), {with_commas(shelf.entries.size()), with_commas(fits_on(shelf))});
    table.add(std::move(row));
  }
  return table.text();
}

std::string programs_table(const std::vector<search::Shelf>& shelves) {
  TextTable table("llrrrrlll", {"Task", "Program", "Demos", "Grade", "Calls", "Generation",
                                "Founder", "Change", "Parents"});
  for (const search::Shelf& shelf : shelves) {
    for (const search::Entry& entry : shelf.entries) {
      std::vector<std::string> row = row_of(shelf, entry);
      row.insert(row.end(), {entry.ancestry.change, ""});
      for (const std::uint64_t parent : entry.ancestry.parents) {
        row.back().append(io::hash_text(parent)).append(" ");
      }
      table.add(std::move(row));
    }
  }
  return table.text();
}

std::string audit_text(const jobs::Audit& audit) {
  std::string text;
  for (const jobs::Audit::Failure& failure : audit.failures) {
    text.append("FAIL  ").append(failure.task).append("  ").append(failure.program);
    text.append(": ").append(failure.why).append("\n");
  }
  text += "Scored   " + with_commas(audit.passed) + " passed, " +
          with_commas(audit.failures.size()) + " failed";
  if (audit.skipped > 0) text += ", " + with_commas(audit.skipped) + " skipped: no such task given";
  return text + "\n";
}

void add_shelf(io::JsonWriter& json, const search::Shelf& shelf, Listing listing) {
  json.begin_object().key("task").text(shelf.task).key("data").text(shelf.data);
  json.key("demos").count(shelf.demos).key("stored").count(shelf.entries.size());
  json.key("fits").count(fits_on(shelf)).key("programs").begin_list();
  for (const search::Entry& entry : shelf.entries) {
    json.begin_object().key("id").text(io::hash_text(search::program_id(entry.source)));
    io::add_entry_keys(json, entry);
    json.end_object();
    if (listing == Listing::kTasks) break;
  }
  json.end_list().end_object();
}

void add_audit(io::JsonWriter& json, const jobs::Audit& audit) {
  json.key("passed").count(audit.passed).key("skipped").count(audit.skipped);
  json.key("failures").begin_list();
  for (const jobs::Audit::Failure& failure : audit.failures) {
    json.begin_object().key("task").text(failure.task).key("program").text(failure.program);
    json.key("why").text(failure.why).end_object();
  }
  json.end_list();
}

}  // namespace

std::string library_text(const LibraryReport& report) {
  std::string text;
  if (report.listing != Listing::kNone && !report.shelves.empty()) {
    text =
        (report.listing == Listing::kTasks ? tasks_table : programs_table)(report.shelves) + "\n";
  }
  if (report.audit) text += audit_text(*report.audit);
  if (report.was_written) {
    text += "Changed  " + count_of(report.added, "program") + " added, " +
            with_commas(report.removed) + " removed\n";
  }
  const LibraryTotals holdings = holdings_of(report.shelves);
  return text + "Library  " + count_of(holdings.programs, "program") + " for " +
         count_of(holdings.tasks, "task") + ", " + with_commas(holdings.fitted) +
         " fitted\nDigest   " + io::digest(report.shelves) + "\n";
}

std::string library_json(const LibraryReport& report) {
  const LibraryTotals holdings = holdings_of(report.shelves);
  io::JsonWriter json;
  json.key("tasks").count(holdings.tasks).key("fitted").count(holdings.fitted);
  json.key("programs").count(holdings.programs).key("digest").text(io::digest(report.shelves));
  if (report.was_written)
    json.key("added").count(report.added).key("removed").count(report.removed);
  if (report.audit) add_audit(json, *report.audit);
  if (report.listing != Listing::kNone) {
    json.key("shelves").begin_list();
    for (const search::Shelf& shelf : report.shelves) add_shelf(json, shelf, report.listing);
    json.end_list();
  }
  return json.finish();
}

}  // namespace arcbatt::report
