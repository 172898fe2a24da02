# The default battery: general solvers, model-written. A task stops at the first that fits, so the
# families run from the cheapest and strictest to those that learn the most from the demos.
#
# S gives only parameters: colours, shapes, ratios, and which of a few rules explains the demos.
# `ink` is the colour to draw in, and `paper` the background. Objects come from o_g, whose mode is
# 5 for one colour joined by sides, 7 with corners too, 1 and 3 for any colours, and 4 with paper.

# Turns and mirrored tilings

def turn_or_mirror(S, I):
    """The grid turned or mirrored as the demos are."""
    return mir_rot_t(I, a_mr(S))

def unfold_left(I):
    """The grid with its mirror image on the left."""
    return hconcat(vmirror(I), I)

def unfold_up(I):
    """The grid with its mirror image above."""
    return vconcat(hmirror(I), I)

def unfold_right(I):
    """The grid with its mirror image on the right."""
    return hconcat(I, vmirror(I))

def unfold_down(I):
    """The grid with its mirror image below."""
    return vconcat(I, hmirror(I))

def unfold_right_and_down(I):
    """Four mirror images, with the grid at the upper left."""
    top = hconcat(I, vmirror(I))
    return vconcat(top, hmirror(top))

def unfold_left_and_up(I):
    """Four mirror images, with the grid at the lower right."""
    bottom = hconcat(vmirror(I), I)
    return vconcat(hmirror(bottom), bottom)

def pinwheel(I):
    """Four quarter turns, clockwise from the upper left."""
    top = hconcat(I, rot90(I))
    return vconcat(top, rot180(top))

def repeat_as_tiles(S, I):
    """Copies side by side, in the demos' ratio."""
    ratio = divide(shape(last(first(S))), shape(first(first(S))))
    column = merge(repeat(I, first(ratio)))
    return dmirror(merge(repeat(dmirror(column), last(ratio))))

def bounce_rows(S, I):
    """The rows forwards and backwards, without doubling the ends, as often as in the demos."""
    there = crop(I, ORIGIN, subtract(shape(I), DOWN))
    back = crop(hmirror(I), ORIGIN, shape(there))
    legs = divide(decrement(height(last(first(S)))), decrement(height(first(first(S)))))
    rows = increment(multiply(legs, height(there)))
    return crop(merge(repeat(vconcat(there, back), legs)), ORIGIN, (rows, width(I)))

def mirror_top_onto_bottom(I):
    """The top half, and its mirror image in place of the bottom half."""
    return paint(hmirror(I), asobject(tophalf(I)))

def mirror_bottom_onto_top(I):
    """The bottom half, and its mirror image in place of the top half."""
    return paint(I, asobject(hmirror(bottomhalf(I))))

def mirror_left_onto_right(I):
    """The left half, and its mirror image in place of the right half."""
    return paint(vmirror(I), asobject(lefthalf(I)))

def scroll_down(I):
    """The last row moved to the top."""
    return crop(vconcat(I, I), toivec(decrement(height(I))), shape(I))

# Scaling

def scale_up(S, I):
    """Rows and columns repeated, in the demos' ratio."""
    ratio = divide(shape(last(first(S))), shape(first(first(S))))
    return hupscale(vupscale(I, first(ratio)), last(ratio))

def scale_down(S, I):
    """One cell of each block, in the demos' ratio."""
    return downscale(I, divide(height(first(first(S))), height(last(first(S)))))

def scale_by_colour_count(I):
    """Scaled up by the number of colours."""
    return upscale(I, numcolors(I))

def scale_by_ink_count(I):
    """Scaled up by the number of colours other than black."""
    return upscale(I, size(remove(BLACK, palette(I))))

def scale_by_cell_count(I):
    """Scaled up by the number of cells that are not black, as far as 30 rows allow."""
    count = size(remove(BLACK, merge(I)))
    return upscale(I, minimum((count, divide(30, height(I)))))

def drop_repeated_lines(I):
    """One copy of each distinct row and column."""
    return dmirror(dedupe(dmirror(dedupe(I))))

def extend_edges(I):
    """The outer rows and columns doubled, with black corners."""
    tall = dmirror(merge(((first(I),), I, (last(I),))))
    grown = dmirror(merge(((first(tall),), tall, (last(tall),))))
    return fill(grown, BLACK, corners(asindices(grown)))

def shrink_blocks_by_majority(S, I):
    """The demos' output shape, each cell the commonest colour of its block of the grid."""
    dims = shape(last(first(S)))
    row = compose(lbind(apply, mostcolor), rbind(hsplit, last(dims)))
    return apply(row, vsplit(I, first(dims)))

# Fractals. The demos' ratio, not the grid's own shape, sizes the result, so that it stays small.

def fractal_on_ink(S, I):
    """A copy of the grid in place of each cell that is not black."""
    ratio = divide(height(last(first(S))), height(first(first(S))))
    column = merge(repeat(I, ratio))
    tiles = dmirror(merge(repeat(dmirror(column), ratio)))
    return fill(tiles, BLACK, ofcolor(upscale(I, ratio), BLACK))

