// Values as text.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "lang/python/runtime/containers.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr int kMostPrecision = 100;

std::string digits_of(double number, std::chars_format form, int precision = -1) {
  std::array<char, 320 + kMostPrecision> buffer{};
  char* const end = buffer.data() + buffer.size();
  return {buffer.data(), precision < 0
                             ? std::to_chars(buffer.data(), end, number, form).ptr
                             : std::to_chars(buffer.data(), end, number, form, precision).ptr};
}

std::string real_text(double number) {
  if (std::isnan(number)) return "nan";
  const double size = std::abs(number);
  if (size != 0 && (size < 1e-4 || size >= 1e16)) {
    return digits_of(number, std::chars_format::scientific);
  }
  return digits_of(number, std::chars_format::fixed) + (number == std::floor(number) ? ".0" : "");
}

void write_quoted(std::string_view letters, std::string& text) {
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  const char quote = has('\'') && !has('"') ? '"' : '\'';
  text += quote;
  for (const char letter : letters) {
    const std::size_t escape = std::string_view("\n\t\r").find(letter);
    if (escape != std::string_view::npos || letter == quote || letter == '\\') text += '\\';
    text += escape == std::string_view::npos ? letter : "ntr"[escape];
  }
  text += quote;
}

void write_repr(Vm& vm, Value value, std::string& text);

void write_members(Vm& vm, Value value, std::string_view start, std::string_view end,
                   std::string& text) {
  text += start;
  const char* separator = "";
  for_each(vm, value, [&](Value item) {
    write_repr(vm, item, text += std::exchange(separator, ", "));
    if (value.is(Tag::kDict)) write_repr(vm, item_of(vm, value, item), text += ": ");
  });
  text += end;
}

void write_repr(Vm& vm, Value value, std::string& text) {
  const Nesting nesting(vm);
  vm.require_room(text.size());
  vm.charge(4 * kStepWork);
  switch (value.tag()) {
    case Tag::kNone: text += "None"; return;
    case Tag::kBool: text += is_true(value) ? "True" : "False"; return;
    case Tag::kInt: text += std::to_string(value.number()); return;
    case Tag::kFloat: text += real_text(value.real()); return;
    case Tag::kStr: vm.charge(value.size()); return write_quoted(value.text(), text);
    case Tag::kList: return write_members(vm, value, "[", "]", text);
    case Tag::kDeque: return write_members(vm, value, "deque([", "])", text);
    case Tag::kDict: return write_members(vm, value, "{", "}", text);
    case Tag::kSet:
      return write_members(vm, value, is_true(value) ? "{" : "set(", is_true(value) ? "}" : ")",
                           text);
    case Tag::kFrozenset:
      return write_members(vm, value, is_true(value) ? "frozenset({" : "frozenset(",
                           is_true(value) ? "})" : ")", text);
    default:
      if (value.is_tuple())
        return write_members(vm, value, "(", value.size() == 1 ? ",)" : ")", text);
      text += "<object>";
  }
}

/// `[[fill]align][+][0][width][,][.precision][type]`.
struct Specification {
  char fill = ' ';
  char align = 0;
  bool has_plus = false;
  bool has_commas = false;
  std::size_t width = 0;
  int precision = -1;
  char type = 0;

  explicit Specification(std::string_view text) {
    const auto is_align = [&](std::size_t n) {
      return n < text.size() && std::string_view("<>^").find(text[n]) != std::string_view::npos;
    };
    const auto take = [&] {
      const char first = text.front();
      text.remove_prefix(1);
      return first;
    };
    const auto take_number = [&](auto& number) {
      text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                         text.data());
    };
    if (is_align(1)) fill = take();
    if (is_align(0)) align = take();
    if (text.starts_with('+')) has_plus = take() != 0;
    if (text.starts_with('0')) fill = take();
    take_number(width);
    if (text.starts_with(',')) has_commas = take() != 0;
    if (text.starts_with('.') && take() != 0) take_number(precision);
    if (!text.empty()) type = take();
    require(text.empty() && precision <= kMostPrecision && !(has_commas && fill == '0'),
            Reason::kUnsupported);
  }
};

