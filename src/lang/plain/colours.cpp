// The colours of a grid or an object.

#include <bitset>
#include <utility>
#include <vector>

#include "lang/plain/table.hpp"

namespace arcbatt::lang::plain {
namespace {

std::vector<Value> colours_of_cells(Machine& machine, Value cells) {
  const std::size_t cell_size = machine.in_dialect() ? 3 : 2;
  std::vector<Value> colours;
  if (!machine.charge(kUnpackedWork * cells.weight())) return colours;
  for (const Value cell : machine.container(cells)) {
    if (!machine.require(cell.is_container() && cell.size() == cell_size, Reason::kNotObject))
      break;
    colours.push_back(cell[machine.in_dialect() ? 2 : 0]);
  }
  return colours;
}

/// Runs `body` on the colours of `element`: a tuple is read as a grid, and a set as an object.
template <class Body>
Value with_colours(Machine& machine, Value element, Body body) {
  if (!element.is_set()) {
    return with_table(machine, element, {}, [&](const auto& grid) { return body(grid.cells()); });
  }
  if (element.kind() == object_kind(machine)) {
    std::vector<Byte>& colours = machine.scratch.cells;
    colours.resize(element.size());
    std::ranges::transform(element.keys(), colours.begin(), key_colour);
    return body(std::span<const Byte>(colours));
  }
  const std::vector<Value> colours = colours_of_cells(machine, element);
  return machine.failed() ? Value() : body(std::span(colours));
}

Value by_cells(Machine& machine, Value element, bool most) {
  return with_colours(machine, element, [&](auto colours) {
    if (!colours.empty()) return to_value(commonest(colours, most));
    return machine.in_dialect() ? Value() : machine.fail(Reason::kEmpty);
  });
}

void add_distinct(ItemBuilder& palette, std::span<const Byte> colours) {
  std::bitset<256> seen;
  for (const Byte colour : colours) {
    if (seen[colour + 128]) continue;
    seen[colour + 128] = true;
    palette.add(to_value(colour));
  }
}

void add_distinct(ItemBuilder& palette, std::span<const Value> colours) {
  for (const Value colour : colours) palette.add(colour);
}

}  // namespace

Value AsElement(Machine& machine, Arguments args) {
  if (args[0].is_set()) return args[0];
  return tuple_of(machine, {tuple_of(machine, colours_of_cells(machine, args[0]))});
}

Value MostColour(Machine& machine, Arguments args) { return by_cells(machine, args[0], true); }
Value LeastColour(Machine& machine, Arguments args) { return by_cells(machine, args[0], false); }

Value ColourCount(Machine& machine, Arguments args) {
  if (args[0].is_tuple() && !has_tuple_rows(machine, args[0])) return {};
  const Value wanted = args[1];
  return with_colours(machine, args[0], [&]<class Colour>(std::span<const Colour> colours) {
    if (std::is_same_v<Colour, Byte> && !is_byte(wanted)) return Value::integer(0);
    const Colour colour = Table<Colour>::colour(wanted);
    return Value::integer(
        std::ranges::count_if(colours, [&](Colour c) { return same(c, colour); }));
  });
}

Value Palette(Machine& machine, Arguments args) {
  return with_colours(machine, args[0], [&](auto colours) {
    ItemBuilder palette(machine);
    add_distinct(palette, colours);
    return palette.set();
  });
}

Value RankedColours(Machine& machine, Arguments args) {
  return with_colours(machine, args[0], [&](auto colours) {
    std::vector<std::pair<Value, std::int64_t>> counts;
    for (const auto colour : colours) {
      const auto is_it = [&](const auto& entry) { return equal(entry.first, to_value(colour)); };
      auto entry = std::ranges::find_if(counts, is_it);
      if (entry == counts.end()) entry = counts.insert(entry, {to_value(colour), 0});
      ++entry->second;
      // The weights pay for as many colours as a board has.
      const std::uint64_t search = counts.size() * (1 + to_value(colour).weight());
      if (counts.size() > 16 && !machine.charge(search)) return Value();
    }
    std::ranges::stable_sort(counts, {}, [](const auto& entry) { return -entry.second; });
    ItemBuilder ranked(machine);
    for (const auto& entry : counts) ranked.add(entry.first);
    return ranked.tuple();
  });
}

Value Colour(Machine& machine, Arguments args) {
  if (machine.container(args[0]).size() == 0) {
    return machine.in_dialect() ? Value() : machine.fail(Reason::kEmpty);
  }
  const Value cell = args[0][0];
  const std::size_t position = machine.in_dialect() ? 2 : 0;
  return cell.is_tuple() && position < cell.size() ? cell[position]
                                                   : machine.fail(Reason::kNotObject);
}

}  // namespace arcbatt::lang::plain