def fractal_of_negative(S, I):
    """The grid's negative in place of each cell that is not black."""
    ratio = divide(height(last(first(S))), height(first(first(S))))
    column = merge(repeat(switch(I, BLACK, other(palette(I), BLACK)), ratio))
    tiles = dmirror(merge(repeat(dmirror(column), ratio)))
    return fill(tiles, BLACK, ofcolor(upscale(I, ratio), BLACK))

def fractal_on_commonest_colour(S, I):
    """A copy of the grid in place of each cell of the commonest colour."""
    ratio = divide(height(last(first(S))), height(first(first(S))))
    column = merge(repeat(I, ratio))
    tiles = dmirror(merge(repeat(dmirror(column), ratio)))
    mask = upscale(I, ratio)
    return paint(canvas(BLACK, shape(mask)), toobject(ofcolor(mask, mostcolor(I)), tiles))

def fractal_on_rarest_colour(S, I):
    """A copy of the grid in place of each cell of the rarest colour."""
    ratio = divide(height(last(first(S))), height(first(first(S))))
    column = merge(repeat(I, ratio))
    tiles = dmirror(merge(repeat(dmirror(column), ratio)))
    mask = upscale(I, ratio)
    return paint(canvas(BLACK, shape(mask)), toobject(ofcolor(mask, leastcolor(I)), tiles))

# Whole colours

def replace_lost_colour(S, I):
    """The colour that the demos lose, turned into the one that they gain."""
    return replace(I, first(c_iz(S, p_g)), first(c_zo(S, p_g)))

def erase_lost_colour(S, I):
    """The colour that the demos lose, turned into paper."""
    return replace(I, first(c_iz(S, p_g)), mostcolor(I))

def swap_two_inks(I):
    """The first and last colours besides the paper, exchanged."""
    inks = remove(mostcolor(I), palette(I))
    return switch(I, first(inks), last(inks))

def stencil(S, I):
    """The cells of the colour that the demos lose take the other colour, on black."""
    lost = first(c_iz(S, p_g))
    return fill(canvas(BLACK, shape(I)), other(palette(I), lost), ofcolor(I, lost))

def keep_commonest_colour(S, I):
    """Every colour but the commonest, turned into the one that the demos gain."""
    paper = mostcolor(I)
    return fill(canvas(first(c_zo(S, p_g)), shape(I)), paper, ofcolor(I, paper))

def take_colour_of_marker(I):
    """The rarest colour is erased, and the shapes take it."""
    marker = leastcolor(I)
    cleared = replace(I, marker, mostcolor(I))
    return replace(cleared, leastcolor(cleared), marker)

# Cropping

def crop_to_content(I):
    """The box around all that is not paper."""
    return subgrid(merge(fgpartition(I)), I)

def drop_plain_lines(I):
    """Without the rows and columns that are of one colour."""
    return compress(I)

def crop_and_scale_up(S, I):
    """The box around the content, scaled up as in the demos."""
    content = fork(subgrid, compose(merge, fgpartition), identity)
    factor = divide(height(last(first(S))), height(content(first(first(S)))))
    return upscale(content(I), factor)

def crop_and_repeat(S, I):
    """The box around the content, repeated sideways as in the demos."""
    content = fork(subgrid, compose(merge, fgpartition), identity)
    copies = divide(width(last(first(S))), width(content(first(first(S)))))
    return dmirror(merge(repeat(dmirror(content(I)), copies)))

def crop_and_mirror(I):
    """The box around the content, left and right exchanged."""
    return vmirror(subgrid(merge(fgpartition(I)), I))

def crop_and_swap_colours(I):
    """The box around the content, its first and last colours exchanged."""
    content = subgrid(merge(fgpartition(I)), I)
    return switch(content, first(palette(content)), last(palette(content)))

def crop_and_drop_repeated_lines(I):
    """The box around the content, with one copy of each distinct row and column."""
    return dmirror(dedupe(dmirror(dedupe(subgrid(merge(fgpartition(I)), I)))))

def crop_to_quarter_of_content(I):
    """The upper left quarter of the box around the content."""
    return lefthalf(tophalf(subgrid(merge(fgpartition(I)), I)))

def crop_to_rarest_colour(I):
    """The box around the rarest colour."""
    return subgrid(ofcolor(I, leastcolor(I)), I)

def crop_to_most_compact_colour(I):
    """The smallest box that holds all of one colour."""
    return subgrid(argmin(partition(I), fork(multiply, height, width)), I)

def crop_inside_lost_colour(S, I):
    """What lies inside the frame, or the corner marks, whose colour the demos lose."""
    return trim(subgrid(ofcolor(I, first(c_iz(S, p_g))), I))

def crop_inside_frame(I):
    """What lies inside the largest object that is the outline of a rectangle."""
    frames = sfilter(o_g(I, 5), fork(equality, toindices, box))
    return trim(subgrid(argmax(frames, size), I))

def crop_to_largest_object(I):
    """The box around the one-coloured object of the most cells."""
    return subgrid(argmax(o_g(I, 7), size), I)

def crop_to_largest_figure(I):
    """The box around the object, of any colours, of the most cells."""
    return subgrid(argmax(o_g(I, 3), size), I)

def crop_to_most_colourful_figure(I):
    """The box around the object of the most colours."""
    return subgrid(argmax(o_g(I, 3), numcolors), I)

