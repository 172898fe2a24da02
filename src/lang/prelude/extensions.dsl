# What the (S, I, C) dialect adds to arc-dsl. Every solver can use these.

# Typed variants. `_t` is for tuples and grids, `_f` for sets and patches, `_i` for indices and
# `_o` for objects. A variant for patches also takes a tuple of cells for one.

def _provided(condition, value):
    """The value, if the condition holds; else it fails."""
    return _item((value,), flip(condition))

def _two(items):
    """The items, of which there must be two, as a tuple."""
    return totuple(_provided(equality(size(items), 2), items))

def size_t(container: Tuple) -> Integer:
    """size, for a tuple or a grid."""
    return size(container)

def merge_t(containers: Tuple) -> Tuple:
    """merge, for a tuple or a grid."""
    return merge(containers)

def valmax_t(container: Tuple, compfunc: Callable) -> Integer:
    """valmax, for a tuple or a grid."""
    return valmax(container, compfunc)

def valmin_t(container: Tuple, compfunc: Callable) -> Integer:
    """valmin, for a tuple or a grid."""
    return valmin(container, compfunc)

def argmax_t(container: Tuple, compfunc: Callable) -> Any:
    """argmax, for a tuple or a grid."""
    return argmax(container, compfunc)

def argmin_t(container: Tuple, compfunc: Callable) -> Any:
    """argmin, for a tuple or a grid."""
    return argmin(container, compfunc)

def mostcommon_t(container: Tuple) -> Any:
    """mostcommon, for a tuple or a grid."""
    return mostcommon(container)

def leastcommon_t(container: Tuple) -> Any:
    """leastcommon, for a tuple or a grid."""
    return leastcommon(container)

def size_f(container: FrozenSet) -> Integer:
    """size, for a set or a patch."""
    return size(container)

def merge_f(containers: FrozenSet) -> FrozenSet:
    """merge, for a set or a patch."""
    return merge(containers)

def valmax_f(container: FrozenSet, compfunc: Callable) -> Integer:
    """valmax, for a set or a patch."""
    return valmax(container, compfunc)

def valmin_f(container: FrozenSet, compfunc: Callable) -> Integer:
    """valmin, for a set or a patch."""
    return valmin(container, compfunc)

def argmax_f(container: FrozenSet, compfunc: Callable) -> Any:
    """argmax, for a set or a patch."""
    return argmax(container, compfunc)

def argmin_f(container: FrozenSet, compfunc: Callable) -> Any:
    """argmin, for a set or a patch."""
    return argmin(container, compfunc)

def mostcommon_f(container: FrozenSet) -> Any:
    """mostcommon, for a set or a patch."""
    return mostcommon(totuple(container))

def leastcommon_f(container: FrozenSet) -> Any:
    """leastcommon, for a set or a patch."""
    return leastcommon(totuple(container))

def combine_t(a: Tuple, b: Tuple) -> Tuple:
    """combine, for a tuple or a grid."""
    return vconcat(a, b)

def combine_f(a: FrozenSet, b: FrozenSet) -> FrozenSet:
    """combine, for a set or a patch."""
    return combine(_require_set(a), _require_set(b))

def difference_t(a: Tuple, b: Tuple) -> Tuple:
    """difference, for a tuple or a grid."""
    return difference(a, b)

def difference_tuple(a: Tuple, b: Tuple) -> Tuple:
    """Another name for difference_t."""
    return difference(a, b)

def first_t(container: Tuple) -> Any:
    """The first item, or ()."""
    return _nth(_require_tuple(container), 0, ())

def first_f(container: FrozenSet) -> Any:
    """The first item, or the empty set."""
    return _nth(container, 0, frozenset())

def last_t(container: Tuple) -> Any:
    """The last item, or ()."""
    return _nth(_require_tuple(container), -1, ())

def last_f(container: FrozenSet) -> Any:
    """The last item, or the empty set."""
    return _nth(container, -1, frozenset())

def second(container: Container) -> Any:
    """The second item, or None if there is only one."""
    return _nth(_provided(container, container), 1, None)

