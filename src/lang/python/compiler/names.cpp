#include "lang/python/compiler/names.hpp"

namespace arcbatt::lang::python {

void Names::bind(const Tree& target) {
  if (target.is(Form::kName)) bound.push_back(target.token.text);
  // A pattern of `match` can have alternatives.
  if (target.is(Form::kTuple) || target.is(Form::kList) || target.is(Form::kStar) ||
      target.is(Form::kBinary)) {
    for (const Tree& part : target.parts) bind(part);
  }
}

void Names::share(const Names& inner) {
  read.insert(read.end(), inner.read.begin(), inner.read.end());
  shared.insert(inner.read.begin(), inner.read.end());
}

void Names::scan_generator(const Tree& generator) {
  scan(generator[0]);
  scan(generator[1][0]);
  for (const Tree& clause : generator.after(2)) scan(clause);
}

void Names::scan(const Tree& tree) {
  switch (tree.form) {
    case Form::kName: read.push_back(tree.token.text); return;
    case Form::kAttribute: return scan(tree[0]);
    case Form::kImport: imports.push_back(&tree); return;
    case Form::kFunction: {
      Names inner;
      inner.scan(tree[1]);
      share(inner);
      return scan(tree[0]);
    }
    case Form::kGenerator: {
      Names inner;
      inner.scan_generator(tree);
      share(inner);
      bound.insert(bound.end(), inner.bound.begin(), inner.bound.end());
      return scan(tree[1][1]);
    }
    case Form::kDef: bound.push_back(tree[0].token.text); break;
    case Form::kYield: yields = true; break;
    case Form::kAssign:
      for (const Tree& target : tree.after(0).first(tree.parts.size() - 1)) bind(target);
      break;
    case Form::kFor:
      // A comprehension's variables are its own.
      if (tree.parts.size() > 2) bind(tree[0]);
      break;
    case Form::kUpdate:
    case Form::kCase: bind(tree[0]); break;
    case Form::kHandler: bind(tree[1]); break;
    case Form::kWalrus:
    case Form::kDelete: {
      const std::size_t before = bound.size();
      bind(tree[0]);
      unsteady.insert(bound.begin() + static_cast<std::ptrdiff_t>(before), bound.end());
      break;
    }
    case Form::kGlobal:
    case Form::kNonlocal:
      for (const Tree& name : tree.parts)
        (tree.is(Form::kGlobal) ? global : nonlocal).insert(name.token.text);
      break;
    default: break;
  }
  for (const Tree& part : tree.parts) scan(part);
}

}  // namespace arcbatt::lang::python