def crop_to_most_marked_figure(I):
    """The box around the object with the most cells of the grid's rarest colour."""
    return subgrid(argmax(o_g(I, 3), rbind(colorcount, leastcolor(I))), I)

def crop_to_odd_figure(I):
    """The figure of which there are the fewest copies."""
    figure = leastcommon(apply(normalize, totuple(o_g(I, 3))))
    return paint(canvas(mostcolor(I), shape(figure)), figure)

def crop_to_commonest_figure(I):
    """The figure of which there are the most copies."""
    figure = mostcommon(apply(normalize, totuple(o_g(I, 3))))
    return paint(canvas(mostcolor(I), shape(figure)), figure)

def crop_to_symmetric_figure(I):
    """The object that is its own mirror image."""
    pictures = apply(rbind(subgrid, I), o_g(I, 3))
    return extract(pictures, fork(equality, identity, vmirror))

def crop_to_smallest_object(I):
    """The box around the one-coloured object of the fewest cells."""
    return subgrid(argmin(o_g(I, 7), size), I)

def crop_to_period(I):
    """The smallest tile that repeats to make the grid."""
    cells = asobject(I)
    return crop(I, ORIGIN, (vperiod(cells), hperiod(cells)))

def crop_to_corner(S, I):
    """The demos' output shape, from the corner that explains them."""
    cut = rbind(rbind(crop, shape(last(first(S)))), ORIGIN)
    from_corner = fork(compose, identity, lbind(compose, cut))
    rules = apply(from_corner, (identity, vmirror, hmirror, rot180))
    return extract(rules, matcher(rbind(apply, apply(first, S)), apply(last, S)))(I)

def crop_to_first_tile(S, I):
    """The upper left part, in the demos' ratio."""
    ratio = divide(shape(first(first(S))), shape(last(first(S))))
    return crop(I, ORIGIN, divide(shape(I), ratio))

# Panels. The demos' ratio says how many there are, and a line between them is skipped.

def panels_both(S, I):
    """Ink where both panels have a cell."""
    ratio = divide(shape(first(first(S))), shape(last(first(S))))
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    ink = maximum(mapply(compose(p_g, last), S))
    return fill(canvas(ink, shape(first(panels))), BLACK, mapply(rbind(ofcolor, BLACK), panels))

def panels_either(S, I):
    """Ink where either panel has a cell."""
    ratio = divide(shape(first(first(S))), shape(last(first(S))))
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    ink = maximum(mapply(compose(p_g, last), S))
    empty = intersection(ofcolor(first(panels), BLACK), ofcolor(last(panels), BLACK))
    return fill(canvas(ink, shape(first(panels))), BLACK, empty)

def panels_neither(S, I):
    """Ink where neither panel has a cell."""
    ratio = divide(shape(first(first(S))), shape(last(first(S))))
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    ink = maximum(mapply(compose(p_g, last), S))
    empty = intersection(ofcolor(first(panels), BLACK), ofcolor(last(panels), BLACK))
    return fill(canvas(BLACK, shape(first(panels))), ink, empty)

def panels_differ(S, I):
    """Ink where just one of the two panels has a cell."""
    ratio = divide(shape(first(first(S))), shape(last(first(S))))
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    ink = maximum(mapply(compose(p_g, last), S))
    a = ofcolor(first(panels), BLACK)
    b = ofcolor(last(panels), BLACK)
    just_one = combine(difference(a, b), difference(b, a))
    return fill(canvas(BLACK, shape(first(panels))), ink, just_one)

def overlay_panels(S, I):
    """The panels stacked, with the colours that the demos hide least on top."""
    ratio = divide(shape(first(first(S))), shape(last(first(S))))
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    given = lbind(colorcount, mapply(first, S))
    shown = lbind(colorcount, mapply(last, S))
    share = fork(divide, compose(lbind(multiply, 1000), shown), compose(increment, given))
    layers = mapply(compose(totuple, partition), panels)
    inked = sfilter(layers, compose(positive, color))
    return paint(first(panels), merge(order(inked, compose(share, color))))

def odd_panel(S, I):
    """The panel whose pattern of black is the rarest."""
    dims = shape(last(first(S)))
    ratio = divide(shape(I), dims)
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    pattern = rbind(ofcolor, BLACK)
    return extract(panels, matcher(pattern, leastcommon(apply(pattern, panels))))

def fullest_panel(S, I):
    """The panel with the fewest black cells."""
    ratio = divide(shape(I), shape(last(first(S))))
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    return argmin(panels, rbind(colorcount, BLACK))

def lopsided_panel(S, I):
    """The panel that is not symmetric about its diagonal."""
    ratio = divide(shape(I), shape(last(first(S))))
    panels = mapply(rbind(hsplit, last(ratio)), vsplit(I, first(ratio)))
    return argmin(panels, fork(equality, identity, dmirror))

def fold_in_half(I):
    """The right part mirrored onto the paper of the left part."""
    dims = (height(I), halve(width(I)))
    flap = crop(vmirror(I), ORIGIN, dims)
    inked = difference(asobject(flap), toobject(ofcolor(flap, mostcolor(I)), flap))
    return paint(crop(I, ORIGIN, dims), inked)

