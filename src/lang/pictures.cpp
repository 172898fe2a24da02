// The picture primitives: their prelude, and the way of their arguments to C++.

#include "lang/pictures.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "lang/builders.hpp"
#include "ops/table.hpp"

namespace arcbatt::lang {
namespace {

using ops::Type;

const std::vector<const ops::Operation*>& extensions() {
  static const auto all = [] {
    std::vector<const ops::Operation*> list;
    for (const ops::Family& family : ops::families()) {
      for (const ops::Operation& extension : family.operations) list.push_back(&extension);
    }
    return list;
  }();
  return all;
}

std::string_view annotation(Type type) {
  if (type == Type::kLayer || type == Type::kNumbers) return "Grid";
  if (type == Type::kLayers || type == Type::kTables || type == Type::kList) return "Tuple";
  if (type == Type::kFunction) return "Callable";
  return type == Type::kOffset ? "IntegerTuple" : "Integer";
}

void define(std::string& text, const ops::Operation& extension, std::size_t position) {
  const std::size_t open = extension.signature.find('(') + 1;
  const std::string_view names = extension.signature.substr(open);
  text.append("def ").append(extension.signature.substr(0, open));
  std::size_t next = 0;
  for (const ops::Parameter& parameter : extension.parameters) {
    const std::size_t end = names.find_first_of(",)", next);
    text.append(names.substr(next, end - next)).append(": ").append(annotation(parameter.type));
    text += names.at(end);
    next = end + 1;
  }
  text.append(extension.gives_integer ? " -> Integer" : " -> Grid");
  text.append(":\n  \"\"\"").append(extension.help).append("\"\"\"\n  return _picture(");
  text.append(std::to_string(position)).append(", ").append(names).append("\n");
}

int bounded(Machine& machine, Value value, int least, int most) {
  const std::int64_t number = machine.integer(value);
  return machine.require(number >= least && number <= most, Reason::kOutOfRange)
             ? static_cast<int>(number)
             : least;
}

int small(Machine& machine, Value value) { return bounded(machine, value, INT8_MIN, INT8_MAX); }

void read_numbers(Machine& machine, Value value, arc::Grid& grid) {
  if (!machine.require(value.kind() == Kind::kGrid, Reason::kNotGrid)) return;
  grid.height = static_cast<int>(value.size());
  grid.width = static_cast<int>(value.width());
  grid.cells.assign(value.cells().begin(), value.cells().end());
}

void read_layer(Machine& machine, Value value, arc::Grid& grid) {
  read_numbers(machine, value, grid);
  std::uint8_t highest = 0;
  for (const std::int8_t cell : grid.cells) highest = std::max<std::uint8_t>(highest, cell + 1);
  machine.require(highest <= ops::kColours && ops::is_allowed_shape(grid.height, grid.width),
                  Reason::kOutOfRange);
}

template <class Grids, class Read>
void read_each(Machine& machine, Value value, Grids& grids, Read read) {
  const Value items = machine.tuple(value);
  if (!machine.require(items.size() != 0, Reason::kEmpty)) return;
  grids.resize(items.size());
  for (std::size_t n = 0; n < items.size(); ++n) read(machine, items[n], grids[n]);
}

void read(Machine& machine, Value value, ops::Parameter parameter, ops::Argument& to) {
  switch (parameter.type) {
    case Type::kLayer: return read_layer(machine, value, to.grid);
    case Type::kLayers: return read_each(machine, value, to.layers, read_layer);
    case Type::kNumbers: return read_numbers(machine, value, to.grid);
    case Type::kTables: return read_each(machine, value, to.tables, read_numbers);
    case Type::kColour: to.number = bounded(machine, value, ops::kClear, ops::kColours - 1); return;
    case Type::kInteger: to.number = small(machine, value); return;
    case Type::kChoice: to.number = bounded(machine, value, 0, parameter.choices - 1); return;
    case Type::kOffset:
      if (machine.require(value.is_tuple() && value.size() == 2, Reason::kNotPair)) {
        to.offset = {small(machine, value[0]), small(machine, value[1])};
      }
      return;
    case Type::kFunction:
      machine.require(value.is_function(), Reason::kNotFunction);
      to.function = [&machine, value](const arc::Grid& grid) {
        arc::Grid result;
        read_layer(machine, machine.call(value, make_grid(machine, grid.cells, grid.width)),
                   result);
        return machine.failed() ? arc::Grid() : result;
      };
      return;
    case Type::kList:
      to.list.clear();
      for (const Value item : machine.tuple(value)) to.list.push_back(small(machine, item));
      return;
  }
}

}  // namespace

std::string_view picture_prelude() {
  static const std::string prelude = [] {
    std::string text;
    for (const ops::Family& family : ops::families()) {
      for (const ops::Constant& constant : family.constants) {
        text.append(constant.name).append(" = ").append(std::to_string(constant.value)) += '\n';
      }
    }
    for (std::size_t n = 0; n < extensions().size(); ++n) define(text, *extensions()[n], n);
    return text;
  }();
  return prelude;
}

Value plain::Picture(Machine& machine, Arguments args) {
  const ops::Operation& extension = *extensions()[args[0].number()];
  // Kept between calls, so that reading the arguments does not allocate. But an operation that
  // calls a function needs its own, as the function calls others.
  thread_local ops::Arguments kept;
  const bool calls = extension.parameters.back().type == Type::kFunction;
  const auto own = calls ? std::make_unique<ops::Arguments>() : nullptr;
  ops::Arguments& arguments = calls ? *own : kept;
  for (std::size_t n = 0; n < extension.parameters.size(); ++n) {
    if (!machine.charge(extension.effort * args[n + 1].weight())) return {};
    read(machine, args[n + 1], extension.parameters[n], arguments[n]);
  }
  if (machine.failed()) return {};
  try {
    const arc::Grid result = extension.run(arguments);
    if (result.cells.empty()) return machine.fail(Reason::kNoMatch);
    if (extension.gives_integer) return Value::integer(result.cells[0]);
    return make_grid(machine, result.cells, result.width);
  } catch (const std::length_error&) {
    return machine.fail(Reason::kOutOfRange);
  }
}

}  // namespace arcbatt::lang
