#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace arcbatt::search {

/// What a program earns on one task.
struct Marks {
  std::uint32_t demos_right = 0;
  std::uint32_t grade = 0;  ///< The sum of the demos' grades, each of at most `kFullGrade`.
  /// Equal for programs that give the same grids on the demos and the test inputs.
  std::uint64_t behaviour = 0;

  /// Call for each demo and then each test input, with the fields of its `tape::Result`. Both are
  /// 0 where the program gives no grid, and a test input has no grade.
  void add(std::uint32_t grid_grade, std::uint64_t fingerprint);

  bool operator==(const Marks&) const = default;
};

/// The sum over the demos of what one of the user's differs gave.
struct DifferScore {
  std::string name;
  std::uint32_t score = 0;

  bool operator==(const DifferScore&) const = default;
};

/// Where a stored program came from.
struct Ancestry {
  std::string founder;  ///< The name of the solver that its line of first parents began with.
  std::string change;   ///< What made it of its parents, or "seed" or "import".
  std::vector<std::uint64_t> parents;  ///< By `program_id`. They need not be stored.
  std::uint32_t generation = 0;        ///< Changes since the founder.
  std::uint64_t seed = 0;              ///< Of the run that found it.

  bool operator==(const Ancestry&) const = default;
};

/// A stored program.
struct Entry {
  /// One function, named `solve`. The interpreter's grids must earn `marks`.
  std::string source;
  Marks marks;
  std::uint32_t size = 0;  ///< Calls.
  std::uint64_t cost = 0;  ///< Ticks on the demos, or 0 if they were not counted.
  /// Differs change from run to run, so these play no part in the order.
  std::vector<DifferScore> differs;
  Ancestry ancestry;

  bool operator==(const Entry&) const = default;
};

/// The best programs for one version of one task.
struct Shelf {
  static constexpr std::size_t kCapacity = 32;

  std::string task;  ///< Its ID.
  std::string data;  ///< The hash of its ID and grids, which tells shelves apart.
  std::uint32_t demos = 0;
  std::vector<Entry> entries;  ///< Best first, and no two with one behaviour or one source.

  [[nodiscard]] bool fits(const Entry& entry) const { return entry.marks.demos_right == demos; }

  /// Keeps the best of the old and the new, in whatever order they come. Returns whether the shelf
  /// changed.
  bool add(std::vector<Entry> offered);

  bool operator==(const Shelf&) const = default;
};

/// More demos right, then the higher grade, the shorter and the cheaper. The order is total.
bool ranks_before(const Entry& a, const Entry& b);

/// FNV-1a of `Entry::source`. Libraries hold these, so it can never change.
std::uint64_t program_id(std::string_view source);

}  // namespace arcbatt::search