def gather_corners(S, I):
    """The four corners of the grid, overlaid in the demos' output shape."""
    dims = shape(last(first(S)))
    slack = subtract(shape(I), dims)
    starts = (ORIGIN, multiply(slack, DOWN), multiply(slack, RIGHT), slack)
    cells = mapply(compose(asobject, rbind(lbind(crop, I), dims)), starts)
    paper = mostcolor(I)
    return paint(canvas(paper, dims), sfilter(cells, compose(flip, matcher(first, paper))))

def overlay_figures(S, I):
    """All the objects, with their centres in the middle of the demos' output shape."""
    blank = canvas(mostcolor(I), shape(last(first(S))))
    to_middle = compose(lbind(subtract, halve(shape(blank))), center)
    return paint(blank, mapply(fork(shift, identity, to_middle), fgpartition(I)))

# Holes, boxes and outlines

def fill_holes(S, I):
    """Ink in the black regions that do not reach the edge."""
    regions = colorfilter(o_g(I, 4), BLACK)
    holes = mfilter(regions, compose(flip, rbind(bordering, I)))
    return fill(I, first(c_zo(S, p_g)), holes)

def fill_square_holes(S, I):
    """Ink in the enclosed black regions that are squares."""
    holes = sfilter(colorfilter(o_g(I, 4), BLACK), compose(flip, rbind(bordering, I)))
    return fill(I, first(c_zo(S, p_g)), mfilter(holes, square))

def fill_inside_and_outside(S, I):
    """One new colour in the enclosed paper, and another in the rest."""
    paper = mostcolor(I)
    outside = index(last(first(S)), first(ofcolor(first(first(S)), mostcolor(first(first(S))))))
    inside = other(c_zo(S, p_g), outside)
    holes = mfilter(colorfilter(o_g(I, 4), paper), compose(flip, rbind(bordering, I)))
    return fill(replace(I, paper, outside), inside, holes)

def fill_bounding_boxes(S, I):
    """Ink in what each object leaves free of its box."""
    return underfill(I, first(c_zo(S, p_g)), mapply(backdrop, o_g(I, 7)))

def fill_box_of_content(S, I):
    """Ink in what the content leaves free of its box."""
    return underfill(I, first(c_zo(S, p_g)), backdrop(merge(fgpartition(I))))

def complete_rectangles(I):
    """Each colour fills its box."""
    return paint(I, mapply(fork(recolor, color, backdrop), fgpartition(I)))

def complete_outline(S, I):
    """Ink in the gaps of the outline of the content's box."""
    return underfill(I, first(c_zo(S, p_g)), box(merge(fgpartition(I))))

def hollow_out(I):
    """Only the outline of each object's box stays."""
    return cover(I, mapply(fork(difference, toindices, box), o_g(I, 5)))

def fill_interiors(S, I):
    """Ink in each object that is not black, inside the outline of its box."""
    ink = first(c_zo(S, p_g))
    objs = sfilter(o_g(I, 4), compose(positive, color))
    return fill(I, ink, mapply(fork(difference, toindices, box), objs))

def frame_objects(S, I):
    """An ink frame around each object."""
    return underfill(I, first(c_zo(S, p_g)), mapply(outbox, o_g(I, 7)))

def frame_rarest_colour(S, I):
    """Ink on the eight neighbours of each cell of the rarest colour."""
    seeds = ofcolor(I, leastcolor(I))
    return fill(I, first(c_zo(S, p_g)), difference(mapply(neighbors, seeds), seeds))

def frame_grid(S, I):
    """Ink along the edge of the grid."""
    return fill(I, first(c_zo(S, p_g)), box(asindices(I)))

def grow_objects(I):
    """Each object grows by one cell in every direction."""
    return underpaint(I, mapply(fork(recolor, color, outbox), o_g(I, 5)))

def swap_colours_in_figures(I):
    """Each two-coloured object with its colours exchanged."""
    parts = fork(sfilter, identity, compose(lbind(matcher, first), leastcolor))
    figures = o_g(I, 1)
    flooded = paint(I, mapply(fork(recolor, leastcolor, identity), figures))
    return paint(flooded, mapply(fork(recolor, mostcolor, parts), figures))

# Lines and rays

def connect_like_colours(I):
    """A line between any two cells of one sparse colour that share a row or a column."""
    ends = compose(fork(product, identity, identity), toindices)
    lines = compose(lbind(apply, fork(connect, first, last)), ends)
    straight = compose(rbind(mfilter, fork(either, hline, vline)), lines)
    dots = sfilter(fgpartition(I), compose(lbind(greater, 16), size))
    return underpaint(I, mapply(fork(recolor, color, straight), dots))

def connect_pairs(I):
    """A straight or diagonal line between the two cells of each colour that has two."""
    line = fork(connect, compose(last, first), compose(last, last))
    return paint(I, mapply(fork(recolor, color, line), sizefilter(fgpartition(I), 2)))

def connect_with_ink(S, I):
    """An ink line between any two lone cells that share a row or a column."""
    dots = toindices(merge(sizefilter(o_g(I, 5), 1)))
    rows = compose(backdrop, compose(lbind(sfilter, dots), compose(lbind(matcher, first), first)))
    columns = compose(backdrop, compose(lbind(sfilter, dots), compose(lbind(matcher, last), last)))
    return underfill(I, first(c_zo(S, p_g)), mapply(fork(combine, rows, columns), dots))

