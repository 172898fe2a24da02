#include "explain/writer.hpp"

#include <algorithm>
#include <cctype>

#include "explain/wording.hpp"
#include "lang/loader.hpp"

namespace arcbatt::explain {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::string_view kIndent = "    ";

std::string bracketed(const std::vector<std::string>& items, bool is_tuple) {
  return "(" + joined(items, ", ") + (is_tuple && items.size() == 1 ? ",)" : ")");
}

/// As lines of comment.
std::string comment(std::string words, const std::string& margin) {
  words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
  words += '.';
  const std::size_t room = kColumns - std::min(margin.size() + 2, kColumns / 2);
  std::string text;
  for (std::string_view rest = words; !rest.empty();) {
    std::size_t end = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
    if (end == std::string_view::npos) end = rest.size();
    text.append(margin).append("# ").append(rest.substr(0, end)) += '\n';
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return text;
}

class ListingWriter {
 public:
  ListingWriter(const Listing& listing, bool is_readable)
      : listing_(listing), wording_(listing), is_readable_(is_readable) {}

  std::string function(const Term& result) {
    const std::string head = "def " + listing_.name + bracketed(listing_.parameters, false) + ":\n";
    return head + (is_readable_ ? listing_.heading : "") + body(result, std::string(kIndent));
  }

  std::string code(const Term& term) {
    if (is_leaf(term)) return term.text();
    const bool is_tuple = term.form() == Term::Form::kTuple;
    std::vector<std::string> items;
    if (is_readable_ && !is_tuple) {
      for (const Item& item : wording_.arguments_of(term)) items.push_back(mention(item));
    } else {
      for (const Term& part : term.parts().subspan(is_tuple ? 0 : 1)) {
        items.push_back(mention(part));
      }
    }
    if (is_tuple) return bracketed(items, true);
    if (!is_call_of(term, "frozenset") || items.empty()) {
      return mention(term.parts()[0]) + bracketed(items, false);
    }
    return "frozenset({" + joined(items, ", ") + "})";
  }

 private:
  std::string mention(const Term& term) {
    const std::string* name = listing_.name_of(term);
    return name != nullptr ? *name : code(term);
  }

  [[nodiscard]] bool is_written_out(const Item& item) const {
    return item.is_tuple && !is_leaf(item.term) && listing_.name_of(item.term) == nullptr;
  }

  std::string mention(const Item& item) {
    if (!item.spelling.empty()) return item.spelling;
    if (!is_written_out(item)) return mention(item.term);
    std::vector<std::string> items;
    items.reserve(item.items.size());
    for (const Item& part : item.items) items.push_back(mention(part));
    return bracketed(items, true);
  }

  [[nodiscard]] bool is_table(const Item& item) const {
    const auto is_row = [&](const Item& row) { return is_written_out(row); };
    return is_written_out(item) && item.items.size() > 1 && std::ranges::all_of(item.items, is_row);
  }

  /// A row on each line, with the columns aligned.
  std::string table(const Item& item, const std::string& margin) {
    const std::string inner = margin + std::string(kIndent);
    std::vector<std::size_t> widths;
    for (const Item& row : item.items) {
      widths.resize(std::max(widths.size(), row.items.size()));
      for (std::size_t n = 0; n < row.items.size(); ++n) {
        widths[n] = std::max(widths[n], mention(row.items[n]).size());
      }
    }
    std::string text = "(\n";
    for (const Item& row : item.items) {
      std::vector<std::string> cells;
      for (const Item& cell : row.items) {
        const std::string own = mention(cell);
        cells.push_back(std::string(widths[cells.size()] - own.size(), ' ') + own);
      }
      text += inner + (is_table(row) ? table(row, inner) : bracketed(cells, true)) + ",\n";
    }
    return text + margin + ")";
  }

  /// `start` is what stands before it on its line.
  std::string statement(const std::string& start, const Term& term, const std::string& margin) {
    std::string line = margin + start + code(term) + "\n";
    if (!is_readable_ || term.form() != Term::Form::kCall || is_call_of(term, "frozenset")) {
      return line;
    }
    const std::string words = comment(wording_.definition(term), margin);
    const std::vector<Item> arguments = wording_.arguments_of(term);
    const auto is_tabular = [&](const Item& item) { return is_table(item); };
    if (line.size() <= kColumns && std::ranges::none_of(arguments, is_tabular)) return words + line;
    const std::string inner = margin + std::string(kIndent);
    std::string text = words + margin + start + mention(term.parts()[0]) + "(\n";
    for (const Item& item : arguments) {
      text += inner + (is_table(item) ? table(item, inner) : mention(item)) + ",\n";
    }
    return text + margin + ")\n";
  }

  std::string body(const Term& result, const std::string& margin) {
    std::string text;
    for (const Term& line : listing_.lines_of(result)) {
      const std::string& name = *listing_.name_of(line);
      if (!is_helper(line)) {
        text += statement(name + " = ", line, margin);
        continue;
      }
      std::vector<std::string> parameters;
      for (const Term& parameter : line.parts()[1].parts()) parameters.push_back(parameter.text());
      text.append(margin).append("def ").append(name).append(bracketed(parameters, false)) += ":\n";
      text += body(line.parts()[2], margin + std::string(kIndent));
    }
    if (is_helper(result)) return text + margin + "return " + mention(result) + "\n";
    return text + statement("return ", result, margin);
  }

  const Listing& listing_;
  Wording wording_;
  bool is_readable_;
};

}  // namespace

std::string plain_text(const Listing& listing, const Term& result) {
  const std::string text = ListingWriter(listing, false).function(result);
  return listing.has_python_order ? lang::with_python_order(text) : text;
}

std::string readable_text(const Listing& listing) {
  return ListingWriter(listing, true).function(listing.result);
}

std::string code_of(const Listing& listing, const Term& term) {
  return ListingWriter(listing, false).code(term);
}

}  // namespace arcbatt::explain
