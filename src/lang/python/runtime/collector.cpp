// Freeing the lists, sets and dicts that nothing can reach. They are what a loop makes by the
// gigabyte; the other values are small, and stay.

#include <unordered_set>

#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

class Marker {
 public:
  explicit Marker(Vm& vm) : vm_(vm) {}

  void reach(Value value) {
    if (value.is(Tag::kTuple, Tag::kDeque) || value.is(Tag::kSet, Tag::kBound))
      waiting_.push_back(value);
  }
  void reach(Values values) {
    vm_.charge(values.size());
    for (const Value value : values) reach(value);
  }
  void reach(Frame& frame) { reach({frame.registers(), frame.code->registers}); }

  void finish() {
    while (!waiting_.empty()) {
      const Value value = waiting_.back();
      waiting_.pop_back();
      vm_.charge(kStepWork);
      value.is_list() || value.is(Tag::kSet, Tag::kView) ? visit_container(value)
                                                         : visit_other(value);
    }
  }

 private:
  void visit_container(Value value) {
    if (!Vm::mark(value.data<void>())) return;
    if (value.is_list()) return reach(value.as<List>().all());
    if (value.is_set()) {
      const Set& set = value.as<Set>();
      if (set.slots == nullptr) return reach(std::array{set.first, set.second});
      vm_.charge(set.mask);
      return for_each_member(set, [&](const Set::Slot& slot) { reach(slot.key); });
    }
    const Dict& dict = value.as<Dict>();
    reach(dict.factory);
    for (const Dict::Entry& entry : std::span(dict.entries, dict.count)) {
      if (entry.key.is_given()) reach(std::array{entry.key, entry.value});
    }
  }

  void visit_other(Value value) {
    // An empty tuple has no memory of its own, and so may have another value's address.
    if (value.is(Tag::kNative, Tag::kPrimitive) || (value.is(Tag::kTuple) && value.size() == 0))
      return;
    // A slice in a subscript points at registers, which are reached anyway.
    if (!seen_.insert(value.data<void>()).second) return;
    vm_.charge(4 * kStepWork);
    switch (value.tag()) {
      case Tag::kBox: return reach(value.as<Value>());
      case Tag::kError: return reach(value.as<Raised>().message);
      case Tag::kFunction: return reach(parts_of_function(value));
      case Tag::kIterator: {
        const Iterator& iterator = value.as<Iterator>();
        if (iterator.kind == Iterator::Kind::kGenerator) return reach(iterator.extra.as<Frame>());
        for (const Cursor& cursor : std::span(iterator.cursors, iterator.count))
          reach(cursor.source);
        return reach(iterator.extra);
      }
      default: return reach(value.parts());
    }
  }

  Vm& vm_;
  std::vector<Value> waiting_;
  std::unordered_set<const void*> seen_;
};

}  // namespace

void collect(Vm& vm) {
  Marker marker(vm);
  for (Frame* frame = vm.frame; frame != nullptr; frame = frame->caller) marker.reach(*frame);
  for (const Values roots : {Values(vm.globals), Values(vm.records), Values(vm.callbacks)})
    marker.reach(roots);
  marker.reach(vm.identities);
  if (vm.raised) marker.reach(vm.raised->message);
  marker.finish();
  vm.sweep<List>([&](List& list) { discard(vm, list); });
  vm.sweep<Set>([&](Set& set) { discard(vm, set); });
  vm.sweep<Dict>([&](Dict& dict) { discard(vm, dict); });
  vm.plan_collection();
}

}  // namespace arcbatt::lang::python
