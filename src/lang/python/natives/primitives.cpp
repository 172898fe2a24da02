// Calling a primitive from ordinary Python.

#include "lang/primitives.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "lang/python/natives/primitives.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/python/runtime/plain.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

/// How an argument is handed to a plain definition.
enum class Reading : std::uint8_t { kAsItIs, kNumber, kTruth, kGrid, kPatch };

struct Route {
  Native::Run run = nullptr;  ///< Without one, the plain definition serves as it is.
  std::uint8_t arity = 0;
  std::array<Reading, kMaxArity> readings{};
};

Reading reading_of(std::string_view type) {
  if (type == "Grid") return Reading::kGrid;
  if (type == "Boolean") return Reading::kTruth;
  if (type == "Integer" || type == "IntegerTuple") return Reading::kNumber;
  // arc-dsl takes a tuple for a grid, and any other container for a patch.
  const bool is_patch = type == "Patch" || type == "Piece" || type == "Element" || type == "Object";
  return is_patch ? Reading::kPatch : Reading::kAsItIs;
}

[[gnu::noinline]] std::vector<Route> all_routes() {
  std::vector<Route> all(primitives().size());
  for (std::size_t id = 0; id < all.size(); ++id) {
    const std::vector<Parameter>& parameters = primitives()[id].parameters;
    all[id].arity = parameters.size();
    std::ranges::transform(parameters, all[id].readings.begin(),
                           [](const Parameter& one) { return reading_of(one.annotation); });
  }
  for (const auto natives : {container_primitives(), patch_primitives()}) {
    for (const Native& native : natives) {
      all[primitives().names().at(native.signature).primitive_id()].run = native.run;
    }
  }
  return all;
}

const Route& route_of(PrimitiveId id) {
  static const std::vector<Route> routes = all_routes();
  return routes[id];
}

/// The names that the dialect and re-arc have for some of arc-dsl's parameters.
bool is_named(const Parameter& parameter, std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kOthers = {
      {{"value", "color"}, {"tup", "iterable"}, {"a", "if_value"}, {"b", "else_value"}}};
  return parameter.name == name ||
         std::ranges::count(kOthers, std::pair(parameter.name, name)) != 0;
}

Value by_plain_definition(Vm& vm, const Call& call) {
  const Nesting nesting(vm);
  return lifted(vm, plain_result(vm, call.args));
}

Value run_primitive(Vm& vm, PrimitiveId id, Values args) {
  const Native::Run run = vm.script->is_plain ? nullptr : route_of(id).run;
  return run != nullptr ? run(vm, {args}) : lifted(vm, plain_result(vm, args));
}

Value run_profiled(Vm& vm, PrimitiveId id, Values args) {
  Value result;
  std::exception_ptr raised;
  vm.machine.timed(id, true, [&] {
    try {
      result = run_primitive(vm, id, args);
    } catch (const Raised&) {
      raised = std::current_exception();
    }
    return Plain();
  });
  if (raised) std::rethrow_exception(raised);
  return result;
}

[[gnu::noinline]] Value call_otherwise(Vm& vm, PrimitiveId id, Values args, Values names) {
  const Nesting nesting(vm);
  const Primitive& callee = primitives()[id];
  require(callee.accepts(args.size()), Reason::kArity);
  std::array<Value, kMaxArity> ordered;
  if (!names.empty()) {
    const std::size_t positional = args.size() - names.size();
    std::ranges::copy(args.first(positional), ordered.begin());
    for (std::size_t n = 0; n < names.size(); ++n) {
      const auto is_it = [&](const Parameter& one) { return is_named(one, names[n].text()); };
      const std::size_t place =
          std::ranges::find_if(callee.parameters, is_it) - callee.parameters.begin();
      require(
          place < args.size() && !std::exchange(ordered[place], args[positional + n]).is_given(),
          Reason::kArity);
    }
    args = Values(ordered).first(args.size());
  }
  return vm.machine.profile == nullptr ? run_primitive(vm, id, args) : run_profiled(vm, id, args);
}

}  // namespace

Plain plain_result(Vm& vm, Values args) {
  const Route& route = route_of(vm.primitive);
  std::array<Plain, kMaxArity> given;
  for (std::size_t n = 0; n < args.size(); ++n) {
    const Reading reading = route.readings[n];
    // The usual arguments need none of the care below.
    if (reading == Reading::kPatch && has_keys(args[n])) {
      given[n] = args[n].as<Set>().plain;
      continue;
    }
    if (reading == Reading::kNumber && args[n].is(Tag::kPair)) {
      given[n] = Plain::pair(static_cast<int>(args[n].i()), static_cast<int>(args[n].j()));
      continue;
    }
    // Python reads a set or an iterator that stands for a grid or a place in its order.
    const bool is_read_in_order =
        args[n].is(Tag::kIterator)
            ? reading < Reading::kPatch && reading != Reading::kTruth
            : args[n].is_set() && (reading == Reading::kGrid ||
                                   (reading == Reading::kNumber && length_of(args[n]) == 2));
    const Value argument = is_read_in_order ? tuple_of(vm, args[n]) : args[n];
    // What a float does differs from one primitive to the next.
    require(reading != Reading::kNumber || !has_float(vm, argument), Reason::kUnsupported);
    const bool is_patch = reading == Reading::kPatch && argument.is(Tag::kList, Tag::kIterator);
    require(!is_patch || !argument.is(Tag::kIterator), Reason::kNotContainer);
    given[n] = reading == Reading::kTruth ? Plain::boolean(is_true(argument))
               : is_patch                 ? lowered_set(vm, argument)
                                          : lowered(vm, argument);
  }
  return call_plain(vm, Plain::primitive(vm.primitive), Arguments(given).first(args.size()));
}

bool has_float(Vm& vm, Value value) {
  if (!value.is(Tag::kTuple, Tag::kList)) return value.is(Tag::kFloat);
  return any_item(vm, value, [](Value item) { return item.is(Tag::kFloat); });
}

Value call_lowered(Vm& vm, Plain function, Values args) {
  require(args.size() <= kMaxArity, Reason::kArity);
  std::array<Plain, kMaxArity> given;
  std::ranges::transform(args, given.begin(),
                         [&](Value argument) { return lowered(vm, argument); });
  return lifted(vm, call_plain(vm, function, Arguments(given).first(args.size())));
}

const DirectRoute* direct_routes(bool open) {
  static const std::vector<DirectRoute> none(primitives().size());
  static const std::vector<DirectRoute> all = [] {
    std::vector<DirectRoute> routes;
    for (const Route& route : all_routes()) {
      routes.push_back({route.run != nullptr ? route.run : by_plain_definition, route.arity});
    }
    return routes;
  }();
  return (open ? all : none).data();
}

Value call_primitive(Vm& vm, PrimitiveId id, Values args, Values names) {
  const PrimitiveId outer = std::exchange(vm.primitive, id);
  vm.charge(kCallWork);
  const DirectRoute route = vm.direct_routes[id];
  const bool is_direct = route.arity != 0 && route.arity == args.size() && names.empty();
  const Value result = is_direct ? route.run(vm, {args}) : call_otherwise(vm, id, args, names);
  vm.primitive = outer;
  return result;
}

}  // namespace arcbatt::lang::python