def remove_t(value: Any, container: Tuple) -> Tuple:
    """remove, always giving a tuple."""
    return remove(value, totuple(container))

def remove_f(value: Any, container: FrozenSet) -> FrozenSet:
    """remove, for a set or a patch."""
    return remove(value, container)

def other_t(container: Tuple, value: Any) -> Any:
    """The first item that is not the value, or ()."""
    return _nth(remove(value, container), 0, ())

def other_f(container: FrozenSet, value: Any) -> Any:
    """The first item that is not the value, or the empty set."""
    return first_f(remove(value, container))

def sfilter_t(container: Tuple, condition: Callable) -> Tuple:
    """sfilter, always giving a tuple."""
    return totuple(sfilter(container, condition))

def sfilter_f(container: FrozenSet, condition: Callable) -> FrozenSet:
    """sfilter, always giving a set."""
    return toset(sfilter(container, condition))

def mfilter_t(container: Tuple, function: Callable) -> FrozenSet:
    """The items that meet the condition, as a set; it does not merge."""
    return sfilter_f(container, function)

def mfilter_f(container: FrozenSet, function: Callable) -> FrozenSet:
    """mfilter, for a set or a patch."""
    return mfilter(container, function)

def apply_t(function: Callable, container: Tuple) -> Tuple:
    """apply, always giving a tuple."""
    return apply(function, totuple(container))

def apply_f(function: Callable, container: FrozenSet) -> FrozenSet:
    """apply, for a set or a patch."""
    return apply(function, container)

def rapply_t(functions: Tuple, value: Any) -> Tuple:
    """rapply, always giving a tuple."""
    return rapply(totuple(functions), value)

def rapply_f(functions: FrozenSet, value: Any) -> FrozenSet:
    """rapply, for a set or a patch."""
    return rapply(functions, value)

def mapply_t(function: Callable, container: Tuple) -> Tuple:
    """mapply, always giving a tuple."""
    return mapply(function, totuple(container))

def mapply_f(function: Callable, container: FrozenSet) -> FrozenSet:
    """mapply, for a set or a patch."""
    return mapply(function, container)

def colorfilter_t(objs: Tuple, color: Integer) -> Tuple:
    """The tuples of cells whose first cell has the colour."""
    return sfilter_t(objs, matcher(compose(rbind(_item, 2), rbind(_item, 0)), color))

def sizefilter_t(container: Tuple, n: Integer) -> Tuple:
    """sizefilter, giving a tuple."""
    return sfilter_t(container, matcher(size, n))

def c_branch(condition: Boolean, a: Any, b: Any) -> Any:
    """Another name for branch."""
    return branch(condition, a, b)

def mostcolor_t(grid: Grid) -> Integer:
    """mostcolor, for a tuple or a grid."""
    return mostcolor(totuple(grid))

def leastcolor_t(grid: Grid) -> Integer:
    """leastcolor, for a tuple or a grid."""
    return leastcolor(totuple(grid))

def numcolors_t(grid: Grid) -> Integer:
    """numcolors, for a tuple or a grid."""
    return numcolors(totuple(grid))

def mostcolor_f(obj: Object) -> Integer:
    """mostcolor, for a set or a patch."""
    return mostcolor(_as_element(obj))

def leastcolor_f(obj: Object) -> Integer:
    """leastcolor, for a set or a patch."""
    return leastcolor(_as_element(obj))

def numcolors_f(obj: Object) -> Integer:
    """numcolors, for a set or a patch."""
    return numcolors(toset(obj))

def palette_t(element: Grid) -> IntegerSet:
    """palette, for a tuple or a grid."""
    return palette(totuple(element))

def palette_f(element: Object) -> IntegerSet:
    """palette, for a set or a patch."""
    return palette(toset(element))

def colorcount_t(grid: Grid, color: Integer) -> Integer:
    """colorcount, for a tuple or a grid."""
    return colorcount(totuple(grid), color)

def colorcount_f(obj: Object, color: Integer) -> Integer:
    """colorcount, for a set or a patch."""
    return colorcount(_as_element(obj), color)

def f_ofcolor(grid: Grid, color: Integer) -> Indices:
    """Another name for ofcolor."""
    return ofcolor(grid, color)

