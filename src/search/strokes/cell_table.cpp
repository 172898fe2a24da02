#include "search/strokes/cell_table.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "base/also_avx2.hpp"
#include "base/hash.hpp"

namespace arcbatt::search::strokes {
namespace {

using namespace ops;

/// Readings lie in blocks of 32 rows of this many lanes. Each lane gathers its column into one
/// 32-bit word, so making a set takes no step across lanes.
constexpr int kLanes = 8;
constexpr int kBlock = 32 * kLanes;
constexpr int position_of(int cell) {
  return cell / kBlock * kBlock + (31 - cell % 32) * kLanes + cell % kBlock / 32;
}

ARCBATT_ALSO_AVX2 void pack_fact(const Evidence& evidence, int fact, std::size_t blocks,
                                 std::uint64_t* set) {
  with_fact_test(evidence, fact, [=](auto test) {
    for (std::size_t block = 0; block < blocks; ++block) {
      std::array<std::uint32_t, kLanes> words{};
#pragma GCC unroll 1
      for (std::size_t row = block * kBlock; row < (block + 1) * kBlock; row += kLanes) {
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          words[lane] = 2 * words[lane] + (test(row + lane) ? 1 : 0);
        }
      }
      for (std::size_t n = 0; n < kLanes / 2; ++n) {
        set[block * kLanes / 2 + n] = words[2 * n] | std::uint64_t{words[2 * n + 1]} << 32;
      }
    }
  });
}

/// Over `kNever` for a fact that is not worth trying.
constexpr double kNever = 9;
double fact_bits(const SenseInfo& info, int fact) {
  if (info.gives != SenseInfo::kNumber) {
    return fact == kIsClear ? 1 : fact == kNoColour ? 1.5 : fact < kNoColour ? 2.5 : 3;
  }
  const double growth = info.steps == SenseInfo::kNone ? 0.4 : 1.1;
  if (fact > kIsLeast) return 3 + growth * 1.3 * std::abs(fact - kAtMostZero + 0.3);
  if (fact <= kIsClear) return 2 + growth * (fact == kIsClear ? 1 : fact);
  return fact >= kIsThird && fact < kIsGreatest ? 5 : 3;
}

}  // namespace

double bits_of(Probe probe, Turns turns) {
  const int reach = std::abs(probe.step.i) + std::abs(probe.step.j);
  return info_of(probe.sense).bits + (reach == 0 ? 0 : reach + (turns == Turns::kAll ? 0 : 1));
}

const std::vector<std::vector<Probe>>& usual_probes() {
  static const std::vector<std::vector<Probe>> orbits = [] {
    // In the order of `SenseInfo::Steps`.
    const std::array<std::vector<Offset>, 4> steps = {
        {{{0, 0}}, {{0, 1}}, {{0, 1}, {1, 1}}, {{0, 0}, {0, 1}, {1, 1}, {0, 2}, {1, 2}, {2, 2}}}};
    std::vector<std::vector<Probe>> list;
    for (int n = 0; n < static_cast<int>(Sense::kEnd); ++n) {
      for (const Offset step : steps[info_of(Sense(n)).steps]) {
        std::vector<Probe>& orbit = list.emplace_back();
        for (int turn = 0; turn < kTurns; ++turn) orbit.push_back(turned({Sense(n), step}, turn));
        std::ranges::sort(orbit);
        orbit.erase(std::unique(orbit.begin(), orbit.end()), orbit.end());
      }
    }
    std::ranges::stable_sort(list, {},
                             [](const auto& orbit) { return bits_of(orbit[0], Turns::kAll); });
    return list;
  }();
  return orbits;
}