std::string unpadded(Vm& vm, Value value, const Specification& form) {
  const int precision = form.precision < 0 ? 6 : form.precision;
  switch (form.type) {
    case 'f': return digits_of(real_of(value), std::chars_format::fixed, precision);
    case 'e': return digits_of(real_of(value), std::chars_format::scientific, precision);
    case 'g': return digits_of(real_of(value), std::chars_format::general, precision);
    case '%': return digits_of(100 * real_of(value), std::chars_format::fixed, precision) + '%';
    default: break;
  }
  require(form.precision < 0, Reason::kUnsupported);
  if (form.type == 0 || form.type == 's') return text_of(vm, value, false);
  const int base = form.type == 'd' ? 10 : form.type == 'b' ? 2 : form.type == 'x' ? 16 : 0;
  require(base != 0, Reason::kUnsupported);
  std::array<char, 72> buffer{};
  return {buffer.data(),
          std::to_chars(buffer.data(), buffer.data() + buffer.size(), integer_of(value), base).ptr};
}

}  // namespace

Value view_of_text(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](char letter) { return (letter & 0x80) == 0; });
  return Value::of(Tag::kStr, text.data(), text.size(), is_ascii ? 0 : 1);
}

Value string_of(Vm& vm, std::string_view text) {
  vm.require_room(text.size());
  vm.charge(kStepWork + text.size());
  char* const letters = vm.allocate<char>(text.size());
  std::ranges::copy(text, letters);
  return view_of_text({letters, text.size()});
}

std::string text_of(Vm& vm, Value value, bool as_repr) {
  if (value.is(Tag::kError)) {
    value = value.as<Raised>().message;
    if (!value.is_given()) return {};
  }
  if (value.is(Tag::kStr) && !as_repr) return std::string(value.text());
  std::string text;
  write_repr(vm, value, text);
  return text;
}

std::string formatted(Vm& vm, Value value, std::string_view specification) {
  const Specification form(specification);
  if (value.is(Tag::kBool) && !specification.empty()) value = Value::integer(value.number());
  std::string text = unpadded(vm, value, form);
  if (form.has_commas) {
    require(value.is_number() && form.type != 'b' && form.type != 'x', Reason::kValueError);
    const std::size_t first = text.starts_with('-') ? 1 : 0;
    std::size_t end = std::min(text.find_first_not_of("0123456789", first), text.size());
    while (end > first + 3) text.insert(end -= 3, 1, ',');
  }
  if (form.has_plus && !text.starts_with('-')) text.insert(0, 1, '+');
  if (form.width <= text.size()) return text;
  vm.require_room(form.width);
  const std::size_t gap = form.width - text.size();
  const char align = form.align != 0 ? form.align : value.is_number() ? '>' : '<';
  const std::size_t before = align == '>' ? gap : align == '^' ? gap / 2 : 0;
  const bool keeps_sign = form.align == 0 && form.fill == '0' && text.find_first_of("+-") == 0;
  return text.insert(keeps_sign ? 1 : 0, before, form.fill).append(gap - before, form.fill);
}

Value interpolated(Vm& vm, std::string_view pattern, Value arguments) {
  if (!arguments.is_tuple()) arguments = with_parts(vm, Tag::kTuple, {&arguments, 1});
  std::string text;
  std::size_t used = 0;
  for (std::size_t mark = 0; (mark = pattern.find('%')) != std::string_view::npos;) {
    const std::size_t end = pattern.find_first_not_of("0123456789.", mark + 1);
    require(end != std::string_view::npos, Reason::kValueError);
    text += pattern.substr(0, mark);
    if (pattern[end] == '%') {
      text += '%';
    } else {
      require(used < arguments.size());
      Value value = arguments[used++];
      std::string form(pattern.substr(mark + 1, end - mark));
      if (form.back() == 'd' && value.is(Tag::kFloat)) value = truncated(value.real());
      if (form.back() == 'r' || form.back() == 's') {
        value = string_of(vm, text_of(vm, value, form.back() == 'r'));
        form = ">" + form.substr(0, form.size() - 1);
      }
      text += formatted(vm, value, form);
    }
    vm.require_room(text.size());
    pattern.remove_prefix(end + 1);
  }
  require(used == arguments.size());
  return string_of(vm, text.append(pattern));
}

}  // namespace arcbatt::lang::python
