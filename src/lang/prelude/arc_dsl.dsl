# The arc-dsl primitives that are derived from the core operations. A function can use only what
# stands above it, and one whose name starts with an underscore is hidden from solvers.

# Values and logic

def identity(x: Any) -> Any:
    """The argument itself."""
    return x

def flip(b: Boolean) -> Boolean:
    """Logical not."""
    return branch(b, False, True)

def astuple(a: Integer, b: Integer) -> IntegerTuple:
    """The two as a pair."""
    return (a, b)

def initset(value: Any) -> FrozenSet:
    """A set of one item."""
    return frozenset({value})

# Numbers

def invert(n: Numerical) -> Numerical:
    """Negation; on pairs, by component."""
    return subtract(0, n)

def double(n: Numerical) -> Numerical:
    """Twice n; on pairs, by component."""
    return multiply(n, 2)

def halve(n: Numerical) -> Numerical:
    """Half of n, rounded down; on pairs, by component."""
    return divide(n, 2)

def increment(x: Numerical) -> Numerical:
    """One more; on pairs, by component."""
    return add(x, 1)

def decrement(x: Numerical) -> Numerical:
    """One less; on pairs, by component."""
    return subtract(x, 1)

def crement(x: Numerical) -> Numerical:
    """One further from zero, which itself stays; on pairs, by component."""
    return add(x, sign(x))

def positive(x: Integer) -> Boolean:
    """Whether x is above zero."""
    return greater(x, 0)

def toivec(i: Integer) -> IntegerTuple:
    """The offset of i rows down."""
    return (i, 0)

def tojvec(j: Integer) -> IntegerTuple:
    """The offset of j columns right."""
    return (0, j)

# Functions

def chain(h: Callable, g: Callable, f: Callable) -> Callable:
    """x -> h(g(f(x)))."""
    return compose(h, compose(g, f))

def matcher(function: Callable, target: Any) -> Callable:
    """x -> whether function(x) equals the target."""
    return compose(rbind(equality, target), function)

def _call(function, value):
    """A call, as a function that can be bound."""
    return function(value)

def _spread(function, two):
    """A call with the halves of a pair."""
    return function(_item(two, 0), _item(two, 1))

def rapply(functions: Container, value: Any) -> Container:
    """Each function's result for the value, in a like container."""
    return apply(rbind(_call, value), functions)

def mapply(function: Callable, container: ContainerContainer) -> FrozenSet:
    """The function's results for the items, merged."""
    return merge(apply(function, container))

def papply(function: Callable, a: Tuple, b: Tuple) -> Tuple:
    """The function's results for the items paired by position."""
    return apply(lbind(_spread, function), pair(a, b))

def mpapply(function: Callable, a: Tuple, b: Tuple) -> Tuple:
    """The function's results for the items paired by position, merged."""
    return merge(papply(function, a, b))

def prapply(function: Callable, a: Container, b: Container) -> FrozenSet:
    """The function's results for every item of a with every item of b."""
    return apply(lbind(_spread, function), product(a, b))

# Containers

def mfilter(container: Container, function: Callable) -> FrozenSet:
    """The items that meet the condition, merged."""
    return merge(sfilter(container, function))

def other(container: Container, value: Any) -> Any:
    """The first item that is not the value."""
    return first(remove(value, container))

def colorfilter(objs: Objects, value: Integer) -> Objects:
    """The objects whose first cell has the colour."""
    return toset(sfilter(objs, matcher(color, value)))

def sizefilter(container: Container, n: Integer) -> FrozenSet:
    """The items of size n."""
    return toset(sfilter(container, matcher(size, n)))

# Measures

def shape(piece: Piece) -> IntegerTuple:
    """The height and the width."""
    return (height(piece), width(piece))

def portrait(piece: Piece) -> Boolean:
    """Whether it is taller than wide."""
    return greater(height(piece), width(piece))

def numcolors(element: Element) -> Integer:
    """How many colours occur."""
    return size(palette(element))

def vline(patch: Patch) -> Boolean:
    """Whether it is one unbroken column."""
    return both(equality(height(patch), size(patch)), equality(width(patch), 1))

