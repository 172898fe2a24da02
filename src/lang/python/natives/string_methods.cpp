// The methods of strings.

#include <algorithm>
#include <charconv>
#include <utility>

#include "lang/python/natives/table.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr std::string_view kBlanks = " \t\n\r\f\v";
constexpr std::size_t kNowhere = std::string_view::npos;

std::string_view letters_in(Vm& vm, Value text) {
  require(text.is(Tag::kStr));
  vm.charge(2 * text.size());
  return text.text();
}

/// For what counts characters, or knows their kinds.
std::string_view ascii_in(Vm& vm, Value text) {
  return letters_in(vm, text).substr(0, length_of(text));
}

/// Charges for the worst search too.
std::string_view sought(Vm& vm, const Call& c) {
  const std::string_view part = letters_in(vm, c[1]);
  vm.charge(c[0].size() * (1 + part.size() / 16));
  return part;
}

Value split_text(Vm& vm, const Call& c) {
  std::string_view text = letters_in(vm, c[0]);
  const std::string_view separator = c[1].is_something() ? sought(vm, c) : "";
  require(!c[1].is_something() || !separator.empty(), Reason::kValueError);
  List& parts = vm.make<List>();
  for (std::int64_t left = c[2].is_given() ? integer_of(c[2]) : -1;; left -= left > 0 ? 1 : 0) {
    if (separator.empty())
      text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    if (separator.empty() && text.empty()) break;
    const std::size_t end = left == 0           ? kNowhere
                            : separator.empty() ? text.find_first_of(kBlanks)
                                                : text.find(separator);
    append(vm, parts, view_of_text(text.substr(0, end)));
    if (end == kNowhere) break;
    text.remove_prefix(end + separator.size());
  }
  return value_of(parts);
}

Value joined(Vm& vm, const Call& c) {
  std::string text;
  bool is_first = true;
  for_each(vm, c[1], [&](Value part) {
    if (!std::exchange(is_first, false)) text += letters_in(vm, c[0]);
    vm.require_room((text += letters_in(vm, part)).size());
  });
  return string_of(vm, text);
}

template <bool kLeft, bool kRight>
Value stripped(Vm& vm, const Call& c) {
  std::string_view text = letters_in(vm, c[0]);
  const std::string_view letters = c[1].is_something() ? sought(vm, c) : kBlanks;
  if (c[1].is_something()) ascii_in(vm, c[1]);
  if (kLeft) text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return view_of_text(kRight ? text.substr(0, text.find_last_not_of(letters) + 1) : text);
}

Value found_at(Vm& vm, const Call& c) {
  require(!c[2].is_given() || integer_of(c[2]) >= 0, Reason::kUnsupported);
  return Value::integer(ascii_in(vm, c[0]).find(sought(vm, c), c[2].number()));
}

template <char kFirst>
Value recased(Vm& vm, const Call& c) {
  std::string text(ascii_in(vm, c[0]));
  for (char& letter : text) {
    if (letter >= kFirst && letter < kFirst + 26) letter ^= 0x20;
  }
  return string_of(vm, text);
}

/// `str.format`, whose fields are empty, numbers or names.
Value filled_in(Vm& vm, const Call& c) {
  std::string_view pattern = letters_in(vm, c[0]);
  std::string text;
  std::size_t next = 0;
  for (std::size_t mark = 0; (mark = pattern.find_first_of("{}")) != kNowhere;) {
    text += pattern.substr(0, mark);
    pattern.remove_prefix(mark);
    const bool is_doubled = pattern.size() > 1 && pattern[1] == pattern[0];
    const std::size_t end = is_doubled ? 1 : pattern.find('}');
    require(end != kNowhere && end != 0, Reason::kValueError);
    if (is_doubled) {
      text += pattern[0];
    } else {
      const std::string_view field = pattern.substr(1, end - 1);
      const std::string_view name = field.substr(0, field.find(':'));
      require(name.find_first_of("![.") == kNowhere, Reason::kUnsupported);
      std::size_t position = next++;
      const bool is_named = std::from_chars(name.data(), name.data() + name.size(), position).ptr !=
                            name.data() + name.size();
      require(is_named ? c.option(0).is_given() : position < c.args.size() - 1,
              Reason::kOutOfRange);
      const Value value = is_named ? item_of(vm, c.option(0), view_of_text(name)) : c[position + 1];
      text += formatted(vm, value, field.substr(std::min(name.size() + 1, field.size())));
    }
    vm.require_room(text.size());
    pattern.remove_prefix(end + 1);
  }
  return string_of(vm, text.append(pattern));
}

