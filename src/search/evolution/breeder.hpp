#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "search/evolution/scorer.hpp"
#include "search/evolution/settings.hpp"
#include "search/evolution/table_variation.hpp"

namespace arcbatt::search::evolution {

/// A task's best program, on its way to the other tasks.
struct Migrant {
  std::uint32_t task = 0;
  bool fits = false;
  std::string source;
  std::uint64_t parent = 0;  ///< The ID that it has on its shelf.
  Ancestry ancestry;
};

/// Evolves populations, one at a time. What a population becomes depends on the seeds, the
/// migrants and the calls made for it, and not on which other populations this breeder has had.
class Breeder {
 public:
  /// The mutants of a generation, besides any litter by the table of operations.
  static constexpr std::size_t kBrood = 384;

  Breeder(engine::Engine& engine, const Settings& settings);

  /// Every population starts with these, and is crossed with them. `source` needs nothing from its
  /// file.
  void add_seed(std::string_view source, Ancestry ancestry);
  /// Stores the migrants that `welcome` will try. Those that fit can be crossed with from now on.
  void receive(std::span<const Migrant> migrants);

  /// For a task that has demos. It has the shelf's answers, however soon the job ends.
  [[nodiscard]] Population start(std::uint32_t task, Shelf shelf) const;
  /// The calls below are for this population, which must outlive them.
  /// They end early once `is_late`, and what the population then becomes depends on the clock.
  void visit(
      Population& population, std::function<bool()> is_late = [] { return false; });

  /// Tries the shelf's programs and the seeds, for as long as `may_go_on` allows.
  void sow(const std::function<bool()>& may_go_on);
  /// Tries programs that are for this task alone.
  void plant(std::span<const Entry> entries);
  /// Takes the search's answers as they are ranked, and its programs as parents.
  void adopt(const Candidates& found);
  void welcome();
  /// Makes and scores one generation. Its litter ends at the deadline, or at about `evaluations`.
  void breed(std::uint64_t evaluations = UINT64_MAX, Deadline deadline = {});
  /// The shelf's best, with facts in the place of its constants.
  std::optional<Migrant> emigrant();

  [[nodiscard]] const Tally& tally() const { return scorer_.tally(); }

 private:
  /// Adds the strain itself to the brood.
  void enter(const Strain& strain, std::string_view change, bool may_interpret);
  Member& choose_parent();
  std::optional<Child> mutant();
  bool is_tweak_due(const Member& member);
  /// Counts it and returns true, if it is new to the task.
  bool note(const Child& child);
  void add_litter(std::uint64_t evaluations, Deadline deadline);
  bool goes_on_from(const Member& parent);
  std::vector<Fragment> draw_fragments(const Member* parent, std::size_t mates);
  std::vector<Term> parts_of(const Member& member);
  void score_brood();

  engine::Engine& engine_;
  Settings settings_;
  Typer typer_;
  Random random_;  ///< The population's, for one generation.
  Variation variation_{typer_, random_};
  Scorer scorer_;

  Strain identity_;
  std::deque<Strain> seeds_;
  std::map<std::uint32_t, Strain> finds_;  ///< By task.
  std::vector<const Strain*> strangers_;   ///< The seeds and the finds.
  /// Their short parts that call only the table's operations, those of the seeds first.
  std::vector<Term> fragments_;
  std::size_t seed_fragments_ = 0;
  struct Arrival {
    std::uint32_t task;
    bool fits;
    Strain strain;
  };
  std::vector<Arrival> arrivals_;

  Population* population_ = nullptr;
  std::vector<const Strain*> neighbours_;
  std::vector<Child> brood_;
  int tweaks_left_ = 0;
};

}  // namespace arcbatt::search::evolution