CellTable::CellTable(const FigureGround& scene, Budget& budget) {
  std::array<std::vector<Cell>, 3> kinds;
  senses_.reserve(scene.demos());
  Census demos_with;
  unsigned wanted = 0;
  for (int demo = 0; demo < scene.demos(); ++demo) {
    const Grid& layer = scene.layers[demo];
    const Senses& senses = senses_.emplace_back(layer);
    for (int c = 0; c < kColours; ++c)
      demos_with.counts[c] += senses.census().counts[c] > 0 ? 1 : 0;
    numbers_.emplace_back(layer.cells.size());
    for_each_place(layer, [&](Offset place) {
      const Colour colour = at(layer, place), target = at(scene.targets[demo], place);
      kinds[colour != target   ? 0
            : colour != kClear ? 1
                               : 2]
          .push_back({demo, place, senses.index(place)});
      wanted |= colour != target ? colour_bit(target) : 0;
    });
  }
  usual_colours_ = colour_bit(kClear) | colour_bit(kNoColour);
  for (int c = 0; c < kColours; ++c) {
    usual_colours_ |= demos_with.counts[c] >= std::min<int>(scene.demos(), 2) ? colour_bit(c) : 0;
  }
  for (const auto& kind : kinds) {
    // A stride that is prime to the count shuffles the cells, so that each word is a fair sample.
    std::size_t stride = kind.size() * 618 / 1000;
    while (std::gcd(stride, kind.size()) > 1) ++stride;
    for (std::size_t n = 0, k = 0; n < kind.size(); ++n, k += stride) {
      k -= k >= kind.size() ? kind.size() : 0;
      cells_.push_back(kind[k]);
    }
  }
  room_ = (cells_.size() + kBlock - 1) / kBlock * kBlock;
  all_.resize(room_ / 64);
  positions_ = numbers_;
  roles_ = targets_ = RoleColours(room_);
  for (int n = 0; n < std::ssize(cells_); ++n) {
    const auto& [demo, place, index] = cells_[n];
    numbers_[demo][index] = n;
    positions_[demo][index] = position_of(n);
    targets_.own[position_of(n)] = colour_bit(scene.targets[demo].cells[index]);
    insert(all_, n);
  }
  for (int demo = 0; demo < scene.demos(); ++demo) {
    roles_.add(senses_[demo], positions_[demo]);
  }
  readings_.assign(kTurns, Readings(room_));
  for (int colour = kClear; colour < kColours; ++colour) {
    if ((wanted & colour_bit(colour)) == 0) continue;
    std::ranges::fill(readings_[0], colour_bit(colour));
    std::array<int, kTurns> own{};
    own.fill(static_cast<int>(pens_.size()));
    add_pen({Sense::kEnd, {colour, 0}}, readings_[0], own);
  }
  budget.spend(10 + cells_.size() / 20);
}

void CellTable::deepen(Budget& budget) {
  while (probes_added_ < usual_probes().size() && !budget.is_spent()) {
    add_columns(usual_probes()[probes_added_++]);
    budget.spend(work_ / 1000);
    work_ %= 1000;
  }
}

void CellTable::find_cells_with(const Evidence& evidence, int fact, std::uint64_t* set) const {
  pack_fact(evidence, fact, room_ / kBlock, set);
  for (std::size_t n = cells_.size() / 64; n < all_.size(); ++n) set[n] &= all_[n];
}

void CellTable::add_pen(Probe probe, const Readings& readings,
                        const std::array<int, kTurns>& turned) {
  Pen& pen = pens_.emplace_back(Pen{probe, no_cells(), no_cells(), turned});
  const Evidence evidence{.ahead = &readings, .roles = &targets_};
  find_cells_with(evidence, kIsOwnColour, pen.suits.data());
  find_cells_with(evidence, kNoColour, pen.flows.data());
  pen.flows = learn::narrowed(all_, pen.flows, true);
}

std::vector<int> CellTable::facts_to_try(const SenseInfo& info,
                                         std::span<const Readings> readings) const {
  const bool has_step = readings.size() > 1;
  std::vector<int> facts;
  if (info.gives != SenseInfo::kNumber) {
    for (int fact = 0; fact <= (has_step ? kAsOpposite : kIsNearestColour); ++fact) {
      if (fact > kIsClear || (usual_colours_ >> fact & 1) != 0) facts.push_back(fact);
    }
  } else {
    int low = 0, high = 0;
    for (const int reading : readings[0]) {
      low = std::min(low, reading);
      high = std::max(high, reading);
    }
    // Other probes of the sense have about the same range.
    low = number_in(low);
    high = number_in(high) + (has_step && high > 7 ? 8 : 0);
    for (int fact = 0; fact < kFactCount; ++fact) {
      const int value = fact > kIsLeast ? fact - kAtMostZero : fact == kIsClear ? -1 : fact;
      const bool is_possible = fact <= kIsClear || fact > kIsLeast ? value >= low && value <= high
                               : fact < kIsOdd                     ? has_step && fact >= kAsOpposite
                                               : fact >= kIsGreatest || high - low > 1;
      if (is_possible && fact_bits(info, fact) <= kNever) facts.push_back(fact);
    }
  }
  std::ranges::sort(facts, {}, [&](int fact) { return std::pair(fact_bits(info, fact), fact); });
  return facts;
}