def height_t(piece: Grid) -> Integer:
    """height, for a tuple or a grid."""
    return size(piece)

def width_t(piece: Grid) -> Integer:
    """width, for a tuple or a grid."""
    return width(_require_tuple(piece))

def shape_t(grid: Grid) -> IntegerTuple:
    """shape, for a tuple or a grid."""
    return shape(_require_tuple(grid))

def portrait_t(grid: Grid) -> Boolean:
    """portrait, for a tuple or a grid."""
    return portrait(_require_tuple(grid))

def square_t(grid: Grid) -> Boolean:
    """square, for a tuple or a grid."""
    return square(_require_tuple(grid))

def height_f(piece: Patch) -> Integer:
    """height, for a set or a patch."""
    return height(toset(piece))

def height_i(piece: Indices) -> Integer:
    """height, for indices."""
    return height(toset(_require_indices(piece)))

def height_o(piece: Object) -> Integer:
    """height, for an object."""
    return height(toset(_require_object(piece)))

def width_f(piece: Patch) -> Integer:
    """width, for a set or a patch."""
    return width(toset(piece))

def width_i(piece: Indices) -> Integer:
    """width, for indices."""
    return width(toset(_require_indices(piece)))

def width_o(piece: Object) -> Integer:
    """width, for an object."""
    return width(toset(_require_object(piece)))

def shape_f(patch: Patch) -> IntegerTuple:
    """shape, for a set or a patch."""
    return shape(toset(patch))

def portrait_f(patch: Patch) -> Boolean:
    """portrait, for a set or a patch."""
    return portrait(toset(patch))

def square_f(patch: Patch) -> Boolean:
    """square, for a set or a patch."""
    side = height_f(patch)
    return both(equality(multiply(side, side), size(patch)), equality(side, width_f(patch)))

def vline_i(patch: Indices) -> Boolean:
    """vline, for indices."""
    return both(equality(height_i(patch), size(patch)), equality(width_i(patch), 1))

def hline_i(patch: Indices) -> Boolean:
    """hline, for indices."""
    return both(equality(width_i(patch), size(patch)), equality(height_i(patch), 1))

def uppermost_i(indices: Indices) -> Integer:
    """uppermost, for indices."""
    return uppermost(_require_indices(indices))

def lowermost_i(indices: Indices) -> Integer:
    """lowermost, for indices."""
    return lowermost(_require_indices(indices))

def leftmost_i(indices: Indices) -> Integer:
    """leftmost, for indices."""
    return leftmost(_require_indices(indices))

def rightmost_i(indices: Indices) -> Integer:
    """rightmost, for indices."""
    return rightmost(_require_indices(_provided(indices, indices)))

def ulcorner_i(indices: Indices) -> IntegerTuple:
    """ulcorner, for indices."""
    return ulcorner(_require_indices(indices))

def urcorner_i(indices: Indices) -> IntegerTuple:
    """urcorner, for indices."""
    return urcorner(_require_indices(indices))

def llcorner_i(indices: Indices) -> IntegerTuple:
    """llcorner, for indices."""
    return llcorner(_require_indices(indices))

def lrcorner_i(indices: Indices) -> IntegerTuple:
    """lrcorner, for indices."""
    return lrcorner(_require_indices(indices))

def normalize_i(indices: Indices) -> Indices:
    """normalize, for indices."""
    return normalize(_require_indices(indices))

def recolor_i(color: Integer, indices: Indices) -> Object:
    """recolor, for indices."""
    return recolor(color, _require_indices(indices))

def vline_o(patch: Object) -> Boolean:
    """vline, for an object."""
    return both(equality(height_o(patch), size(patch)), equality(width_o(patch), 1))

def hline_o(patch: Object) -> Boolean:
    """hline, for an object."""
    return both(equality(width_o(patch), size(patch)), equality(height_o(patch), 1))

def uppermost_o(obj: Object) -> Integer:
    """uppermost, for an object."""
    return uppermost(_require_object(obj))

def lowermost_o(obj: Object) -> Integer:
    """lowermost, for an object."""
    return lowermost(_require_object(obj))

