#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "search/evolution/archive.hpp"
#include "search/evolution/scorer.hpp"
#include "search/evolution/settings.hpp"
#include "search/term.hpp"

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
  static constexpr std::size_t kBrood = 512;

  Breeder(engine::Engine& engine, const Settings& settings);

  /// Every population starts with these, and is crossed with them. `source` needs nothing from its
  /// file.
  void add_seed(std::string_view source, Ancestry ancestry);
  /// Stores the migrants that `welcome` will try. Those that fit can be crossed with from now on.
  void receive(std::span<const Migrant> migrants);

  /// For a task that has demos. `salt` tells runs with one seed apart.
  [[nodiscard]] Population start(std::uint32_t task, Shelf shelf, std::uint64_t salt = 0) const;
  /// The calls below are for this population, which must outlive them.
  /// They end early once `is_late`, and what the population then becomes depends on the clock.
  void visit(
      Population& population, std::function<bool()> is_late = [] { return false; });

  /// Tries the shelf's programs and the seeds, for as long as `may_go_on` allows.
  void sow(const std::function<bool()>& may_go_on);
  /// Tries programs that are for this task alone.
  void plant(std::span<const Entry> entries);
  void welcome();
  /// Makes and scores one generation.
  void breed();
  /// The shelf's best, with facts in the place of its constants.
  std::optional<Migrant> emigrant();
  [[nodiscard]] std::string source_of(const Member& member) const;
  /// With the values of its facts written in. Nothing for the dialect.
  std::optional<Term> term_of(std::string_view source);

  [[nodiscard]] const Tally& tally() const { return scorer_.tally(); }
  [[nodiscard]] Archiver archiver() { return {vocabulary_, typer_}; }

 private:
  std::optional<Strain> strain_of(std::string_view source, Ancestry ancestry, bool is_solver);
  /// Adds the strain itself to the brood.
  void enter(const Strain& strain, std::string_view change, bool may_interpret);
  Member& choose_parent();
  bool make_child(Child& child);
  bool is_tweak_due(const InterpretedParent& given);
  bool tweak(Member& parent, Child& child);
  bool is_new(const Child& child);
  void score_brood();

  engine::Engine& engine_;
  Settings settings_;
  Vocabulary vocabulary_;
  Typer typer_{vocabulary_};
  Random random_;  ///< The population's, for one generation.
  Variation variation_{vocabulary_, typer_, random_};
  Scorer scorer_;

  Strain identity_;
  std::deque<Strain> seeds_;
  std::map<std::uint32_t, Strain> finds_;  ///< By task.
  std::vector<Strain*> strangers_;         ///< The seeds and the finds.
  struct Arrival {
    std::uint32_t task;
    bool fits;
    Strain strain;
  };
  std::vector<Arrival> arrivals_;

  Population* population_ = nullptr;
  std::vector<Strain*> neighbours_;
  std::vector<Child> brood_;
  std::size_t born_ = 0;
  int tweaks_left_ = 0;
};

}  // namespace arcbatt::search::evolution