def bridge_rows(S, I):
    """Ink between the first and the last cell of each row."""
    places = toindices(merge(fgpartition(I)))
    row = compose(lbind(sfilter, places), lbind(matcher, first))
    return underfill(I, first(c_zo(S, p_g)), mapply(compose(backdrop, row), apply(first, places)))

def draw_crosses(I):
    """The row and the column through the middle of each colour, in that colour."""
    cross = compose(fork(combine, hfrontier, vfrontier), center)
    return paint(I, mapply(fork(recolor, color, cross), fgpartition(I)))

def draw_crosses_with_ink_where_they_meet(S, I):
    """The row and the column of each of two colours, with ink where they cross."""
    ink = first(c_zo(S, p_g))
    cross = compose(fork(combine, hfrontier, vfrontier), center)
    crosses = apply(fork(recolor, color, cross), fgpartition(I))
    meetings = intersection(toindices(first(crosses)), toindices(last(crosses)))
    return fill(paint(I, merge(crosses)), ink, meetings)

def draw_diagonals(I):
    """Both diagonals through each cell that is the only one of its colour."""
    star = chain(rbind(mapply, ineighbors(ORIGIN)), lbind(lbind, shoot), center)
    return paint(I, mapply(fork(recolor, color, star), sizefilter(fgpartition(I), 1)))

def drip_down(I):
    """Each lone cell runs down over the paper."""
    trail = compose(rbind(shoot, DOWN), center)
    return underpaint(I, mapply(fork(recolor, color, trail), sizefilter(o_g(I, 5), 1)))

def mark_plain_lines(S, I):
    """Ink on the black rows and columns that cross the whole grid."""
    return fill(I, first(c_zo(S, p_g)), merge(colorfilter(frontiers(I), BLACK)))

def mark_plain_rows(S, I):
    """Only the rows of one colour, in ink on black."""
    rows = mfilter(frontiers(I), hline)
    return fill(canvas(BLACK, shape(I)), first(c_zo(S, p_g)), rows)

def keep_middle_column(I):
    """Only the middle column, on black."""
    return paint(canvas(BLACK, shape(I)), toobject(vfrontier(halve(shape(I))), I))

# Noise

def erase_lone_cells(I):
    """Without the cells that share no side with their own colour."""
    return cover(I, merge(sizefilter(o_g(I, 5), 1)))

def erase_isolated_cells(I):
    """Without the cells that touch their own colour nowhere, not even at a corner."""
    return cover(I, merge(sizefilter(o_g(I, 7), 1)))

def keep_largest_object(I):
    """Only the object of the most cells."""
    return paint(canvas(mostcolor(I), shape(I)), argmax(o_g(I, 5), size))

def keep_thick_parts(I):
    """Only the cells that lie in a 2 by 2 block of their colour."""
    block = asindices(canvas(0, TWO_BY_TWO))
    starts = chain(lbind(occurrences, I), rbind(recolor, block), color)
    blocks = compose(lbind(mapply, lbind(shift, block)), starts)
    thick = mapply(fork(recolor, color, blocks), fgpartition(I))
    return paint(canvas(mostcolor(I), shape(I)), thick)

def smooth_lone_cells(I):
    """Each lone cell takes the commonest colour around it."""
    around = chain(mostcolor, rbind(toobject, I), outbox)
    return paint(I, mapply(fork(recolor, around, identity), sizefilter(o_g(I, 4), 1)))

def clean_stripes(I):
    """Each row, or each column if that changes less, in its commonest colour."""
    by_rows = fork(hupscale, lbind(apply, compose(rbind(repeat, 1), mostcommon)), width)
    agreement = chain(size, lbind(intersection, asobject(I)), asobject)
    return argmax((by_rows(I), dmirror(by_rows(dmirror(I)))), agreement)

# Movement

def slide_content(S, I):
    """Everything moved as far as in the demos."""
    content = compose(merge, fgpartition)
    offset = subtract(ulcorner(content(last(first(S)))), ulcorner(content(first(first(S)))))
    return move(I, content(I), offset)

def slide_and_recolour(S, I):
    """Everything moved as far as in the demos, and drawn in ink."""
    ink = first(c_zo(S, p_g))
    content = compose(merge, fgpartition)
    offset = subtract(ulcorner(content(last(first(S)))), ulcorner(content(first(first(S)))))
    return move(I, recolor(ink, content(I)), offset)

def fall_down(I):
    """The cells that are not black fall to the bottom."""
    return dmirror(apply(rbind(order, positive), dmirror(I)))

def fall_up(I):
    """The cells that are not black rise to the top."""
    return cmirror(apply(rbind(order, positive), cmirror(I)))

def fall_right(I):
    """The cells that are not black slide to the right."""
    return apply(rbind(order, positive), I)

def slide_to_anchor(S, I):
    """One object moves until it touches the other, whose colour stays put in the demos."""
    still = intersection(fgpartition(first(first(S))), fgpartition(last(first(S))))
    anchor = extract(fgpartition(I), matcher(color, color(first(still))))
    mover = other(fgpartition(I), anchor)
    return move(I, mover, gravitate(mover, anchor))