def leftmost_o(obj: Object) -> Integer:
    """leftmost, for an object."""
    return leftmost(_require_object(obj))

def rightmost_o(obj: Object) -> Integer:
    """rightmost, for an object."""
    return rightmost(_require_object(_provided(obj, obj)))

def ulcorner_o(obj: Object) -> IntegerTuple:
    """ulcorner, for an object."""
    return ulcorner(_require_object(obj))

def urcorner_o(obj: Object) -> IntegerTuple:
    """urcorner, for an object."""
    return urcorner(_require_object(obj))

def llcorner_o(obj: Object) -> IntegerTuple:
    """llcorner, for an object."""
    return llcorner(_require_object(obj))

def lrcorner_o(obj: Object) -> IntegerTuple:
    """lrcorner, for an object."""
    return lrcorner(_require_object(obj))

def normalize_o(obj: Object) -> Object:
    """normalize, for an object."""
    return normalize(_require_object(obj))

def recolor_o(color: Integer, obj: Object) -> Object:
    """recolor, for an object."""
    return recolor(color, _require_object(obj))

def toindices_i(indices: Indices) -> Indices:
    """toindices, for indices."""
    return indices

def toindices_o(obj: Object) -> Indices:
    """toindices, for an object."""
    return toindices(_require_object(obj))

def normalize_t(piece: Grid) -> Grid:
    """The grid itself."""
    return piece

def hmirror_t(grid: Grid) -> Grid:
    """hmirror, for a tuple or a grid."""
    return hmirror(_require_tuple(grid))

def hmirror_f(patch: Patch) -> Patch:
    """hmirror, for a set or a patch."""
    return hmirror(toset(patch))

def hmirror_i(indices: Indices) -> Indices:
    """hmirror, for indices."""
    return hmirror(toset(_require_indices(indices)))

def hmirror_o(obj: Object) -> Object:
    """hmirror, for an object."""
    return hmirror(toset(_require_object(obj)))

def vmirror_t(grid: Grid) -> Grid:
    """vmirror, for a tuple or a grid."""
    return vmirror(totuple(grid))

def vmirror_f(patch: Patch) -> Patch:
    """vmirror, for a set or a patch."""
    return vmirror(_require_set(branch(patch, toset(patch), patch)))

def vmirror_i(indices: Indices) -> Indices:
    """vmirror, for indices."""
    return vmirror(toset(_require_indices(_provided(indices, indices))))

def vmirror_o(obj: Object) -> Object:
    """vmirror, for an object."""
    return vmirror(toset(_require_object(_provided(obj, obj))))

def dmirror_t(grid: Grid) -> Grid:
    """dmirror, for a tuple or a grid."""
    return dmirror(totuple(grid))

def dmirror_f(patch: Patch) -> Patch:
    """dmirror, for a set or a patch."""
    return dmirror(toset(patch))

def dmirror_i(indices: Indices) -> Indices:
    """dmirror, for indices."""
    return dmirror(toset(_require_indices(indices)))

def dmirror_o(obj: Object) -> Object:
    """dmirror, for an object."""
    return dmirror(toset(_require_object(obj)))

def cmirror_t(grid: Grid) -> Grid:
    """cmirror, for a tuple or a grid."""
    return cmirror(_require_tuple(grid))

def cmirror_f(patch: Patch) -> Patch:
    """cmirror, for a set or a patch."""
    return cmirror(toset(patch))

def cmirror_i(indices: Indices) -> Indices:
    """cmirror, for indices."""
    return cmirror(toset(indices))

def cmirror_o(obj: Object) -> Object:
    """cmirror, for an object."""
    return cmirror(toset(obj))

def upscale_t(grid: Grid, factor: Integer) -> Grid:
    """upscale, for a tuple or a grid."""
    return upscale(totuple(grid), factor)

def upscale_f(obj: Object, factor: Integer) -> Object:
    """upscale, for a set or a patch."""
    return upscale(toset(obj), factor)

# Cells as (i, j, colour)

def ascell(ij: IntegerTuple, c: Integer) -> Cell:
    """The triple of a place and a colour."""
    return (_item(ij, 0), _item(ij, 1), c)

