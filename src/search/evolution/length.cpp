#include "search/evolution/length.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/hash.hpp"
#include "search/enumeration/steps.hpp"
#include "search/evolution/program.hpp"

namespace arcbatt::search::evolution {
namespace {

constexpr int kItemBits = 2;

/// A hash of a call's callee and its constants.
std::uint64_t form_of(const Term& call) {
  std::uint64_t hash = 0;
  for (const Term& part : call.parts()) {
    const bool is_open = part.form() == Term::Form::kVariable || part.form() == Term::Form::kCall;
    hash = mix(hash, is_open ? 0 : part.key());
  }
  return hash;
}

const std::unordered_map<std::uint64_t, int>& bits_by_form() {
  static const auto table = [] {
    std::unordered_map<std::uint64_t, int> all;
    const auto offer = [&](const Term& call, int bits) {
      int& least = all.try_emplace(form_of(call), bits).first->second;
      least = std::min(least, bits);
    };
    for (const BoardStep& step : board_steps()) {
      if (calls_of(step.term).size() == 1) offer(step.term, step.bits);
    }
    // What joins layers, and picks their colours, as the composer prices it.
    for (const char* const text : {"overlay(I, J)", "within(I, J)", "outside(I, J)", "negative(I)",
                                   "foreground(I)", "odd_numbers(I)"}) {
      offer(term(text), 2);
    }
    for (int colour = 0; colour < 10; ++colour) {
      for (const char* const text :
           {"tint(I, _0)", "only(I, _0)", "at_least(I, _0)", "flatten(I, _0)", "without(I, _0)"})
        offer(term(text, {colour}), 3);
    }
    return all;
  }();
  return table;
}

int count_items(const Term& term) {
  if (term.form() != Term::Form::kTuple) return 1;
  int items = 0;
  for (const Term& item : term.parts()) items += count_items(item);
  return items;
}

}  // namespace

int bits_of(const Term& term) {
  const auto& table = bits_by_form();
  int bits = 0;
  for (const Term& call : calls_of(term)) {
    if (const auto step = table.find(form_of(call)); step != table.end()) {
      bits += step->second;
      continue;
    }
    bits += kPlainCallBits;
    // Anything longer than a pair is a table.
    for (const Term& part : call.parts()) bits += kItemBits * std::max(count_items(part) - 2, 0);
  }
  return bits;
}

}  // namespace arcbatt::search::evolution