def flip_each_figure(I):
    """Each object upside down, in its place."""
    figures = o_g(I, 3)
    return paint(cover(I, merge(figures)), mapply(hmirror, figures))

def mirror_each_figure(I):
    """Each object with left and right exchanged, in its place."""
    figures = o_g(I, 3)
    return paint(cover(I, merge(figures)), mapply(vmirror, figures))

# Symmetry and periods

def add_mirror_images(I):
    """The content, with its images in both middle lines of the grid."""
    images = (rot180(I), hmirror(I), vmirror(I))
    return underpaint(I, mapply(compose(merge, fgpartition), images))

def complete_symmetric_figure(I):
    """The content, with its mirror images and quarter turns in its own box."""
    content = merge(fgpartition(I))
    wide = combine(content, vmirror(content))
    whole = combine(wide, hmirror(wide))
    return underpaint(I, combine(whole, dmirror(whole)))

def mark_missing_mirror_image(S, I):
    """Ink where the grid's left-right mirror image has content and the grid has none."""
    return underfill(I, first(c_zo(S, p_g)), merge(fgpartition(vmirror(I))))

def mark_symmetric_cells(S, I):
    """Ink on the content that its left-right mirror image shares."""
    shared = intersection(merge(fgpartition(I)), asobject(vmirror(I)))
    return fill(I, first(c_zo(S, p_g)), shared)

def continue_pattern(S, I):
    """The grid's period, continued to the demos' ratio of shapes."""
    dims = divide(multiply(shape(I), shape(last(first(S)))), shape(first(first(S))))
    cells = asobject(I)
    tile = crop(I, ORIGIN, (vperiod(cells), hperiod(cells)))
    copies = increment(divide(dims, shape(tile)))
    column = merge(repeat(tile, first(copies)))
    return crop(dmirror(merge(repeat(dmirror(column), last(copies)))), ORIGIN, dims)

def continue_diagonal_stripes(I):
    """The rising diagonals that are not black, repeated over the whole grid."""
    inks = remove(BLACK, palette(I))
    rounded = compose(rbind(multiply, size(inks)), rbind(divide, size(inks)))
    diagonal = chain(fork(add, first, last), first, lbind(ofcolor, I))
    cycle = order(inks, compose(fork(subtract, identity, rounded), diagonal))
    band = (merge(repeat(cycle, add(height(I), width(I)))),)
    row = compose(rbind(lbind(crop, band), (1, width(I))), tojvec)
    return mapply(row, interval(0, height(I), 1))

def repair_by_symmetry(S, I):
    """The colour that the demos lose, painted over from the grid's mirror images."""
    known = rbind(sfilter, compose(flip, matcher(first, first(c_iz(S, p_g)))))
    images = rapply((rot180, hmirror, vmirror, identity), I)
    return paint(I, mapply(compose(known, asobject), images))

def reveal_by_symmetry(S, I):
    """What the colour that the demos lose hides, read from the grid's mirror images."""
    hole = first(c_iz(S, p_g))
    known = rbind(sfilter, compose(flip, matcher(first, hole)))
    repaired = paint(I, mapply(compose(known, asobject), rapply((rot180, hmirror, vmirror), I)))
    return subgrid(ofcolor(I, hole), repaired)

def repair_by_period(S, I):
    """The colour that the demos lose, painted over from the pattern's repeats."""
    known = difference(asobject(I), recolor(first(c_iz(S, p_g)), asindices(I)))
    one_colour_a_place = fork(equality, size, compose(size, toindices))
    repeats = chain(one_colour_a_place, lbind(combine, known), lbind(shift, known))
    down = extract(apply(toivec, interval(1, 31, 1)), repeats)
    across = extract(apply(tojvec, interval(1, 31, 1)), repeats)
    steps = toset(interval(-3, 4, 1))
    wide = mapply(compose(lbind(shift, known), lbind(multiply, across)), steps)
    inside = sfilter(wide, compose(rbind(contained, asindices(I)), last))
    return paint(I, mapply(compose(lbind(shift, inside), lbind(multiply, down)), steps))

def reveal_by_period(S, I):
    """What the colour that the demos lose hides, read from the pattern's nearest repeats."""
    hole = ofcolor(I, first(c_iz(S, p_g)))
    known = toobject(difference(asindices(I), hole), I)
    one_colour_a_place = fork(equality, size, compose(size, toindices))
    repeats = chain(one_colour_a_place, lbind(combine, known), lbind(shift, known))
    down = extract(apply(toivec, interval(height(hole), 31, 1)), repeats)
    across = extract(apply(tojvec, interval(width(hole), 31, 1)), repeats)
    offsets = (down, across, invert(down), invert(across))
    return subgrid(hole, paint(I, mapply(lbind(shift, known), offsets)))

