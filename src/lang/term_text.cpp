// Terms as text. The search prints every candidate that ranks, so this is the cheap form.

#include <unordered_map>

#include "lang/term.hpp"

namespace arcbatt::lang {

/// Writes terms. With `lines`, each distinct call is assigned to a name there.
class Term::Writer {
 public:
  explicit Writer(std::string* lines, std::size_t depth = 1) : lines_(lines), depth_(depth) {}

  std::string write(const Term& term, bool is_result) {
    const Node& node = *term.node_;
    if (node.form <= Form::kConstant) return node.name;
    if (const auto known = names_.find(node.key); known != names_.end()) return known->second;
    if (node.form == Form::kFunction) return names_[node.key] = define(node.parts[0]);
    const bool is_call = node.form == Form::kCall;
    const auto items = term.parts().subspan(is_call ? 1 : 0);
    std::string text = (is_call ? write(node.parts[0], false) : "") + "(";
    for (const Term& item : items)
      text.append(&item == items.data() ? "" : ", ").append(write(item, false));
    text += !is_call && items.size() == 1 ? ",)" : ")";
    if (lines_ == nullptr || !is_call) return text;
    const std::string name = is_result ? "O" : "x" + std::to_string(names_.size() + 1);
    lines_->append(4 * depth_, ' ').append(name).append(" = ").append(text) += '\n';
    return names_[node.key] = name;
  }

 private:
  std::string define(const Term& body) {
    if (lines_ == nullptr) return "lambda I: " + body.text();
    std::string name = "f" + std::to_string(names_.size() + 1);
    lines_->append(4 * depth_, ' ').append("def ").append(name).append("(I):\n");
    const std::string result = Writer(lines_, depth_ + 1).write(body, true);
    lines_->append(4 * depth_ + 4, ' ').append("return ").append(result) += '\n';
    return name;
  }

  std::string* lines_;
  std::size_t depth_;
  std::unordered_map<std::uint64_t, std::string> names_;
};

std::string Term::text() const { return Writer(nullptr).write(*this, true); }

std::string Term::function_text(std::string_view docstring) const {
  std::string text = "def solve(I):\n";
  if (!docstring.empty()) text.append(R"(    """)").append(docstring).append("\"\"\"\n");
  const std::string result = Writer(&text).write(*this, true);
  return text + "    return " + result + "\n";
}

}  // namespace arcbatt::lang
