#include "ops/facts.hpp"

#include <climits>
#include <numeric>

namespace arcbatt::ops {

void add_readings(Senses& senses, Probe probe, std::span<const int> positions, Readings& readings) {
  const int* const plane = senses.read(probe).data();
  const Colour* const cells = senses.layer().cells.data();
  const std::size_t count = positions.size();
  int* const out = readings.data();
  const SenseInfo::Gives gives = info_of(probe.sense).gives;
  if (gives == SenseInfo::kHue) {
    for (std::size_t n = 0; n < count; ++n) out[positions[n]] = colour_bit(plane[n]);
    return;
  }
  if (gives == SenseInfo::kHues) {
    for (std::size_t n = 0; n < count; ++n) out[positions[n]] = plane[n];
    return;
  }
  // No reading needs more than 16 bits, for which every processor has these as vector operations.
  std::int16_t clear_low = INT16_MAX, clear_high = INT16_MIN, low = INT16_MAX, high = INT16_MIN;
  for (std::size_t n = 0; n < count; ++n) {
    const auto value = static_cast<std::int16_t>(plane[n]);
    const auto clear = static_cast<std::int16_t>(cells[n] >> 7);
    clear_low = std::min<std::int16_t>(clear_low, (value & clear) | (INT16_MAX & ~clear));
    clear_high = std::max<std::int16_t>(clear_high, (value & clear) | (INT16_MIN & ~clear));
    low = std::min<std::int16_t>(low, (value & ~clear) | (INT16_MAX & clear));
    high = std::max<std::int16_t>(high, (value & ~clear) | (INT16_MIN & clear));
  }
  // The numbers are marked a run at a time, since placing them cannot be vectorised.
  std::array<int, 128> run{};
  for (std::size_t first = 0; first < count; first += run.size()) {
    const std::size_t length = std::min(run.size(), count - first);
    for (std::size_t n = 0; n < length; ++n) {
      const auto value = static_cast<std::int16_t>(plane[first + n]);
      const bool is_clear = cells[first + n] == kClear;
      run[n] = 4 * value + (value == (is_clear ? clear_high : high) ? 2 : 0) +
               (value == (is_clear ? clear_low : low) ? 1 : 0);
    }
    for (std::size_t n = 0; n < length; ++n) out[positions[first + n]] = run[n];
  }
}

void RoleColours::add(Senses& senses, std::span<const int> positions) {
  const Senses::Plane& plane = senses.read({Sense::kNearest});
  const int commonest = colour_bit(senses.census().commonest());
  const int rarest = colour_bit(senses.census().rarest());
  for (std::size_t n = 0; n < positions.size(); ++n) {
    own[positions[n]] = colour_bit(senses.layer().cells[n]);
    main[positions[n]] = commonest;
    odd[positions[n]] = rarest;
    nearest[positions[n]] = colour_bit(plane[n]);
  }
}

void keep_cells_with(Senses& senses, Probe probe, int fact, bool holds,
                     std::span<std::uint8_t> cells) {
  std::vector<int> positions(cells.size());
  std::iota(positions.begin(), positions.end(), 0);
  const auto read = [&](int turn, bool is_needed) {
    Readings readings(is_needed ? cells.size() : 0);
    if (is_needed) add_readings(senses, turned(probe, turn), positions, readings);
    return readings;
  };
  const bool is_across = fact == kAsAcross || fact == kOverAcross;
  const Readings ahead = read(kNoTurn, true);
  const Readings opposite = read(kRot180, fact >= kAsOpposite && fact <= kUnderOpposite);
  const Readings left = read(kRot270, is_across), right = read(kRot90, is_across);
  const bool names_role = fact >= kIsOwnColour && fact <= kIsNearestColour;
  RoleColours roles(names_role ? cells.size() : 0);
  if (names_role) roles.add(senses, positions);
  const bool is_number = info_of(probe.sense).gives == SenseInfo::kNumber;
  with_fact_test({is_number, &ahead, &opposite, &left, &right, &roles}, fact, [=](auto test) {
    for (std::size_t n = 0; n < cells.size(); ++n) cells[n] &= test(n) == holds ? 1 : 0;
  });
}

}  // namespace arcbatt::ops