def astriple(i: Integer, j: Integer, c: Integer) -> Cell:
    """The three as a triple."""
    return (i, j, c)

def toij(c: Cell) -> IntegerTuple:
    """A triple's place."""
    return _place(c)

def _exact_cell(ij, c):
    """ascell, for a place with nothing after it."""
    return ascell(_two(ij), c)

def celltuple(a: Tuple, b: Tuple) -> Tuple:
    """The triples of places and colours, paired by position."""
    return papply(_exact_cell, a, b)

# Families with a selector

def o_g_t(grid: Grid, type: Selector) -> Tuple:
    """o_g, as ascending tuples of cells."""
    return apply_t(totuple, o_g(grid, type))

def o_g_tuple(grid: Grid, type: Selector) -> Tuple:
    """Another name for o_g_t."""
    return o_g_t(grid, type)

def objects_t(grid: Grid, univalued: Boolean, diagonal: Boolean, without_bg: Boolean) -> Tuple:
    """objects, as ascending tuples of cells."""
    return apply_t(totuple, objects(grid, univalued, diagonal, without_bg))

def objects_g(grid: Grid, univalued: Boolean, diagonal: Boolean, without_bg: Boolean) -> Tuple:
    """Another name for objects_t."""
    return objects_t(grid, univalued, diagonal, without_bg)

def mir_rot_t(grid: Grid, type: Selector) -> Grid:
    """From 0: hmirror, dmirror, vmirror, cmirror, rot90, rot180, rot270; else the grid."""
    turns = (hmirror_t, dmirror_t, vmirror_t, cmirror_t, rot90, rot180, rot270)
    return _choose(type, turns, identity)(grid)

def mir_rot_f(patch: Patch, type: Selector) -> Patch:
    """From 0: hmirror, dmirror, vmirror, cmirror; else the patch."""
    return _choose(type, (hmirror_f, dmirror_f, vmirror_f, cmirror_f), identity)(patch)

def corner(patch: Patch, type: Selector) -> IntegerTuple:
    """From 0: ulcorner, urcorner, llcorner, lrcorner; else ulcorner."""
    return _choose(type, (ulcorner, urcorner, llcorner, lrcorner), ulcorner)(patch)

def _none(value):
    """None, whatever the value."""
    return None

def col_row(patch: Patch, type: Selector) -> Integer:
    """From 0: lowermost, uppermost, leftmost, rightmost; else None."""
    return _choose(type, (lowermost, uppermost, leftmost, rightmost), _none)(patch)

# Ranks. A negative one counts from the end.

def get_nth_t(container: Tuple, rank: Rank) -> Any:
    """The item at a rank, or None."""
    return _nth(_require_tuple(container), rank, None)

def get_nth_f(container: FrozenSet, rank: Rank) -> Any:
    """The item at a rank, or the empty set."""
    return _nth(container, rank, frozenset())

def get_nth_by_key_t(container: Tuple, rank: Rank, key: Callable = identity) -> Any:
    """The item at a rank by rising key, or None if there are no items."""
    ranked = order(container, key)
    found = _nth(interval(0, size(ranked), 1), rank, -1)
    return _provided(either(flip(ranked), greater(found, -1)), _nth(ranked, rank, None))

def get_nth_by_key_f(container: FrozenSet, rank: Rank, key: Callable = identity) -> Any:
    """The item at a rank by rising key, or None; a negative rank is 0."""
    return _nth(order(container, key), branch(positive(rank), rank, 0), None)

def get_rank(container: Container, rank: Rank) -> Any:
    """The item at a rank, the largest first, or 0."""
    return _nth(_order_down(container, identity), rank, 0)

def _emptied(container):
    """An empty container of the same kind."""
    return difference(container, container)

def get_arg_rank(container: Container, compfunc: Callable, rank: Rank) -> Any:
    """The item at a rank, the largest key first, or an empty container."""
    return _nth(_order_down(container, compfunc), rank, _emptied(container))

def get_arg_rank_t(container: Tuple, compfunc: Callable, rank: Rank) -> Any:
    """The item at a rank, the largest key first, or ()."""
    return _nth(_order_down(container, compfunc), rank, ())

