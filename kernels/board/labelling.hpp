#pragma once

// Components by labelling runs, for a CPU.
//
// A run is a row's cells that are linked from end to end, and a contact is where it begins to touch
// a run of the row above. A head is a run with no contact. Vectors find all of these at once. Then
//   each head starts a mask,
//   each first contact adds its run to the mask of the run above, and
//   each later contact merges two masks, unless it only closes a hole.

#include <cstddef>

#include "kernels/board/links.hpp"

namespace arcbatt::kernels::detail {

/// Cells to visit. After the last row is an empty one, for looking ahead.
struct alignas(64) Marks {
  std::uint32_t rows[kSide + 1];
  std::uint32_t occupied;
  int count;
};

template <class L>
ARCBATT_INLINE void set_marks(Marks& marks, const Rows<L>& cells) {
  L::store_words(marks.rows, kSide, cells);
  marks.rows[kSide] = 0;
  marks.count = L::count(cells);
  marks.occupied = L::occupied_rows(cells);
}

/// Calls `visit(i, cell, reach)` for each mark in row-major order. `cell` is its bit, and `reach`
/// that and all before it. Nothing branches at the end of a row, as that could not be predicted,
/// and the loop runs on a count, so that its end is known early.
template <class Visit>
ARCBATT_INLINE void for_each_mark(const Marks& marks, Visit visit) {
  constexpr std::uint64_t kEnd = std::uint64_t{1} << kSide;
  std::uint64_t i = __builtin_ctzll(marks.occupied | kEnd);
  std::uint64_t later_rows = (marks.occupied & (marks.occupied - 1)) | kEnd;
  std::uint32_t row = marks.rows[i];
  for (int left = marks.count; left != 0; --left) {
    const std::uint32_t less = row - 1;
    visit(i, row & ~less, row ^ less);
    const std::uint64_t next = __builtin_ctzll(later_rows);
    const std::uint64_t rest = later_rows & (later_rows - 1);
#if defined(__x86_64__) && !defined(__CUDACC__)
    // The compilers would branch.
    asm("and %[less], %[row]; cmovz %[word], %[row]; cmovz %[next], %[i]; cmovz %[rest], %[later]"
        : [row] "+&r"(row), [i] "+&r"(i), [later] "+&r"(later_rows)
        : [less] "r"(less), [word] "m"(marks.rows[next]), [next] "r"(next), [rest] "r"(rest)
        : "cc");
#else
    if ((row &= less) != 0) continue;
    row = marks.rows[next];
    i = next;
    later_rows = rest;
#endif
  }
}

struct Runs {
  Mask starts;
  Mask right;  ///< As in `Links`.
  // The contacts at a corner. One cell can have both, and then the left is the first.
  Mask up_left;
  Mask up_right;
  Mask only_up_right;
  Marks heads;  ///< By their last cells.
  Marks first_contacts;
  Marks later_contacts;
};

template <class L, bool kCorners>
ARCBATT_INLINE void find_runs(const Rows<L>& cells, const Links<L>& links, Runs& runs) {
  const Rows<L> left = links.right << 1;
  const Rows<L> up = L::down(links.below);
  Rows<L> contacts = up & ~(up << 1 & left);
  Rows<L> twice = L::zero();
  if constexpr (kCorners) {
    // Two runs that also touch by a side need no contact at a corner.
    const Rows<L> up_left = L::down(links.below_right & ~(links.right | links.below)) << 1;
    const Rows<L> up_right = L::down(links.below_left & ~(left | links.below)) >> 1;
    contacts |= up_left | up_right;
    twice = up_left & up_right;
    L::store(runs.up_left, up_left);
    L::store(runs.up_right, up_right);
    L::store(runs.only_up_right, up_right ^ twice);
  }
  const Rows<L> touched = fill_runs<L>(contacts, links.right);
  const Rows<L> later = contacts & (touched & links.right) << 1;
  L::store(runs.starts, cells & ~left);
  L::store(runs.right, links.right);
  set_marks<L>(runs.heads, cells & ~(links.right | touched));
  set_marks<L>(runs.first_contacts, contacts ^ later);
  set_marks<L>(runs.later_contacts, later | twice);
}

/// The last run of row `i` that starts in `reach`, as 31 less its first column.
ARCBATT_INLINE std::size_t run_at(const Runs& runs, std::size_t i, std::uint32_t reach) {
  return static_cast<unsigned>(__builtin_clz(runs.starts.rows[i] & reach));
}

/// At `kSide * i + run_at(...)`, the mask that the run was added to.
using Labels = Mask * [kSide * kSide];

/// Union-find over the heads, in which the earlier is the root. Returns how many masks are left.
template <class L, bool kCorners>
ARCBATT_INLINE std::size_t merge_heads(const Runs& runs, const Labels& labels,
                                       std::uint32_t* parents, std::size_t heads, Mask* out) {
  std::size_t first_gap = heads;
  for_each_mark(runs.later_contacts, [&](std::size_t i, std::uint32_t cell, std::uint32_t reach) {
    const std::uint32_t above = kCorners ? reach + 2 * (cell & runs.up_right.rows[i]) : reach;
    Mask* const* row = labels + kSide * i;
    std::size_t a = parents[(row - kSide)[run_at(runs, i - 1, above)] - out];
    std::size_t b = parents[row[run_at(runs, i, reach)] - out];
    if (a == b) return;
    while (parents[a] != a) a = parents[a];
    while (parents[b] != b) b = parents[b];
    if (a == b) return;
    const std::size_t kept = a < b ? a : b;
    const std::size_t gap = a ^ b ^ kept;
    parents[gap] = kept;
    first_gap = gap < first_gap ? gap : first_gap;
    L::store(out[kept], L::load(out[kept]) | L::load(out[gap]));
  });
  std::size_t count = first_gap;
  for (std::size_t n = first_gap + 1; n < heads; ++n) {
    L::store(out[count], L::load(out[n]));
    count += parents[n] == n ? 1 : 0;
  }
  return count;
}

/// Stores the components in ascending order of first cell, and returns how many there are. `out`
/// has room for a mask for each cell. Neighbours that are joined through a third cell must be
/// linked, as those of one colour are.
template <class L, bool kCorners>
ARCBATT_INLINE int label_runs(const Rows<L>& cells, const Links<L>& links, Mask* out) {
  Runs runs;
  find_runs<L, kCorners>(cells, links, runs);
  Labels labels;
  std::uint32_t parents[kSide * kSide];
  std::size_t heads = 0;
  for_each_mark(runs.heads, [&](std::size_t i, std::uint32_t /*cell*/, std::uint32_t reach) {
    const std::size_t run = run_at(runs, i, reach);
    parents[heads] = heads;
    Mask* const mask = labels[kSide * i + run] = &out[heads++];
    for (int top = 0; top < kSide; top += L::kRowCount) {
      L::store_words(mask->rows + top, kSide, L::zero());
    }
    mask->rows[i] = reach & static_cast<std::uint32_t>(INT32_MIN >> run);
  });
  for_each_mark(runs.first_contacts, [&](std::size_t i, std::uint32_t cell, std::uint32_t reach) {
    std::uint32_t above = reach;
    if constexpr (kCorners) {
      above += 2 * (cell & runs.only_up_right.rows[i]) - (cell & runs.up_left.rows[i]);
    }
    const std::size_t run = run_at(runs, i, reach);
    Mask** row = labels + kSide * i;
    Mask* const mask = row[run] = (row - kSide)[run_at(runs, i - 1, above)];
    const std::uint32_t right = runs.right.rows[i];
    mask->rows[i] |= (right + (0x80000000 >> run)) ^ right;  // As in `fill_runs`.
  });
  return static_cast<int>(merge_heads<L, kCorners>(runs, labels, parents, heads, out));
}

}  // namespace arcbatt::kernels::detail
