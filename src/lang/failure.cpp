#include "lang/failure.hpp"

namespace arcbatt::lang {

std::string_view reason_text(Reason reason) {
  switch (reason) {
    case Reason::kNone: break;
    case Reason::kNotInteger: return "expected an integer";
    case Reason::kNotContainer: return "expected a tuple or a set";
    case Reason::kNotTuple: return "expected a tuple";
    case Reason::kNotSet: return "expected a set";
    case Reason::kNotFunction: return "expected a function";
    case Reason::kNotPair: return "expected a pair of integers";
    case Reason::kNotGrid: return "expected a grid";
    case Reason::kNotPatch: return "expected indices or an object";
    case Reason::kNotIndices: return "expected places without colours";
    case Reason::kNotObject: return "expected coloured cells";
    case Reason::kNotComparable: return "these values cannot be ordered";
    case Reason::kArity: return "wrong number of arguments";
    case Reason::kEmpty: return "the container is empty";
    case Reason::kNoMatch: return "no item meets the condition";
    case Reason::kOutOfRange: return "index out of range";
    case Reason::kZeroDivision: return "division by zero";
    case Reason::kZeroStep: return "the step is zero";
    case Reason::kBadPower: return "the power is less than 1";
    case Reason::kOverflow: return "64-bit integer overflow";
    case Reason::kShapesDiffer: return "the grids differ in shape";
    case Reason::kWorkLimit: return "met the work limit (--max-work)";
    case Reason::kMemoryLimit: return "met the memory limit (--max-memory)";
    case Reason::kNestingLimit: return "met the nesting limit (1,000 deep)";
    case Reason::kDeadline: return "met the time limit (-t)";
    case Reason::kSetOrder: return "the result depends on the order of a set";
    case Reason::kUnsupported: return "arcbatt does not support this use of Python";
    case Reason::kTypeError: return "a value of the wrong type (TypeError)";
    case Reason::kValueError: return "a wrong value, or number of values (ValueError)";
    case Reason::kKeyError: return "no such key (KeyError)";
    case Reason::kAttributeError: return "the value has no such method (AttributeError)";
    case Reason::kNameError: return "a name has no value (NameError)";
    case Reason::kAssertionError: return "an assertion failed";
    case Reason::kStopIteration: return "no item is left (StopIteration)";
    case Reason::kChangedSize: return "a container changed while in use (RuntimeError)";
    case Reason::kRaised: return "the solver raised an exception";
  }
  return "";
}

}  // namespace arcbatt::lang
