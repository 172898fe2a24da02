#include "search/library/entry.hpp"

#include <algorithm>
#include <tuple>

#include "kernels/tape/format.hpp"

namespace arcbatt::search {
namespace {

bool differs_before(const std::vector<DifferScore>& a, const std::vector<DifferScore>& b) {
  if (a.size() != b.size()) return a.size() > b.size();
  const auto [x, y] = std::mismatch(a.begin(), a.end(), b.begin());
  return x != a.end() && std::tie(x->name, x->score) < std::tie(y->name, y->score);
}

}  // namespace

void Marks::add(std::uint32_t grid_grade, std::uint64_t fingerprint) {
  demos_right += grid_grade == kernels::tape::kFullGrade ? 1 : 0;
  grade += grid_grade;
  // Not `mix`, as libraries store the result.
  behaviour = (behaviour ^ behaviour >> 29) * 0x9e3779b97f4a7c15 + fingerprint;
}

bool Shelf::add(std::vector<Entry> offered) {
  offered.insert(offered.end(), entries.begin(), entries.end());
  std::sort(offered.begin(), offered.end(), ranks_before);
  std::vector<Entry> best;
  for (Entry& entry : offered) {
    if (best.size() == kCapacity) break;
    const auto is_alike = [&](const Entry& kept) {
      return kept.marks.behaviour == entry.marks.behaviour || kept.source == entry.source;
    };
    if (std::none_of(best.begin(), best.end(), is_alike)) best.push_back(std::move(entry));
  }
  entries.swap(best);
  return entries != best;
}

bool ranks_before(const Entry& a, const Entry& b) {
  const auto key = [](const Entry& entry) {
    const Ancestry& line = entry.ancestry;
    // A cost of 0 is unknown, and wraps round to come last.
    return std::tuple_cat(
        std::tuple(~entry.marks.demos_right, ~entry.marks.grade, entry.size, entry.cost - 1),
        std::tie(line.generation, entry.source, entry.marks.behaviour, line.seed, line.founder,
                 line.change, line.parents));
  };
  return key(a) != key(b) ? key(a) < key(b) : differs_before(a.differs, b.differs);
}

std::uint64_t program_id(std::string_view source) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : source) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

}  // namespace arcbatt::search
