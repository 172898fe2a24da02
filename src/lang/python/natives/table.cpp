// Finding natives by their names, and passing them their arguments.

#include "lang/python/natives/table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace arcbatt::lang::python {
namespace {

constexpr std::size_t kMostParameters = 4;
constexpr std::size_t kTags = static_cast<std::size_t>(Tag::kRecordClass) + 1;

/// The type that has the methods of a value with this tag.
std::string_view owner_of(Tag tag) {
  switch (tag) {
    case Tag::kBool:
    case Tag::kInt: return "int";
    case Tag::kFloat: return "float";
    case Tag::kList: return "list";
    case Tag::kDeque: return "deque";
    case Tag::kRange: return "range";
    case Tag::kStr: return "str";
    case Tag::kSet: return "set";
    case Tag::kFrozenset: return "frozenset";
    case Tag::kDict: return "dict";
    case Tag::kView: return "view";
    default: return tag >= Tag::kPair && tag <= Tag::kTuple ? "tuple" : "";
  }
}

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(pieces.back().size() + separator.size(), text.size()));
  }
  return pieces;
}

struct Entry {
  Native::Run run = nullptr;
  std::vector<std::string_view> names;  ///< Of the parameters or, after a `*`, the options.
  std::size_t least = 0;
  std::size_t most = 0;
  bool has_rest = false;
  bool has_keywords = false;
  std::uint32_t selves = 0;  ///< Of a method: a bit for each tag.
};

struct NativeTable {
  std::vector<Entry> entries{1};
  std::map<std::string, Value, std::less<>> by_name;
  std::map<std::string_view, std::int32_t> method_numbers;
  std::vector<std::array<std::uint16_t, kTags>> methods;

  NativeTable() {
    for (const auto natives :
         {builtin_natives(), module_natives(), container_methods(), string_methods()}) {
      for (const Native& native : natives) add(native);
    }
    by_name.insert({{"math.inf", Value::real(std::numeric_limits<double>::infinity())},
                    {"math.nan", Value::real(std::nan(""))},
                    {"math.pi", Value::real(std::numbers::pi)},
                    {"math.tau", Value::real(2 * std::numbers::pi)},
                    {"math.e", Value::real(std::numbers::e)},
                    {"sys.maxsize", Value::integer(std::numeric_limits<std::int64_t>::max())},
                    {"sys.stderr", Value::none()},
                    {"sys.stdout", Value::none()},
                    {"typing.TYPE_CHECKING", Value::boolean(false)},
                    {"__name__", view_of_text("solver")}});
  }

  void add(const Native& native) {
    const Value value = Value::word(Tag::kNative, 0, 0, static_cast<int>(entries.size()));
    Entry& entry = entries.emplace_back();
    entry.run = native.run;
    const std::string_view name = native.signature.substr(0, native.signature.find('('));
    const std::string_view list = native.signature.substr(name.size() + 1);
    bool has_names = false;
    for (const std::string_view parameter : pieces_of(list.substr(0, list.size() - 1), ", ")) {
      has_names = has_names || parameter == "/" || parameter == "*";
      if (parameter == "/") continue;
      if (parameter == "**") {
        entry.has_keywords = true;
      } else if (parameter == "*") {
        entry.has_rest = true;
        entry.names.clear();
      } else {
        entry.names.push_back(has_names ? parameter.substr(0, parameter.find('=')) : "/");
        entry.least += parameter.ends_with('=') ? 0 : 1;
      }
    }
    entry.most = entry.has_rest ? std::numeric_limits<std::size_t>::max() : entry.names.size();
    if (!list.starts_with("self")) {
      by_name.emplace(name, value);
      return;
    }
    const std::string_view method = name.substr(name.find('.') + 1);
    const auto [number, is_new] = method_numbers.emplace(method, std::ssize(methods));
    if (is_new) methods.emplace_back();
    for (const std::string_view owner : pieces_of(name.substr(0, name.find('.')), "|")) {
      by_name.emplace(std::string(owner).append(".").append(method), value);
      for (std::size_t tag = 0; tag < kTags; ++tag) {
        if (owner_of(static_cast<Tag>(tag)) != owner) continue;
        methods[number->second][tag] = value.extra();
        entry.selves |= 1U << tag;
      }
    }
  }
};

const NativeTable& native_table() {
  static const NativeTable table;
  return table;
}

Value run_entry(Vm& vm, const Entry& entry, const Call& call) {
  require(call.args.size() >= entry.least && call.args.size() <= entry.most, Reason::kArity);
  require(entry.selves == 0 || (entry.selves >> static_cast<int>(call[0].tag()) & 1) != 0);
  vm.charge(kCallWork);
  const Nesting nesting(vm);
  return entry.run(vm, call);
}

}  // namespace

std::optional<Value> find_native(std::string_view name) {
  const auto found = native_table().by_name.find(name);
  return found == native_table().by_name.end() ? find_error_class(name) : found->second;
}

std::optional<std::int32_t> find_method(std::string_view name) {
  const auto found = native_table().method_numbers.find(name);
  return found == native_table().method_numbers.end() ? std::nullopt : std::optional(found->second);
}

Value method_of(Value self, std::int32_t method) {
  const std::uint16_t native = native_table().methods[method][static_cast<std::size_t>(self.tag())];
  require(native != 0, Reason::kAttributeError);
  return Value::word(Tag::kNative, 0, 0, native);
}

Value call_native(Vm& vm, Value native, Values args, Values names) {
  const Entry& entry = native_table().entries[native.extra()];
  if (names.empty()) return run_entry(vm, entry, {args});
  const Values positional = args.first(args.size() - names.size());
  require(positional.size() <= entry.most, Reason::kArity);
  std::array<Value, kMostParameters> named;
  const bool are_options = entry.has_rest || entry.has_keywords;
  if (!are_options) std::ranges::copy(positional, named.begin());
  if (entry.has_keywords) named[0] = value_of(vm.make<Dict>());
  for (std::size_t n = 0; n < names.size(); ++n) {
    const Value argument = args[positional.size() + n];
    if (entry.has_keywords) {
      set_item(vm, named[0], names[n], argument);
      continue;
    }
    const std::size_t place = std::ranges::find(entry.names, names[n].text()) - entry.names.begin();
    require(place < entry.names.size() && !std::exchange(named[place], argument).is_given(),
            Reason::kArity);
  }
  if (are_options) return run_entry(vm, entry, {positional, named});
  for (std::size_t n = 0; n < entry.least; ++n) required(named[n], Reason::kArity);
  return run_entry(vm, entry, {Values(named).first(entry.most)});
}

}  // namespace arcbatt::lang::python