def repair_by_offset_symmetry(S, I):
    """The colour that the demos lose, painted over from mirror images whose axes are off centre."""
    known = difference(asobject(I), recolor(first(c_iz(S, p_g)), asindices(I)))
    agreement = compose(size, lbind(intersection, known))
    slips = interval(-5, 6, 1)
    sideways = argmax(apply(compose(lbind(shift, vmirror(known)), tojvec), slips), agreement)
    upended = argmax(apply(compose(lbind(shift, hmirror(known)), toivec), slips), agreement)
    transposed = argmax((frozenset(), dmirror(known)), agreement)
    return paint(I, merge((transposed, sideways, upended, known)))

def reveal_by_offset_symmetry(S, I):
    """What the colour that the demos lose hides, read from mirror images with axes off centre."""
    hole = first(c_iz(S, p_g))
    known = difference(asobject(I), recolor(hole, asindices(I)))
    agreement = compose(size, lbind(intersection, known))
    slips = interval(-5, 6, 1)
    sideways = argmax(apply(compose(lbind(shift, vmirror(known)), tojvec), slips), agreement)
    upended = argmax(apply(compose(lbind(shift, hmirror(known)), toivec), slips), agreement)
    transposed = argmax((frozenset(), dmirror(known)), agreement)
    return subgrid(ofcolor(I, hole), paint(I, merge((transposed, sideways, upended))))

# Recolouring objects

def mark_largest_object(S, I):
    """The object of the most cells, in ink."""
    return fill(I, first(c_zo(S, p_g)), argmax(o_g(I, 5), size))

def mark_smallest_objects(S, I):
    """The objects of the fewest cells, in ink."""
    objs = o_g(I, 5)
    return fill(I, first(c_zo(S, p_g)), merge(sizefilter(objs, valmin(objs, size))))

def mark_large_objects(S, I):
    """In ink, the objects no smaller than the smallest that the demos ink."""
    ink = first(c_zo(S, p_g))
    inked = mapply(chain(rbind(colorfilter, ink), rbind(o_g, 4), last), S)
    large = compose(rbind(greater, decrement(valmin(inked, size))), size)
    return fill(I, ink, mfilter(o_g(I, 4), fork(both, large, compose(positive, color))))

def mark_small_objects(S, I):
    """In ink, the objects no larger than the largest that the demos ink."""
    ink = first(c_zo(S, p_g))
    inked = mapply(chain(rbind(colorfilter, ink), rbind(o_g, 4), last), S)
    small = compose(lbind(greater, increment(valmax(inked, size))), size)
    return fill(I, ink, mfilter(o_g(I, 4), fork(both, small, compose(positive, color))))

def mark_closed_objects(S, I):
    """In ink, the objects that enclose some paper."""
    ink = first(c_zo(S, p_g))
    holes = mfilter(colorfilter(o_g(I, 4), mostcolor(I)), compose(flip, rbind(bordering, I)))
    return fill(I, ink, mfilter(o_g(I, 5), rbind(adjacent, holes)))

def spread_marker_through_figure(I):
    """Each object wholly in its rarest colour."""
    return paint(I, mapply(fork(recolor, leastcolor, identity), o_g(I, 3)))

def flatten_figures(I):
    """Each object wholly in its commonest colour."""
    return paint(I, mapply(fork(recolor, mostcolor, identity), o_g(I, 3)))

def take_nearest_colour(S, I):
    """Each object of the colour that the demos lose takes that of the nearest other object."""
    blanks = colorfilter(o_g(I, 5), first(c_iz(S, p_g)))
    nearest = compose(lbind(argmin, difference(o_g(I, 5), blanks)), lbind(rbind, manhattan))
    return paint(I, mapply(fork(recolor, compose(color, nearest), identity), blanks))

def take_colour_of_row(S, I):
    """Each cell of the colour that the demos lose takes the other ink in its row."""
    lost = first(c_iz(S, p_g))
    keys = apply(compose(maximum, lbind(remove, lost)), I)
    return paint(I, toobject(ofcolor(I, lost), apply(rbind(repeat, width(I)), keys)))

def copy_template_onto_markers(I):
    """A copy of the largest object, centred on each lone cell."""
    figures = o_g(I, 3)
    template = argmax(figures, size)
    centred = shift(template, invert(center(template)))
    return paint(I, mapply(compose(lbind(shift, centred), center), sizefilter(figures, 1)))

# Counting and summaries

def commonest_colour(S, I):
    """The demos' output shape, in the commonest colour."""
    return canvas(mostcolor(I), shape(last(first(S))))

def commonest_ink(S, I):
    """The demos' output shape, in the commonest colour after the paper."""
    return canvas(get_color_rank_t(I, 1), shape(last(first(S))))

def rarest_colour(S, I):
    """The demos' output shape, in the rarest colour."""
    return canvas(leastcolor(I), shape(last(first(S))))

def colour_of_largest_box(S, I):
    """The demos' output shape, in the colour of the object with the largest box."""
    largest = argmax(o_g(I, 5), fork(multiply, height, width))
    return canvas(color(largest), shape(last(first(S))))

def count_cells_in_a_row(I):
    """One row, with a cell for each that is not black."""
    return (remove(BLACK, merge(I)),)

def count_objects_on_a_diagonal(I):
    """A diagonal with a cell for each object."""
    objs = o_g(I, 7)
    side = minimum((size(objs), 30))
    return fill(canvas(mostcolor(I), (side, side)), color(first(objs)), shoot(ORIGIN, UNITY))

