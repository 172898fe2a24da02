#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/search_kernels.hpp"
#include "search/candidate_sink.hpp"
#include "search/guide/guide.hpp"
#include "search/observer.hpp"

namespace arcbatt::search {

/// Runs the stages on a problem and, in turn, on its views, and shares a budget among them.
class Explorer {
 public:
  static constexpr int kMostNestedViews = 2;

  /// `memory` is in bytes. The observer may be null.
  Explorer(engine::SearchKernels& kernels, Stages stages, std::uint64_t memory, Observer* observer)
      : kernels_(kernels), stages_(stages), memory_(memory), observer_(observer) {}

  /// Searches a subproblem of `outer`'s, with views that nest at most `views_left` deep.
  void explore(const CandidateSink& outer, Subproblem subproblem, Budget& budget, int views_left);
  /// Likewise for the task itself.
  void explore(CandidateSink& sink, Budget& budget);

 private:
  /// A subproblem, and what the guide makes of it.
  struct Lead {
    Subproblem subproblem;
    learn::Features features{};
    std::optional<Advice> advice{};
    double weight = 0;
  };

  Lead lead_to(Subproblem subproblem, const Route& route, Budget& budget) const;
  void follow(const Lead& lead, CandidateSink& sink, Budget& budget, int views_left);
  void follow_views(std::vector<Subproblem> frames, CandidateSink& sink, Budget& budget,
                    int views_left);
  /// Searches a part of the sink's changes, and joins its program with those of the parts `done`.
  /// It returns the view that goes on from there, if there is anything left to do.
  std::optional<Subproblem> follow_part(const Lead& part, CandidateSink& sink,
                                        std::vector<NearMiss>& done, Budget& budget,
                                        int views_left);
  void search(const Lead& lead, CandidateSink& sink, Budget& budget, int views_left);
  void run_rules(const Lead& lead, CandidateSink& sink, Budget& budget) const;
  /// Enumerates and composes. With `wants_frames` it returns the views of the cheapest frames.
  std::vector<Subproblem> build(const Lead& lead, CandidateSink& sink, Budget& budget,
                                bool wants_frames);
  /// The distinct subproblems that the stages allow, the most promising first.
  std::vector<Lead> leads_from(CandidateSink& sink, std::vector<Subproblem> subproblems,
                               Budget& budget) const;

  engine::SearchKernels& kernels_;
  Stages stages_;
  std::uint64_t memory_;
  Observer* observer_;
};

}  // namespace arcbatt::search
