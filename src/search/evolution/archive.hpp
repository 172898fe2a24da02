#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "search/evolution/population.hpp"

namespace arcbatt::search::evolution {

/// An atom as text, from which another process can read it.
struct AtomText {
  std::string text;
  bool is_dialect = false;
};

/// A population that another process can take on. An atom's number means something only in its own
/// process, so here it is a place among `atoms`, counted down from `kGiven`.
struct Archived {
  Population population;
  std::vector<AtomText> atoms;
};

/// Takes populations out of a breeder's vocabulary, and into it.
class Archiver {
 public:
  Archiver(Vocabulary& vocabulary, Typer& typer) : vocabulary_(vocabulary), typer_(typer) {}

  Archived archive(const Population& population);
  /// The population goes on exactly as it would have. There is none if no evolution of `task` could
  /// have led to it. The breeder must visit a population before its next work.
  std::optional<Population> revive(Archived archived, const arc::Task& task);

 private:
  /// `kNothing` unless it is one atom.
  Operand read(const AtomText& spelling);
  const AtomText& spelling_of(Operand atom);
  bool revive(Genome& genome, const std::vector<Operand>& atoms) const;
  bool has_tape(Genome& genome);

  Vocabulary& vocabulary_;
  Typer& typer_;
  std::map<Operand, AtomText> spellings_;
};

}  // namespace arcbatt::search::evolution