constexpr auto kStringMethods = std::to_array<Native>({
    {"str.join(self, iterable)", joined},
    {"str.split(self, /, sep=, maxsplit=)", split_text},
    {"str.splitlines(self)",
     [](Vm& vm, const Call& c) {
       const std::array args{c[0], view_of_text("\n")};
       const Value lines = split_text(vm, {args});
       if (!is_true(item_of(vm, lines, -1))) --lines.as<List>().size;
       return lines;
     }},
    {"str.strip(self, chars=)", stripped<true, true>},
    {"str.lstrip(self, chars=)", stripped<true, false>},
    {"str.rstrip(self, chars=)", stripped<false, true>},
    {"str.replace(self, old, new, count=)",
     [](Vm& vm, const Call& c) {
       require(is_true(c[1]), Reason::kUnsupported);
       const std::array to_split{c[0], c[1], c[3]};
       const std::array to_join{c[2], split_text(vm, {to_split})};
       letters_in(vm, c[2]);
       return joined(vm, {to_join});
     }},
    {"str.count(self, sub)",
     [](Vm& vm, const Call& c) {
       if (sought(vm, c).empty()) return Value::integer(length_of(c[0]) + 1);
       return Value::integer(length_of(split_text(vm, c)) - 1);
     }},
    {"str.find(self, sub, start=)", found_at},
    {"str.rfind(self, sub)",
     [](Vm& vm, const Call& c) { return Value::integer(ascii_in(vm, c[0]).rfind(sought(vm, c))); }},
    {"str.index(self, sub, start=)",
     [](Vm& vm, const Call& c) {
       const Value position = found_at(vm, c);
       require(position.number() >= 0, Reason::kValueError);
       return position;
     }},
    {"str.startswith(self, prefix)",
     [](Vm& vm, const Call& c) {
       const auto starts = [&](Value one) { return c[0].text().starts_with(letters_in(vm, one)); };
       return Value::boolean(c[1].is_tuple() ? any_item(vm, c[1], starts) : starts(c[1]));
     }},
    {"str.endswith(self, suffix)",
     [](Vm& vm, const Call& c) {
       const auto ends = [&](Value one) { return c[0].text().ends_with(letters_in(vm, one)); };
       return Value::boolean(c[1].is_tuple() ? any_item(vm, c[1], ends) : ends(c[1]));
     }},
    {"str.upper(self)", recased<'a'>},
    {"str.lower(self)", recased<'A'>},
    {"str.isdigit(self)",
     [](Vm& vm, const Call& c) {
       return Value::boolean(is_true(c[0]) &&
                             ascii_in(vm, c[0]).find_first_not_of("0123456789") == kNowhere);
     }},
    {"str.zfill(self, width)",
     [](Vm& vm, const Call& c) {
       const std::int64_t width = std::max<std::int64_t>(integer_of(c[1]), 0);
       require(ascii_in(vm, c[0]).find_first_of("+-") != 0, Reason::kUnsupported);
       return string_of(vm, formatted(vm, c[0], "0>" + std::to_string(width)));
     }},
    {"str.format(self, *, **)", filled_in},
});

}  // namespace

std::span<const Native> string_methods() { return kStringMethods; }

}  // namespace arcbatt::lang::python