def hline(patch: Patch) -> Boolean:
    """Whether it is one unbroken row."""
    return both(equality(width(patch), size(patch)), equality(height(patch), 1))

def adjacent(a: Patch, b: Patch) -> Boolean:
    """Whether the two touch along a side without overlapping."""
    return equality(manhattan(a, b), 1)

# Patches

def _place(cell):
    """The first two items."""
    return (_item(cell, 0), _item(cell, 1))

def dneighbors(loc: IntegerTuple) -> Indices:
    """The four places that share a side with this one."""
    return shift(frozenset({UP, LEFT, RIGHT, DOWN}), _place(loc))

def ineighbors(loc: IntegerTuple) -> Indices:
    """The four places that share only a corner with this one."""
    return shift(frozenset({NEG_UNITY, UP_RIGHT, DOWN_LEFT, UNITY}), _place(loc))

def neighbors(loc: IntegerTuple) -> Indices:
    """The eight places around this one."""
    ring = frozenset({NEG_UNITY, UP, UP_RIGHT, LEFT, RIGHT, DOWN_LEFT, DOWN, UNITY})
    return shift(ring, _place(loc))

def corners(patch: Patch) -> Indices:
    """The bounding box's corners."""
    return frozenset({ulcorner(patch), urcorner(patch), llcorner(patch), lrcorner(patch)})

def delta(patch: Patch) -> Indices:
    """The places of the bounding box that the patch leaves free."""
    return difference(backdrop(patch), _require_set(toindices(patch)))

def shoot(start: IntegerTuple, direction: IntegerTuple) -> Indices:
    """The line from start to 42 times the direction beyond it."""
    return connect(start, add(start, multiply(_place(direction), 42)))

def vfrontier(location: IntegerTuple) -> Indices:
    """Rows 0 to 29 of the place's column."""
    j = _item(location, 1)
    return connect((0, j), (29, j))

def hfrontier(location: IntegerTuple) -> Indices:
    """Columns 0 to 29 of the place's row."""
    i = _item(location, 0)
    return connect((i, 0), (i, 29))

# Grids

def objects(grid: Grid, univalued: Boolean, diagonal: Boolean, without_bg: Boolean) -> Objects:
    """Connected objects: of one colour each, joined diagonally, without the background."""
    mode = add(branch(univalued, 4, 0), add(branch(diagonal, 2, 0), branch(without_bg, 1, 0)))
    return o_g(grid, mode)

def subgrid(patch: Patch, grid: Grid) -> Grid:
    """The part of the grid under the patch's bounding box."""
    cells = _as_patch(patch)
    return crop(grid, ulcorner(cells), shape(cells))

def cover(grid: Grid, patch: Patch) -> Grid:
    """The grid with the patch's places in the background colour."""
    return fill(grid, mostcolor(grid), patch)

def move(grid: Grid, obj: Object, offset: IntegerTuple) -> Grid:
    """The grid with the object covered, then drawn at an offset."""
    return paint(cover(grid, obj), shift(obj, offset))

def lefthalf(grid: Grid) -> Grid:
    """The columns left of the middle."""
    return rot270(tophalf(rot90(grid)))

def righthalf(grid: Grid) -> Grid:
    """The columns right of the middle."""
    return rot270(bottomhalf(rot90(grid)))

def _split(grid, n, axis, across):
    """n parts along a unit axis, one cell apart unless n divides the length."""
    whole = (size(grid), size(_item(grid, 0)))
    length = _item(whole, _item(axis, 1))
    part = divide(length, n)
    stride = multiply(axis, add(part, flip(equality(multiply(part, n), length))))
    cut = rbind(lbind(crop, grid), add(multiply(axis, part), multiply(across, whole)))
    return apply(compose(cut, lbind(multiply, stride)), interval(0, n, 1))

def hsplit(grid: Grid, n: Integer) -> Tuple:
    """n parts from left to right, a column apart unless n divides the width."""
    return _split(grid, n, RIGHT, DOWN)

def vsplit(grid: Grid, n: Integer) -> Tuple:
    """n parts from top to bottom, a row apart unless n divides the height."""
    return _split(grid, n, DOWN, RIGHT)
