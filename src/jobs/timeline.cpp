#include "jobs/timeline.hpp"

namespace arcbatt::jobs {
namespace {

void coarsen(std::vector<io::Stretch>& timeline) {
  // Any two neighbours that remain span more than this, so about half of the room becomes free.
  const double grain = timeline.back().end / (kMostStretches / 4.0);
  std::size_t last = 0;
  for (std::size_t n = 1; n < timeline.size(); ++n) {
    io::Stretch& kept = timeline[last];
    const io::Stretch next = timeline[n];
    if (kept.phase == next.phase && next.end - kept.start <= grain) {
      kept.end = next.end;
      kept.busy += next.busy;
      kept.tasks += next.tasks;
    } else {
      timeline[++last] = next;
    }
  }
  timeline.resize(last + 1);
}

}  // namespace

void extend(std::vector<io::Stretch>& timeline, const io::Stretch& stretch) {
  if (timeline.size() >= kMostStretches) coarsen(timeline);
  timeline.push_back(stretch);
}

}  // namespace arcbatt::jobs
