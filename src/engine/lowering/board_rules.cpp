// Lowering the operations on patches and grids.

#include "engine/lowering/lowerer.hpp"

namespace arcbatt::engine::lowering {

using lang::Reason;
using tape::kOpposite;
using tape::Spot;

Ref Lowerer::shape_of(Ref piece) {
  if (piece->shape == Shape::kGrid) return make(Shape::kPair, line(Opcode::kGridShape, piece->reg));
  if (is_set(piece)) return make(Shape::kPair, line(Opcode::kPatchShape, patch(piece)->reg));
  const Ref height = terms.in(Shape::kInteger, size(piece));
  return tuple({height, terms.in(Shape::kInteger, size(item(piece, number(0), {})))});
}

Ref Lowerer::landmark(Ref cells, Spot spot, lang::Failure if_empty) {
  return make(Shape::kPair, line(Opcode::kLandmark, patch(cells)->reg).as(spot).failing(if_empty));
}

Ref Lowerer::set_patch(Ref term, bool dialect_takes_tuples) {
  refuse_unless(is_set(term) || (dialect_takes_tuples && in_dialect()));
  return patch(term);
}

Ref Lowerer::full_patch(Ref term) {
  if (is_tuple(term)) require(size(term));
  return patch(term);
}

Line Lowerer::on_element(Opcode opcode, Ref element, Register b) {
  return line(opcode, is_set(element) ? object(element) : grid(element), b)
      .with(tape::kOnGrid, !is_set(element));
}

Ref Lowerer::distance(Ref a, Ref b, bool gravitate) {
  const Register first = (gravitate ? set_patch(a, true) : patch(a))->reg;
  const Register second = (gravitate ? set_patch(b, true) : patch(b))->reg;
  // The interpreter would pay for a tuple's repeats too.
  if (is_tuple(a) || is_tuple(b)) code.charge(tape::kMaxItems * tape::kMaxItems / tape::kTickWork);
  return make(gravitate ? Shape::kPair : Shape::kInteger,
              line(Opcode::kDistance, first, second)
                  .with(kOpposite, gravitate)
                  .failing(unless_dialect(Reason::kEmpty)));
}

Ref Lowerer::on_measures(Op op, const Refs& args) {
  const Ref a = args[0];
  const auto edge = [&](Spot spot, int axis) {
    return items(landmark(a, spot, unless_dialect(Reason::kEmpty)))[axis];
  };
  switch (op) {
    case Op::kHeight: return is_set(a) ? items(shape_of(a))[0] : terms.in(Shape::kInteger, size(a));
    case Op::kWidth: return items(shape_of(a))[1];
    case Op::kSquare: {
      const Refs sides = items(shape_of(a));
      const Ref is_square = equality(sides[0], sides[1]);
      if (!is_set(a)) return is_square;
      const Ref area = arithmetic(Op::kMultiply, sides[0], sides[1]);
      return arithmetic(Op::kMultiply, is_square,
                        equality(area, terms.in(Shape::kInteger, size(a))));
    }
    case Op::kUppermost: return edge(Spot::kUpperLeft, 0);
    case Op::kLeftmost: return edge(Spot::kUpperLeft, 1);
    case Op::kLowermost: return edge(Spot::kLowerRight, 0);
    case Op::kRightmost: return edge(Spot::kLowerRight, 1);
    case Op::kUpperLeft: return landmark(a, Spot::kUpperLeft, {});
    case Op::kUpperRight: return landmark(a, Spot::kUpperRight, {});
    case Op::kLowerLeft: return landmark(a, Spot::kLowerLeft, {});
    case Op::kLowerRight: return landmark(a, Spot::kLowerRight, {});
    case Op::kCenter:
      return landmark(set_patch(a, true), Spot::kCenter, unless_dialect(Reason::kEmpty));
    case Op::kCenterOfMass: return landmark(set_patch(a, false), Spot::kMass, {});
    case Op::kBordering: {
      const Ref start = landmark(a, Spot::kUpperLeft, unless_dialect(Reason::kEmpty));
      const Ref end = arithmetic(Op::kAdd, landmark(a, Spot::kLowerRight, {}), number(1));
      const Ref margin =
          arithmetic(Op::kSubtract, shape_of(terms.in(Shape::kGrid, grid(args[1]))), end);
      // The product of the four gaps is 0 if any of them is.
      const Refs gaps = items(arithmetic(Op::kMultiply, start, margin));
      return negation(select(integer(gaps[0]), gaps[1], gaps[0]));
    }
    case Op::kHorizontalPeriod:
    case Op::kVerticalPeriod:
      return make(Shape::kInteger, line(Opcode::kPeriod, object(set_patch(a, false)))
                                       .with(kOpposite, op == Op::kVerticalPeriod));
    case Op::kShareRow:
    case Op::kShareColumn: {
      const Register first = patch(a)->reg;
      return make(
          Shape::kInteger,
          line(Opcode::kShare, first, patch(args[1])->reg).with(kOpposite, op == Op::kShareColumn));
    }
    case Op::kManhattan:
    case Op::kGravitate: return distance(a, args[1], op == Op::kGravitate);
    case Op::kPosition: {
      const Ref from = landmark(set_patch(a, true), Spot::kCenter, failure(Reason::kEmpty));
      const Ref to = landmark(set_patch(args[1], true), Spot::kCenter, failure(Reason::kEmpty));
      const Ref heading = on_basics(Op::kSign, {arithmetic(Op::kSubtract, to, from)});
      return select(heading->reg, heading, terms.constant(lang::Value::pair(0, -1)));
    }
    case Op::kMostColour:
    case Op::kLeastColour:
      return make(Shape::kInteger,
                  on_element(Opcode::kCommonColor, a)
                      .as(blame_.watches_order)
                      .with(kOpposite, op == Op::kLeastColour)
                      .failing(is_set(a) ? unless_dialect(Reason::kEmpty) : lang::Failure{}));
    case Op::kColourCount:
      return make(Shape::kInteger, on_element(Opcode::kColorCount, a, integer(args[1])));
    case Op::kPalette:
      return terms.list(terms.in(Shape::kInteger, 0), code.value(on_element(Opcode::kColors, a)),
                        true);
    case Op::kRankedColours: {
      const Register seen = code.value(on_element(Opcode::kColors, a).with(kOpposite));
      return sorted(
          terms.list(terms.in(Shape::kInteger, 0), seen, false),
          [&](Ref colour) {
            return on_measures(Op::kColourCount, {a, colour});
          },
          true);
    }
    case Op::kColour: {
      if (a->shape == Shape::kObject && watches_order_of(a)) {
        const Line first = line(Opcode::kFirstCell, a->reg)
                               .as(1)
                               .with(tape::kColored)
                               .failing(failure(Reason::kEmpty));
        return items(make(Shape::kCell, first))[0];
      }
      guard_order(a);
      const Ref cell = item(a, number(0), unless_dialect(Reason::kEmpty));
      refuse_unless(is_tuple(cell));
      return item(cell, number(in_dialect() ? 2 : 0), {});
    }
    default: return nullptr;
  }
}

Ref Lowerer::on_patches(Op op, const Refs& args) {
  const Ref a = args[0];
  const auto frame = [&](Ref cells, tape::Outline outline) {
    return make(Shape::kIndices, line(Opcode::kFrame, cells->reg).as(outline));
  };
  switch (op) {
    case Op::kToIndices:
      if (types.patch_shape(a) != Shape::kIndices) return terms.in(Shape::kIndices, patch(a)->reg);
      if (is_tuple(a)) require(size(a));
      return a;
    case Op::kRecolour: {
      const Register cells = patch(args[1])->reg;
      return make(Shape::kObject, line(Opcode::kRecolor, cells, integer(a)));
    }
    case Op::kShift: {
      const Ref cells = full_patch(a);
      return make(cells->shape, line(Opcode::kShift, cells->reg, pair(args[1])));
    }
    case Op::kNormalize: {
      const Ref cells = full_patch(a);
      const Ref corner = make(Shape::kPair, line(Opcode::kLandmark, cells->reg).with(kOpposite));
      const Register back = arithmetic(Op::kSubtract, number(0), corner)->reg;
      return make(cells->shape, line(Opcode::kShift, cells->reg, back));
    }
    case Op::kConnect: {
      const Register from = pair(a);
      return make(Shape::kIndices, line(Opcode::kConnect, from, pair(args[1])));
    }
    case Op::kBackdrop: return frame(patch(a), tape::Outline::kBackdrop);
    case Op::kBox: return frame(full_patch(a), tape::Outline::kBox);
    case Op::kInbox:
    case Op::kOutbox:
      if (!in_dialect()) require(size(patch(a)), failure(Reason::kEmpty));
      return frame(patch(a), op == Op::kInbox ? tape::Outline::kInbox : tape::Outline::kOutbox);
    default: return nullptr;
  }
}

Ref Lowerer::on_extractions(Op op, const Refs& args) {
  const Ref a = args[0];
  const auto objects = [&](const Line& made, bool unsorted) {
    return terms.list(terms.in(Shape::kObject, 0), code.value(made), true, unsorted);
  };
  switch (op) {
    case Op::kAsIndices: return make(Shape::kIndices, line(Opcode::kAsObject, grid(a)));
    case Op::kAsObject: return make(Shape::kObject, line(Opcode::kAsObject, grid(a)));
    case Op::kOfColour:
      return make(Shape::kIndices, {Opcode::kOfColor, {grid(a), integer(args[1])}});
    case Op::kToObject:
      return make(Shape::kObject, {Opcode::kToObject, {grid(args[1]), patch(a)->reg}});
    case Op::kIndex: return make(Shape::kInteger, {Opcode::kIndex, {grid(a), pair(args[1])}});
    case Op::kObjects: {
      Line made{Opcode::kObjects, {grid(a), integer(args[1])}};
      if (!is_constant(args[1]) || args[1]->constant.number() % 2 != 0) guard_background(a);
      const bool is_known = made.in[0] == input_ && is_constant(args[1]);
      if (is_known) object_modes_ |= 1U << (args[1]->constant.number() & 7);
      return objects(made.with(kOpposite, is_known), false);
    }
    case Op::kPartition:
    case Op::kForegroundPartition:
      if (op != Op::kPartition) guard_background(a);
      return objects(line(Opcode::kPartition, grid(a)).with(kOpposite, op != Op::kPartition),
                     false);
    case Op::kFrontiers: return objects(line(Opcode::kFrontiers, grid(a)), true);
    case Op::kOccurrences:
      return make(Shape::kIndices,
                  {Opcode::kOccurrences, {grid(a), object(set_patch(args[1], false))}});
    default: return nullptr;
  }
}

Ref Lowerer::turn(Op op, Ref piece) {
  const int how = id_of(op) - id_of(Op::kHorizontalMirror);
  if (!is_set(piece)) return make(Shape::kGrid, line(Opcode::kTurnGrid, grid(piece)).as(how));
  refuse_unless(op <= Op::kCounterMirror);
  const Ref cells = patch(piece);
  return make(cells->shape, line(Opcode::kTurnPatch, cells->reg)
                                .as(how)
                                .with(tape::kColored, cells->shape == Shape::kObject)
                                .failing(unless_dialect(Reason::kEmpty)));
}

Ref Lowerer::crop(Ref whole, Ref start, Ref dims) {
  Line made{Opcode::kCrop, {grid(whole), leading_pair(start), leading_pair(dims)}};
  return make(Shape::kGrid, made.with(kOpposite, in_dialect()));
}

Ref Lowerer::on_grids(Op op, const Refs& args) {
  if (op >= Op::kHorizontalMirror && op <= Op::kRotate270) return turn(op, args[0]);
  const Ref a = args[0];
  const auto make_grid = [&](Line made, bool opposite = false) {
    return make(Shape::kGrid, made.with(kOpposite, opposite));
  };
  if (op == Op::kUnderfill || op == Op::kUnderpaint) guard_background(a);
  const auto dims = [&] { return shape_of(terms.in(Shape::kGrid, grid(a))); };
  switch (op) {
    case Op::kCanvas: return make_grid({Opcode::kCanvas, {integer(a), leading_pair(args[1])}});
    case Op::kFill:
    case Op::kUnderfill:
      return make_grid(
          {Opcode::kPaint, {grid(a), on_patches(Op::kRecolour, {args[1], args[2]})->reg}},
          op == Op::kUnderfill);
    case Op::kPaint:
    case Op::kUnderpaint:
      return make_grid({Opcode::kPaint, {grid(a), object(args[1], true)}}, op == Op::kUnderpaint);
    case Op::kReplace:
    case Op::kSwitch:
      return make_grid({Opcode::kReplace, {grid(a), integer(args[1]), integer(args[2])}},
                       op == Op::kSwitch);
    case Op::kCellwise: {
      Line made{Opcode::kCellwise, {grid(a), grid(args[1]), integer(args[2])}};
      return make_grid(made.failing(unless_dialect(Reason::kOutOfRange)), in_dialect());
    }
    case Op::kRoll: return make_grid({Opcode::kRoll, {grid(a), leading_pair(args[1])}});
    case Op::kThreshold: return make_grid({Opcode::kThreshold, {grid(a), integer(args[1])}});
    case Op::kCellwiseAdd:
    case Op::kCellwiseSubtract:
    case Op::kCellwiseMultiply: {
      const bool has_grids = !is_integer(args[1]);
      Line made{Opcode::kCellArithmetic, {grid(a), has_grids ? grid(args[1]) : integer(args[1])}};
      made = made.as(id_of(op) - id_of(Op::kCellwiseAdd));
      return make_grid(made.failing(failure(Reason::kShapesDiffer)), has_grids);
    }
    case Op::kCrop: return crop(a, args[1], args[2]);
    case Op::kTrim:
      return crop(a, terms.constant(lang::Value::pair(1, 1)),
                  arithmetic(Op::kSubtract, dims(), number(2)));
    case Op::kTopHalf:
    case Op::kBottomHalf: {
      const Refs sides = items(dims());
      const Ref half = arithmetic(Op::kDivide, sides[0], number(2));
      const Ref top = op == Op::kTopHalf ? number(0) : arithmetic(Op::kSubtract, sides[0], half);
      const Ref start = tuple({top, number(0)});
      return crop(a, start, tuple({half, sides[1]}));
    }
    case Op::kCompress: return make_grid(line(Opcode::kCompress, grid(a)));
    case Op::kHorizontalConcat: return make_grid({Opcode::kJoinGrids, {grid(a), grid(args[1])}});
    case Op::kVerticalConcat:
      refuse_unless(is_tuple(a) && is_tuple(args[1]));
      return combine(a, args[1]);
    case Op::kHorizontalUpscale:
      return make_grid({Opcode::kUpscaleGrid, {grid(a), code.constant(1), integer(args[1])}});
    case Op::kVerticalUpscale:
      return make_grid({Opcode::kUpscaleGrid, {grid(a), integer(args[1]), code.constant(1)}});
    case Op::kUpscale:
      if (is_set(a))
        return make(Shape::kObject, {Opcode::kUpscalePatch, {object(a), integer(args[1])}});
      return make_grid({Opcode::kUpscaleGrid, {grid(a), integer(args[1]), integer(args[1])}});
    case Op::kDownscale: {
      Line made{Opcode::kDownscale, {grid(a), integer(args[1])}};
      return make_grid(made.failing(failure(Reason::kZeroDivision)));
    }
    default: return nullptr;
  }
}

}  // namespace arcbatt::engine::lowering