def get_arg_rank_f(container: FrozenSet, compfunc: Callable, rank: Rank) -> Any:
    """The item at a rank, the largest key first, or the empty set."""
    return _nth(_order_down(container, compfunc), rank, frozenset())

def get_val_rank(container: Container, compfunc: Callable, rank: Rank) -> Integer:
    """The key at a rank, the smallest first, or the key of 0."""
    return compfunc(_nth(order(container, compfunc), rank, 0))

def get_val_rank_t(container: Tuple, compfunc: Callable, rank: Rank) -> Integer:
    """get_val_rank, for a tuple."""
    return get_val_rank(container, compfunc, rank)

def get_val_rank_f(container: FrozenSet, compfunc: Callable, rank: Rank) -> Integer:
    """get_val_rank, for a set."""
    return get_val_rank(container, compfunc, rank)

def _by_rarity(items):
    """The distinct items of a tuple, the rarest first."""
    return order(toset(items), lbind(_count, _require_tuple(items)))

def get_common_rank(container: Tuple, rank: Rank) -> Any:
    """The item at a rank, the rarest first, or ()."""
    return _nth(_by_rarity(container), rank, ())

def get_common_rank_t(container: Tuple, rank: Rank) -> Any:
    """get_common_rank, for a tuple."""
    return get_common_rank(container, rank)

def get_common_rank_f(container: FrozenSet, rank: Rank) -> Any:
    """The item at a rank, the rarest first, or the empty set."""
    return _nth(_by_rarity(totuple(container)), rank, frozenset())

def get_color_rank_t(grid: Grid, rank: Rank) -> Integer:
    """The colour at a rank, the most common first and then the first seen, or ()."""
    return _nth(_ranked_colours(totuple(grid)), rank, ())

def get_color_rank_f(obj: Object, rank: Rank) -> Integer:
    """The colour at a rank, the most common first and then the first seen, or the empty set."""
    return _nth(_ranked_colours(_as_element(obj)), rank, frozenset())

# Facts about the demos, and palettes

def p_g(grid: Grid) -> Tuple:
    """A grid's colours, ascending."""
    return totuple(palette_t(grid))

def p_o(obj: Object) -> Tuple:
    """An object's colours, ascending."""
    return totuple(palette_f(obj))

def p_f(element: Object) -> IntegerSet:
    """An object's colours, as a set."""
    return palette_f(element)

def _gathered(S, side, function):
    """What the function finds on one side of the demos, without repeats."""
    return dedupe(mapply_t(function, apply(side, S)))

def c_iz(S: Samples, function: Callable) -> Tuple:
    """What the function finds in the demos' inputs and in none of their outputs."""
    return difference(_gathered(S, first, function), _gathered(S, second, function))

def c_zo(S: Samples, function: Callable) -> Tuple:
    """What the function finds in the demos' outputs and in none of their inputs."""
    return difference(_gathered(S, second, function), _gathered(S, first, function))

def c_iz_n(S: Samples, function: Callable, pick: Callable) -> Any:
    """pick(c_iz(S, function))."""
    return pick(c_iz(S, function))

def c_zo_n(S: Samples, function: Callable, pick: Callable) -> Any:
    """pick(c_zo(S, function))."""
    return pick(c_zo(S, function))

def _differ(a, b):
    """Whether the two are not the same."""
    return flip(equality(a, b))

def dedupe_pair_tuple(S: Samples) -> Samples:
    """The pairs whose halves differ."""
    return sfilter(apply_t(_two, S), lbind(_spread, _differ))

def _turn_explains(S, turn):
    """Whether mir_rot_t with this selector makes every demo's output."""
    turned = compose(rbind(mir_rot_t, turn), first)
    return equality(size(sfilter(apply_t(_two, S), fork(_differ, turned, last))), 0)

def a_mr(S: Samples) -> Selector:
    """The first selector with which mir_rot_t makes every demo's output, or None."""
    return _nth(sfilter(interval(0, 8, 1), lbind(_turn_explains, S)), 0, None)