void CellTable::add_columns(std::vector<Probe> probes) {
  const SenseInfo& info = info_of(probes[0].sense);
  const std::size_t count = probes.size(), words = all_.size();
  for (std::size_t n = 0; n < count; ++n) {
    // The last block may have room to spare.
    std::fill(readings_[n].end() - kBlock, readings_[n].end(), 0);
    for (std::size_t demo = 0; demo < senses_.size(); ++demo) {
      add_readings(senses_[demo], probes[n], positions_[demo], readings_[n]);
    }
  }
  work_ +=
      count * (400 * senses_.size() + 4 * cells_.size()) + (count == 1 ? 6 * cells_.size() : 0);
  // Sorted, a probe's opposite is as far from the other end. Some senses read the same both ways.
  bool is_two_way = count > 1;
  for (std::size_t n = 0; n < count / 2; ++n) {
    is_two_way = is_two_way && readings_[n] == readings_[count - 1 - n];
  }
  const std::size_t distinct = is_two_way ? count / 2 : count;
  std::vector<std::array<int, kTurns>> images(distinct);
  std::vector<Evidence> evidence;
  for (std::size_t n = 0; n < distinct; ++n) {
    for (int turn = 0; turn < kTurns; ++turn) {
      const std::size_t k = std::ranges::find(probes, turned(probes[n], turn)) - probes.begin();
      images[n][turn] = static_cast<int>(k < distinct ? k : count - 1 - k);
    }
    evidence.push_back({info.gives == SenseInfo::kNumber, &readings_[n],
                        &readings_[images[n][kRot180]], &readings_[images[n][kRot270]],
                        &readings_[images[n][kRot90]], &roles_});
  }
  // Of the facts that are equal or contrary everywhere, the cheapest is kept.
  std::vector<int> facts;
  CellSet sets;
  std::vector<std::uint64_t> hashes = {0};
  for (const int fact : facts_to_try(info, std::span(readings_).first(count))) {
    sets.resize((facts.size() + 1) * distinct * words);
    std::uint64_t* const first = &sets[facts.size() * distinct * words];
    std::uint64_t hash = 0;
    for (std::size_t n = 0; n < distinct; ++n) {
      find_cells_with(evidence[n], fact, first + n * words);
      const std::uint64_t flip = -(first[0] & 1);
      for (std::size_t w = 0; w < words; ++w) {
        hash = mix(hash, (first[n * words + w] ^ flip) & all_[w]);
      }
    }
    work_ += distinct * (30 + 4 * words);
    if (std::ranges::find(hashes, hash) != hashes.end()) continue;
    hashes.push_back(hash);
    facts.push_back(fact);
  }
  if (facts.empty()) return;
  const std::size_t padded = (facts.size() + kFactsAtOnce - 1) / kFactsAtOnce * kFactsAtOnce;
  std::vector<float> bits(2 * padded, 1000);
  for (std::size_t k = 0; k < facts.size(); ++k) {
    bits[k] = static_cast<float>(fact_bits(info, facts[k]));
    bits[padded + k] = bits[k] + 0.5F;
  }
  const auto moved = [](std::array<int, kTurns> positions, std::size_t first) {
    for (int& position : positions) position += static_cast<int>(first);
    return positions;
  };
  for (std::size_t n = 0; n < distinct; ++n) {
    Column column{
        probes[n], bits_of(probes[n], Turns::kAll), facts,
        bits,      CellSet(words * padded),         moved(images[n], columns_.size() - n)};
    column.facts.resize(padded);
    for (std::size_t k = 0; k < facts.size(); ++k) {
      for (std::size_t w = 0; w < words; ++w)
        column.words[w * padded + k] = sets[(k * distinct + n) * words + w];
    }
    columns_.push_back(std::move(column));
    if (info.gives == SenseInfo::kHue)
      add_pen(probes[n], readings_[n], moved(images[n], pens_.size() - n));
  }
}

}  // namespace arcbatt::search::strokes
