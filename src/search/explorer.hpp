#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/search_kernels.hpp"
#include "search/candidate_sink.hpp"
#include "search/guide/guide.hpp"
#include "search/observer.hpp"
#include "search/shard.hpp"

namespace arcbatt::search {

/// Runs the stages on a problem and, in turn, on its views, and shares a budget among them.
class Explorer {
 public:
  /// `memory` is in bytes. The observer may be null.
  Explorer(engine::SearchKernels& kernels, Stages stages, std::uint64_t memory, Observer* observer)
      : kernels_(kernels), stages_(stages), memory_(memory), observer_(observer) {}

  /// Does a shard's part of the search of `whole`, which is the task or a sample of its pairs.
  void explore(CandidateSink& sink, Subproblem whole, Budget& budget, Shard shard);

 private:
  /// A subproblem, and what the guide makes of it.
  struct Lead {
    Subproblem subproblem;
    learn::Features features{};
    std::optional<Advice> advice{};
    double weight = 0;
  };

  /// How much of a problem's search is in hand.
  struct Scope {
    int views_left = 0;  ///< How deep its views may nest.
    Shard shard;
  };

  Lead lead_to(Subproblem subproblem, const Route& route, Budget& budget) const;
  void follow(const Lead& lead, CandidateSink& sink, Budget& budget, Scope scope);
  /// Only the first of the leads is divided among shards.
  void follow_views(std::vector<Lead> leads, CandidateSink& sink, Budget& budget, Scope scope);
  /// Searches a part of the sink's changes, and joins its program with those of the parts `done`.
  /// It returns the view that goes on from there, if there is anything left to do.
  std::optional<Subproblem> follow_part(const Lead& part, CandidateSink& sink,
                                        std::vector<NearMiss>& done, Budget& budget, Scope scope);
  void search(const Lead& lead, CandidateSink& sink, Budget& budget, Scope scope);
  /// Every shard makes the same short search, which gives the views, and then does its own part.
  void search_shard(const Lead& lead, CandidateSink& sink, Budget& budget, Scope scope);
  [[nodiscard]] bool has_views(const Budget& budget, Scope scope) const;
  [[nodiscard]] double rules_share(const Lead& lead, double evaluations) const;
  void run_rules(const Lead& lead, CandidateSink& sink, Budget& budget, double share) const;
  /// Enumerates and composes. With `wants_frames` it returns the views of the cheapest frames.
  std::vector<Subproblem> build(const Lead& lead, CandidateSink& sink, Budget& budget,
                                bool wants_frames, Shard shard = {});
  /// The distinct subproblems that the stages allow, the most promising first, and as many as so
  /// many `shards` can afford.
  std::vector<Lead> leads_from(CandidateSink& sink, std::vector<Subproblem> subproblems,
                               Budget& budget, std::uint32_t shards = 1) const;

  engine::SearchKernels& kernels_;
  Stages stages_;
  std::uint64_t memory_;
  Observer* observer_;
};

}  // namespace arcbatt::search
