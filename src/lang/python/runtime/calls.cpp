#include "lang/python/runtime/calls.hpp"

#include <algorithm>
#include <utility>

#include "lang/primitives.hpp"
#include "lang/python/natives/natives.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/python/runtime/plain.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr std::uint64_t kFrameWork = 3 * kStepWork;

/// A function's boxes follow it, and then a default, or no value, for each parameter.
struct Definition {
  const Code* code = nullptr;

  Value* boxes() { return reinterpret_cast<Value*>(this + 1); }
  Value* defaults() { return boxes() + code->captures.size(); }
};

std::size_t frame_bytes(const Code& code) { return sizeof(Frame) + code.registers * sizeof(Value); }

Frame& new_frame(Vm& vm, const Code& code) {
  vm.charge(kFrameWork + code.registers);
  Frame& frame =
      *new (vm.allocate<char>(frame_bytes(code))) Frame{&code, nullptr, code.instructions.data()};
  std::fill_n(frame.registers(), code.registers, Value());
  return frame;
}

void release_frame(Vm& vm, Frame& frame) {
  vm.release(reinterpret_cast<char*>(&frame), frame_bytes(*frame.code));
}

Value generator_from(Vm& vm, Frame& frame) {
  return Value::of(Tag::kIterator, &vm.make<Iterator>({.kind = Iterator::Kind::kGenerator,
                                                       .extra = Value::of(Tag::kInt, &frame)}));
}

Value enter(Vm& vm, Frame& frame, bool is_direct) {
  frame.can_collect = is_direct && (vm.frame == nullptr || vm.frame->can_collect);
  const Nesting nesting(vm);
  require(++vm.calls < vm.most_calls, Reason::kNestingLimit);
  frame.caller = std::exchange(vm.frame, &frame);
  const PrimitiveId primitive = std::exchange(vm.primitive, kNoPrimitive);
  const Value result = execute(vm, frame);
  vm.primitive = primitive;
  vm.frame = frame.caller;
  --vm.calls;
  return result;
}

void bind_parameters(Vm& vm, Definition& function, Values args, Values names, Value* registers) {
  const Code& code = *function.code;
  const Values positional = args.first(args.size() - names.size());
  const std::size_t taken = std::min<std::size_t>(positional.size(), code.positional);
  std::ranges::copy(positional.first(taken), registers);
  Value* next = registers + code.parameters.size();
  require(code.has_rest || taken == positional.size(), Reason::kArity);
  if (code.has_rest) *next++ = tuple_of(vm, positional.subspan(taken));
  if (code.has_keywords) *next = value_of(vm.make<Dict>());
  for (std::size_t n = 0; n < names.size(); ++n) {
    vm.charge(code.parameters.size());
    const Value argument = args[positional.size() + n];
    const auto named = std::ranges::find(code.parameters, names[n].text());
    if (named == code.parameters.end()) {
      require(code.has_keywords, Reason::kArity);
      set_item(vm, *next, names[n], argument);
    } else {
      const Value earlier = std::exchange(registers[named - code.parameters.begin()], argument);
      require(!earlier.is_given(), Reason::kArity);
    }
  }
  for (std::size_t n = taken; n < code.parameters.size(); ++n) {
    if (!registers[n].is_given() && code.has_defaults) registers[n] = function.defaults()[n];
    require(registers[n].is_given(), Reason::kArity);
  }
}

Value call_function(Vm& vm, Definition& function, Values args, Values names, bool is_direct) {
  const Code& code = *function.code;
  Frame& frame = new_frame(vm, code);
  bind_parameters(vm, function, args, names, frame.registers());
  for (std::size_t n = 0; n < code.captures.size(); ++n) {
    frame.registers()[code.captures[n].inner] = function.boxes()[n];
  }
  if (code.is_generator) return generator_from(vm, frame);
  const Value result = enter(vm, frame, is_direct);
  release_frame(vm, frame);
  return result;
}

}  // namespace

Value call_directly(Vm& vm, Value function, Values args, Values names) {
  return function.is(Tag::kFunction)
             ? call_function(vm, function.as<Definition>(), args, names, true)
             : call(vm, function, args, names);
}

Value call(Vm& vm, Value function, Values args, Values names) {
  switch (function.tag()) {
    case Tag::kFunction: return call_function(vm, function.as<Definition>(), args, names, false);
    case Tag::kNative: return call_native(vm, function, args, names);
    case Tag::kPrimitive: return call_primitive(vm, function.extra(), args, names);
    case Tag::kBound: return call_bound(vm, function, args, names);
    case Tag::kRecordClass: return make_record(vm, function, args, names);
    case Tag::kErrorClass:
      return Value::of(Tag::kError, &vm.make<Raised>({{Reason::kRaised},
                                                      function.extra(),
                                                      args.empty() ? Value() : args[0]}));
    default: raise(Reason::kNotFunction);
  }
}

int arity_of(Value function) {
  if (function.is(Tag::kFunction))
    return static_cast<int>(function.as<Definition>().code->positional);
  if (function.is(Tag::kPrimitive)) return lang::arity_of(Plain::primitive(function.extra()));
  if (!function.is(Tag::kBound)) return -1;
  switch (static_cast<Binder>(function.extra())) {
    case Binder::kLeft:
    case Binder::kRight: return static_cast<int>(function.parts()[2].number());
    case Binder::kMethod: return -1;
    case Binder::kPlain: return lang::arity_of(function.parts()[0].as<Plain>());
    default: return 1;
  }
}

Value function_of(Vm& vm, const Code& code, const Value* outer, const Value* defaults) {
  const std::size_t given = code.has_defaults ? code.parameters.size() : 0;
  const std::size_t bytes = sizeof(Definition) + (code.captures.size() + given) * sizeof(Value);
  vm.charge(bytes / 4);
  Definition& function = *new (vm.allocate<char>(bytes)) Definition{&code};
  std::ranges::transform(code.captures, function.boxes(),
                         [&](Code::Capture capture) { return outer[capture.outer]; });
  std::copy_n(defaults, given, function.defaults());
  // The work so far tells it from the other functions, as an address would.
  return Value::of(Tag::kFunction, &function, static_cast<std::uint32_t>(vm.machine.spent().work));
}

Values parts_of_function(Value function) {
  Definition& definition = function.as<Definition>();
  const Code& code = *definition.code;
  return {definition.boxes(),
          code.captures.size() + (code.has_defaults ? code.parameters.size() : 0)};
}

Value generator_of(Vm& vm, const Code& code, const Value* outer, Value iterable) {
  open(vm, iterable);
  Frame& frame = new_frame(vm, code);
  frame.registers()[0] = iterable;
  for (const Code::Capture capture : code.captures) {
    frame.registers()[capture.inner] = outer[capture.outer];
  }
  return generator_from(vm, frame);
}

void release_generator(Vm& vm, Value generator) {
  release_frame(vm, generator.as<Iterator>().extra.as<Frame>());
  vm.release(generator.data<Iterator>(), 1);
}

bool resume(Vm& vm, Frame& frame, Value& item, bool is_direct) {
  // One that has raised is still marked as running, and so is finished.
  if (frame.next == nullptr || std::exchange(frame.is_running, true)) return false;
  const Value next = enter(vm, frame, is_direct);
  frame.is_running = false;
  if (frame.next != nullptr) item = next;
  return frame.next != nullptr;
}

void run_statement(Vm& vm, const Code& code) {
  Frame& frame = new_frame(vm, code);
  enter(vm, frame, true);
  release_frame(vm, frame);
}

}  // namespace arcbatt::lang::python
