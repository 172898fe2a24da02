#pragma once

// The table of operations. An entry makes a C++ function, its plain definition, a primitive of the
// language, and gives the reference its help and the search its steps. The function of the same
// name in kernels/ops/, if there is one, is its board definition.

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "ops/picture.hpp"

namespace arcbatt::ops {

/// A program from layer to layer. Its result is empty where it fails.
using Function = std::function<Grid(const Grid&)>;

/// What a parameter takes. The language checks it, so a function meets only these.
enum class Type : std::uint8_t {
  kLayer,     ///< `const Grid&`: an allowed shape, and colours or clear.
  kLayers,    ///< `const std::vector<Grid>&`: a tuple of at least one layer.
  kNumbers,   ///< `const Numbers&`: any rectangle of bytes.
  kTables,    ///< `const std::vector<Numbers>&`: a tuple of at least one of those.
  kColour,    ///< `Colour`: a colour, or clear.
  kInteger,   ///< `int`: from -128 to 127.
  kChoice,    ///< An enumeration: from 0 to before its `kEnd`.
  kOffset,    ///< `Offset`: two integers.
  kList,      ///< `const std::vector<int>&`: a tuple of integers, which may be empty.
  kFunction,  ///< `const Function&`. Only a last parameter may be one.
};

struct Parameter {
  Type type = Type::kLayer;
  int choices = 0;
};

/// One argument, in the member that its type uses.
struct Argument {
  Numbers grid;
  std::vector<Grid> layers;
  std::vector<Numbers> tables;
  std::vector<int> list;
  Function function;
  Offset offset;
  int number = 0;
};

constexpr std::size_t kMostParameters = 4;
using Arguments = std::array<Argument, kMostParameters>;

/// A way in which the search applies an operation to a value `I`. Each operation that it calls
/// must have a board definition.
struct Step {
  enum Gives : std::uint8_t { kLayer, kNumbers, kPiece };  ///< A piece has another shape.

  int bits = 0;
  /// The values that it applies to, as letters: p, a layer of one colour; m, a layer of several; f,
  /// a full grid; and n, numbers.
  std::string_view takes;
  /// A name that starts with `$` is one of `choices`, or comes from the task: `$colour`, the
  /// outputs' `$shape`, the `$input`, the `$figure` (the input without its background), or a
  /// `$part` (the figure, or some of it).
  std::string_view expression;
  Gives gives = kLayer;
  bool reads_context = false;  ///< A number or a table comes from the grid.
};

/// One way to fill a `$name` of a step.
struct Option {
  std::string_view text;
  int bits = 0;
  bool needs_colours = false;  ///< It is not tried on a layer of one colour.
};
const std::map<std::string_view, std::vector<Option>>& choices();

/// An entry of the table. Make one with `operation`.
struct Operation {
  std::string_view signature;  ///< As "name(first, second)".
  std::string_view help;
  /// As "lines: lines from each cell of {layer}": what to call the result, and what it is, in words
  /// that have a hole for each argument. docs/adding-an-operation.md lists the forms of a hole.
  std::string_view sentence;
  /// The work for each cell of its arguments, where a single pass over them is 1.
  int effort = 1;
  std::vector<Parameter> parameters;
  /// An empty grid means that there is no such picture, and fails the primitive.
  Grid (*run)(const Arguments&) = nullptr;
  std::vector<Step> steps{};
  bool gives_integer = false;  ///< Then that is the one cell of the result of `run`.

  [[nodiscard]] std::string_view name() const { return signature.substr(0, signature.find('(')); }
};

/// A name for an integer, such as a `Reading`.
struct Constant {
  std::string_view name;
  int value = 0;
  /// Sentences quote it up to its first full stop, without any label such as "Ways: ".
  std::string_view help;
};

/// What one file adds to the language.
struct Family {
  std::string_view title;
  std::vector<Operation> operations;
  std::vector<Constant> constants{};
};

const std::vector<Family>& families();
/// Null if the table has none of that name.
const Operation* find_operation(std::string_view name);
/// Those of the table, and those that call arc-dsl's own primitives.
std::vector<Step> all_steps();

namespace binding {

template <class T>
constexpr Parameter parameter_for() {
  if constexpr (std::is_enum_v<T>) {
    return {Type::kChoice, static_cast<int>(T::kEnd)};
  } else {
    constexpr std::array<std::pair<bool, Type>, 8> kTypes = {
        {{std::is_same_v<T, std::vector<Grid>>, Type::kLayers},
         {std::is_same_v<T, Numbers>, Type::kNumbers},
         {std::is_same_v<T, std::vector<Numbers>>, Type::kTables},
         {std::is_same_v<T, Colour>, Type::kColour},
         {std::is_same_v<T, int>, Type::kInteger},
         {std::is_same_v<T, Offset>, Type::kOffset},
         {std::is_same_v<T, Function>, Type::kFunction},
         {std::is_same_v<T, std::vector<int>>, Type::kList}}};
    for (const auto& [matches, type] : kTypes) {
      if (matches) return {type};
    }
    return {Type::kLayer};
  }
}

template <class T>
decltype(auto) get(const Argument& argument) {
  if constexpr (std::is_base_of_v<Grid, T>) {
    return (argument.grid);
  } else if constexpr (std::is_same_v<T, std::vector<Grid>>) {
    return (argument.layers);
  } else if constexpr (std::is_same_v<T, std::vector<Numbers>>) {
    return (argument.tables);
  } else if constexpr (std::is_same_v<T, std::vector<int>>) {
    return (argument.list);
  } else if constexpr (std::is_same_v<T, Function>) {
    return (argument.function);
  } else if constexpr (std::is_same_v<T, Offset>) {
    return (argument.offset);
  } else {
    return static_cast<T>(argument.number);
  }
}

inline Grid as_grid(Grid grid) { return grid; }
inline Grid as_grid(int integer) { return {1, 1, {static_cast<std::int8_t>(integer)}}; }

template <auto kFunction, class... Types, std::size_t... kPlaces>
Operation bind(std::index_sequence<kPlaces...> /*places*/) {
  static_assert(sizeof...(Types) <= kMostParameters);
  return {{}, {}, {}, 1, {parameter_for<Types>()...}, [](const Arguments& arguments) -> Grid {
            return as_grid(kFunction(get<Types>(arguments[kPlaces])...));
          }};
}

template <auto kFunction, class Result, class... Types>
Operation bind(Result (* /*function*/)(Types...)) {
  Operation bound =
      bind<kFunction, std::remove_cvref_t<Types>...>(std::index_sequence_for<Types...>());
  bound.gives_integer = std::is_same_v<Result, int>;
  return bound;
}

}  // namespace binding

/// Declares `kFunction` as a primitive. Its parameters' types are read from C++.
template <auto kFunction>
Operation operation(std::string_view signature, int effort, std::string_view help,
                    std::string_view sentence, std::vector<Step> steps = {}) {
  Operation result = binding::bind<kFunction>(kFunction);
  result.signature = signature;
  result.effort = effort;
  result.help = help;
  result.sentence = sentence;
  result.steps = std::move(steps);
  return result;
}

}  // namespace arcbatt::ops