def count_panels(I):
    """A cell of paper for each panel that the lines cut off."""
    lines = frontiers(I)
    dims = increment((size(sfilter(lines, hline)), size(sfilter(lines, vline))))
    return canvas(mostcolor(I), dims)

def list_colours_by_count(I):
    """A column of the colours besides the paper, the commonest first."""
    ranked = order(fgpartition(I), compose(invert, size))
    return dmirror((apply(color, ranked),))

def chart_colours_by_count(I):
    """A bar down from the top for each colour besides the paper, the longest first."""
    ranked = order(fgpartition(I), compose(invert, size))
    longest = size(first(ranked))
    bar = fork(repeat, color, size)
    padding = chain(lbind(repeat, mostcolor(I)), lbind(subtract, longest), size)
    return dmirror(apply(fork(combine, bar, padding), ranked))

# Tables learnt from the demos. These can fit by accident, so they come last.

def tile_with_learnt_turns(S, I):
    """Tiles in the demos' ratio, each turned as the tile in its place is in every demo."""
    ratio = divide(shape(last(first(S))), shape(first(first(S))))
    tiles = compose(lbind(mapply, rbind(hsplit, last(ratio))), rbind(vsplit, first(ratio)))
    by_place = dmirror(apply(compose(tiles, last), S))
    turns = (identity, vmirror, hmirror, rot180, rot90, rot270, dmirror, cmirror)
    turn_for = compose(lbind(extract, turns), lbind(matcher, rbind(apply, apply(first, S))))
    turned = rapply(apply(turn_for, by_place), I)
    rows = hsplit((turned,), first(ratio))
    return mapply(chain(dmirror, lbind(mapply, dmirror), first), rows)

def map_colours(S, I):
    """Each colour becomes what it becomes in the demos; one that they lack stays."""
    seen = toset(pair(merge(mapply(first, S)), merge(mapply(last, S))))
    table = combine(totuple(seen), pair(p_g(I), p_g(I)))
    becomes = chain(last, lbind(extract, table), lbind(matcher, first))
    return paint(I, mapply(fork(recolor, compose(becomes, color), identity), partition(I)))

def colour_by_size_rank(S, I):
    """Objects coloured by their rank in size, as those of the demo with the most are."""
    ranked = compose(rbind(order, size), rbind(o_g, 5))
    colours = apply(color, argmax(apply(compose(ranked, last), S), size))
    return paint(I, mpapply(recolor, colours, ranked(I)))

def colour_largest_and_smallest(S, I):
    """The largest and the smallest objects coloured as in the demos, and the rest erased."""
    shown = o_g(last(first(S)), 5)
    objs = o_g(I, 5)
    blank = fill(canvas(mostcolor(I), shape(I)), color(argmax(shown, size)), argmax(objs, size))
    return fill(blank, color(argmin(shown, size)), argmin(objs, size))

def colour_by_size(S, I):
    """Each object takes the colour that objects of its size have in the demos' outputs."""
    shown = mapply(compose(rbind(o_g, 5), last), S)
    alike = chain(lbind(extract, shown), lbind(matcher, size), size)
    return paint(I, mapply(fork(recolor, compose(color, alike), identity), o_g(I, 5)))

def colour_by_shape(S, I):
    """Each object takes the colour that objects of its shape have in the demos' outputs."""
    form = compose(normalize, toindices)
    shown = toset(apply(fork(astuple, form, color), mapply(compose(rbind(o_g, 7), last), S)))
    alike = chain(lbind(extract, shown), lbind(matcher, first), form)
    return paint(I, mapply(fork(recolor, compose(last, alike), identity), o_g(I, 7)))

def colour_by_hole_count(S, I):
    """Each object takes the colour that objects with as many holes have in the demos' outputs."""
    blank = chain(lbind(canvas, 0), rbind(add, 2), shape)
    drawn = fork(paint, blank, chain(lbind(recolor, 1), rbind(shift, UNITY), normalize))
    regions = chain(size, rbind(o_g, 4), drawn)
    shown = mapply(compose(rbind(o_g, 5), last), S)
    table = apply(fork(astuple, regions, color), shown)
    alike = chain(lbind(extract, table), lbind(matcher, first), regions)
    return paint(I, mapply(fork(recolor, compose(last, alike), identity), o_g(I, 5)))

def stamp_around_dots(S, I):
    """Each isolated cell gets the 3 by 3 surroundings that its colour mostly gets in the demos."""
    dots = chain(totuple, rbind(sizefilter, 1), rbind(o_g, 3))
    window = fork(combine, toindices, outbox)
    view = compose(rbind(compose, window), lbind(rbind, toobject))
    centred = compose(rbind(lbind(fork, shift), compose(invert, center)), view)
    lesson = compose(lbind(lbind(fork, astuple), color), centred)
    lessons = mapply(fork(apply, compose(lesson, last), compose(dots, first)), S)
    usual = chain(last, mostcommon, compose(lbind(sfilter, lessons), lbind(matcher, first)))
    stamps = mapply(fork(shift, compose(usual, color), center), dots(I))
    return paint(I, sfilter(stamps, compose(flip, matcher(first, mostcolor(I)))))
