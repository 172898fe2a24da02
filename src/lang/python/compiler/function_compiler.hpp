#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "lang/python/compiler/linker.hpp"

namespace arcbatt::lang::python {

/// Turns one function, or one top-level statement, into instructions. What is not supported throws
/// `SourceError`.
class FunctionCompiler {
 public:
  /// `solver` is the solver's function, if the statement defines it.
  static const Code* compile_statement(Linker& linker, const Source& source, const Tree& statement,
                                       const Tree* solver);

 private:
  using Register = std::int32_t;
  /// A register, or a constant below 0.
  using Operand = std::int32_t;
  using Label = std::int32_t;

  struct Variable {
    Register place = 0;
    bool is_boxed = false;
    Meaning imported{};  ///< If it has one, it has no place.
  };

  /// What `break`, `continue` or `return` may have to leave.
  struct Enclosure {
    Label head = 0;  ///< Of a loop.
    Label end = 0;
    Label outer_handler = 0;  ///< Of `try`.
    const Tree* finally = nullptr;
  };

  /// Frees the temporary registers that are taken while it lives.
  class Temporaries {
   public:
    explicit Temporaries(FunctionCompiler& compiler) : top_(compiler.top_), before_(top_) {}
    ~Temporaries() { top_ = before_; }
    Temporaries(const Temporaries&) = delete;
    Temporaries& operator=(const Temporaries&) = delete;

   private:
    Register& top_;
    Register before_;
  };

  /// Code that may not run. After it, what it assigned is not sure to have a value.
  class Branch {
   public:
    explicit Branch(FunctionCompiler& compiler, bool is_conditional = true);
    ~Branch();
    Branch(const Branch&) = delete;
    Branch& operator=(const Branch&) = delete;

   private:
    FunctionCompiler& compiler_;
    std::size_t assignments_;
    int conditions_;
  };

  FunctionCompiler(Linker& linker, const Source& source, FunctionCompiler* outer,
                   const Token& start);

  // function_compiler.cpp: code, scopes and names.
  void emit(Opcode opcode, Operand a = 0, Operand b = 0, Operand c = 0, int variant = 0);
  Label new_label();
  void place(Label label);
  Register temporary(std::size_t count = 1);
  Operand constant(Value value) { return linker_.constant(value); }
  std::int32_t finish();
  void declare(const Tree& parameters, bool is_generator);
  void note_assigned(Register place);
  void function(const Tree& tree, Register to);
  void generator(const Tree& tree, Register to);
  /// What a name or a dotted name means, if that is known before it runs.
  Meaning meaning_of(const Tree& tree);
  Operand load(const Meaning& meaning, const Token& token);
  Operand load_name(const Tree& name);
  /// The register that is a name's variable itself.
  std::optional<Register> place_of(const Tree& target);
  void store_name(const Token& name, Operand value);

  // compile_expressions.cpp
  Operand operand(const Tree& tree);
  void compute(const Tree& tree, Register to);
  std::optional<Value> constant_of(const Tree& tree);
  std::optional<Value> constant_items(const Tree& display);
  void jump_if(const Tree& tree, bool truth, Label target);
  void jump_on_comparison(const Tree& tree, bool truth, Label target);
  Operand container(const Tree& relation);
  Operand iterable(const Tree& tree);
  Register consecutive(std::span<const Tree> trees);
  void display(Form form, std::span<const Tree> items, Register to);
  void gather(const Tree& item, Register into);
  void clauses(const Tree& tree, Operand first, const std::function<void()>& innermost);
  void call(const Tree& tree, Register to);
  void attribute(const Tree& tree, Register to);
  void format(const Tree& tree, Register to);
  void yield(const Tree& tree, Register to);
  Operand subscript(const Tree& tree);

  // compile_statements.cpp
  void statement(const Tree& tree);
  void assignment(const Tree& tree);
  void store(const Tree& target, Operand value);
  void update(const Tree& tree);
  void deletion(const Tree& target);
  void definition(const Tree& tree);
  void if_statement(const Tree& tree);
  /// Starts each turn of a loop over the cursor.
  void next_item(const Tree& target, Register cursor, Label done);
  void loop(const Tree& tree);
  void leave(const Tree& tree);
  void try_statement(const Tree& tree);
  void handlers(const Tree& tree);
  void match_statement(const Tree& tree);
  void pattern(const Tree& tree, Register subject, Label otherwise);
  void trace(const Tree& statement, std::string_view name, Operand value);

  Linker& linker_;
  const Source& source_;
  FunctionCompiler* outer_;
  const Tree* solver_ = nullptr;
  bool is_traced_ = false;
  std::int32_t number_;
  Code& code_;
  Token at_;  ///< Of the instructions being made.
  Names names_;
  std::unordered_map<std::string_view, Variable> variables_;
  Register top_ = 0;
  std::vector<std::int32_t> labels_{0};
  std::vector<bool> is_assigned_;  ///< By register: it is sure to have a value here.
  std::vector<Register> assignments_;
  int conditions_ = 0;  ///< Not 0 where the code may well never run.
  bool has_left_ = false;
  std::vector<Enclosure> enclosures_;
  Label handler_ = 0;
  std::vector<Register> caught_;
};

}  // namespace arcbatt::lang::python
