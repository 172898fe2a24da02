"""Seeded random programs: in plain Python, and over arc-dsl.

A grammar maps each type to templates, in which `<type>` is a hole. The first few have no holes.
"""

import re

from beside_python import SHOWN

PLAIN = {
    "int": "0; 1; 2; 3; -1; 7; 8; 9; 16; 33; -5; True; a; b; a; b; <int> + <int>; <int> - <int>;"
    " <int> * <small>; <int> // <int>; <int> % <int>; -<int>; abs(<int>); <int> & <int>; ~<int>;"
    " <int> | <int>; <int> ^ <int>; <small> << <small>; <int> >> <small>; <small> ** <small>;"
    " len(<any>); sum(<ints>); max(<ints>, default=<int>); min(<ints>); <list>[<small>];"
    " <tuple>[-1]; <pair>[0]; <int> if <bool> else <int>; <int> or <int>; <int> and <int>;"
    " <dict>.get(<int>, <int>); <list>.count(<int>); next(iter(<ints>), <int>); int(<real>);"
    " round(<real>); max(<ints>, key=lambda v: v % 3); min(<int>, <int>, <int>); f(<int>);"
    " f(<int>, y=<int>); (lambda v, w=<int>: v - w)(<int>); hash(<pair>) % 97; I[0][0];"
    " hash(frozenset(<ints>)) % 89; (b := <int>); <list>.index(<int>); <dict>[<int>]; f(*<pair>)",
    "small": "0; 1; 2; 3",
    "real": "0.5; 2.5; -1.25; <int> / <int>; <real> * <int>; <real> + <real>; <real> // 2;"
    " <real> % 0.75; round(<real>, 1); float(<int>)",
    "bool": "True; False; <int> < <int>; <int> <= <int> < <int>; <int> == <int>; <int> in <ints>;"
    " not <any>; <bool> and <bool>; <bool> or <bool>; <set> <= <set>; <set> > <set>;"
    " <list> < <list>; <tuple> >= <tuple>; <any> == <any>; <any> != <any>; <pair> in <places>;"
    " any(v > <int> for v in <ints>); all(<ints>); <set>.isdisjoint(<ints>); xs is ys;"
    " <real> < <int>; isinstance(<any>, (list, set)); <set>.issuperset(<ints>); <int> not in d",
    "pair": "(0, 1); (2, -1); (a, b); (<int>, <int>); divmod(<int>, 3); max(<places>);"
    " min(<places>, key=sum); next(iter(<places>))",
    "list": "xs; ys; [3, 1, 2]; []; [<int>, <int>, <int>]; list(<ints>); sorted(<ints>);"
    " sorted(<ints>, key=lambda v: v % 4, reverse=<bool>); <list> + <list>; <list> * <small>;"
    " <list>[<small>:]; <list>[::-1]; <list>[<int>:<int>:<int>]; [v + <int> for v in <ints>];"
    " [v * w for v in <ints> if <bool> for w in <pair>]; [*<ints>, <int>]; <list>.copy();"
    " [i * v for i, v in enumerate(<ints>, <small>)]; [v - w for v, w in zip(<ints>, <ints>)];"
    " [g() for g in [lambda: v for v in <ints>]]; list(reversed(<list>)); [i for i, j in <places>]",
    "tuple": "t; (1, 2, 3, 4); (); I[0]; tuple(<ints>); <tuple> + <pair>; <tuple>[1:-1];"
    " (<int>, *<ints>); <tuple> * 2; (<int>,); <tuple>[::2]",
    "set": "s; s; u; {8, 0, 16, 1}; {<int>, <int>, <int>}; set(<ints>); frozenset(<ints>);"
    " {v * <int> for v in <ints>}; <set> | <set>; <set> & <set>; <set> - <set>; <set> ^ <set>;"
    " <set>.union(<ints>, <ints>); <set>.intersection(<ints>); <set>.difference(<ints>, <ints>);"
    " <set>.symmetric_difference(<ints>); <set>.copy(); {*<ints>, <int>}; <dict>.keys() - <set>;"
    " <dict>.keys() & <set>; <set> | <dict>.keys(); set(range(<int>, 90, 7))",
    "places": "ps; ps; {(0, 1), (1, 0), (-1, 2)}; {(v, w) for v in <ints> for w in <ints>};"
    " set(zip(<ints>, <ints>)); <places> | <places>; <places> - <places>; <places> & <places>;"
    " frozenset(<dict>.items()); <places> ^ {<pair>}; {(j, i) for i, j in <places>}",
    "dict": "d; d; {}; {<int>: <int>, <int>: <int>}; {v: <int> for v in <ints>}; dict(<places>);"
    " {**<dict>, <int>: <int>}; <dict> | <dict>; dict.fromkeys(<ints>, <int>);"
    " dict(Counter(<ints>))",
    "ints": "xs; s; t; range(9); <list>; <tuple>; <set>; <set>; <dict>; <dict>.values();"
    " range(<int> % 20, <int> % 40, <int>); (v * 8 for v in <ints>); map(abs, <ints>);"
    " filter(None, <ints>); (v for row in I for v in row)",
    "any": "xs; s; <list>; <tuple>; <set>; <places>; <dict>; {frozenset(<ints>), <pair>, <real>}",
}

STATEMENTS = (
    "a = <int> % 50; b += <int> % 9; a, b = b, a; a, b = <pair>; a, *xs = <ints>; xs = <list>;"
    " ys = xs; xs += <tuple>; ys += xs; xs.append(<int>); ys.insert(<int>, <int>);"
    " a = xs.pop(); ys.sort();"
    " xs[<small>] = <int>; xs[<small>:<int>] = <ints>; del ys[<int>:<int>]; xs[-1] += 1;"
    " ys.reverse(); xs.remove(<int>); t = <tuple>; s = set(<ints>); u = <set>; s.add(<int>);"
    " s.discard(<int>); a = s.pop(); s |= <set>; s -= <set>; s &= <set>; s ^= <set>; u |= <set>;"
    " s.update(<ints>); s.difference_update(<ints>); ps.add(<pair>); ps.discard(<pair>); ps.pop();"
    " ps = set(<places>); ps -= <places>; d[<int>] = <int>; d.pop(<int>, 0); d.update(<dict>);"
    " d.setdefault(<int>, <int>); d = <dict>; log.append(<real>); log.append(<bool>);"
    " log.append(repr(<any>)); log.append(f'{<int> :3}{a}'); assert <bool>; del d[<int>]"
)

DSL = {
    "grid": "I; I; I; rot90(<grid>); hmirror(<grid>); fill(<grid>, <colour>, <patch>);"
    " paint(<grid>, <object>); underfill(<grid>, <colour>, <patch>); underpaint(<grid>, <object>);"
    " cover(<grid>, <patch>); move(<grid>, <object>, <pair>); subgrid(<patch>, <grid>);"
    " replace(<grid>, <colour>, <colour>); canvas(<colour>, (2, 3)); hconcat(<grid>, <grid>);"
    " paint(<grid>, mpapply(recolor, <colours>, <list>)); fill(<grid>, <colour>, merge(<list>));"
    " repeat(<colours>, 2); switch(<grid>, <colour>, <colour>); tophalf(<grid>)",
    "colour": "0; 1; 8; 9; mostcolor(<grid>); leastcolor(<grid>); mostcolor(<object>);"
    " leastcolor(<object>); color(<object>); first(<palette>); last(<palette>);"
    " other(<palette>, <colour>); mostcommon(<colours>); leastcommon(<colours>);"
    " argmax(<palette>, lbind(colorcount, <grid>)); extract(<palette>, positive);"
    " maximum(<palette>); first(<colours>); first(first(<object>))",
    "colours": "(3, 8, 1); totuple(<palette>); apply(color, <list>); dedupe(<colours>);"
    " order(<palette>, even); combine(<colours>, <palette>); apply(first, totuple(<object>))",
    "palette": "palette(I); palette(<grid>); palette(<object>); apply(color, <objects>);"
    " remove(<colour>, <palette>); insert(<colour>, <palette>); combine(<palette>, <palette>);"
    " intersection(<palette>, <palette>); frozenset({9, 1, 8}); initset(<colour>)",
    "pair": "(1, 0); (-1, 2); (2, 2); first(<indices>); last(<indices>); ulcorner(<patch>);"
    " center(<patch>); argmin(<indices>, first); extract(<indices>, compose(even, last));"
    " last(first(<object>)); gravitate(<patch>, <patch>); first(order(<indices>, last))",
    "indices": "asindices(I); ofcolor(I, 0); ofcolor(<grid>, <colour>); toindices(<object>);"
    " shift(<indices>, <pair>); normalize(<indices>); dneighbors(<pair>); ineighbors(<pair>);"
    " neighbors(<pair>); corners(<patch>); connect(<pair>, <pair>); backdrop(<patch>);"
    " delta(<patch>); box(<patch>); inbox(<patch>); outbox(<patch>); shoot(<pair>, (1, -1));"
    " hfrontier(<pair>); vfrontier(<pair>); occurrences(<grid>, <object>); vmirror(<indices>);"
    " cmirror(<indices>); combine(<indices>, <indices>); difference(<indices>, <indices>);"
    " intersection(<indices>, <indices>); insert(<pair>, <indices>); mapply(neighbors, <indices>);"
    " product(<palette>, <colours>); prapply(astuple, <colours>, <palette>); apply(last, <object>);"
    " sfilter(<indices>, compose(even, first)); mapply(corners, <objects>)",
    "object": "asobject(I); merge(<objects>); first(<objects>); last(<objects>); first(<list>);"
    " argmax(<objects>, size); argmin(<objects>, height); extract(<objects>, square);"
    " recolor(<colour>, <patch>); toobject(<patch>, <grid>); shift(<object>, <pair>);"
    " normalize(<object>); hmirror(<object>); dmirror(<object>); upscale(<object>, 2);"
    " combine(<object>, <object>); mfilter(<objects>, vline); mapply(normalize, <objects>);"
    " argmax(<objects>, toindices); difference(<object>, <object>); maximum(<objects>)",
    "objects": "objects(I, T, F, T); objects(I, F, T, T); objects(<grid>, T, T, F);"
    " objects(<grid>, T, F, T); objects(<grid>, F, F, T); objects(<grid>, T, T, T);"
    " partition(<grid>); fgpartition(<grid>); frontiers(<grid>); colorfilter(<objects>, <colour>);"
    " sizefilter(<objects>, 1); apply(normalize, <objects>); remove(<object>, <objects>);"
    " combine(<objects>, <objects>); rapply(initset(vmirror), <object>)",
    "list": "totuple(partition(I)); totuple(<objects>); order(<objects>, size);"
    " order(<objects>, ulcorner); apply(last, pair(<colours>, <objects>))",
    "patch": "ofcolor(I, 0); <indices>; <object>",
}

# What ordinary Python can hand to the primitives besides.
MIXED = {
    "indices": "<indices> | <indices>; <indices> - <indices>; <indices> & <indices>;"
    " set(<indices>); <indices> ^ <indices>; shift(list(<indices>), <pair>); <indices> - {<pair>};"
    " toindices(list(<object>)); {(j, i) for i, j in <indices>}; box(sorted(<indices>))",
    "object": "set(<object>); <object> | <object>; max(<objects>, key=len); min(<objects>);"
    " recolor(<colour>, list(<indices>)); vmirror(list(<object>)); <object> - <object>",
    "objects": "set(<objects>); <objects> - <objects>; sfilter(<objects>, lambda o: len(o) > 1)",
    "palette": "<palette> - {<colour>}; palette(list(<object>)); <palette> | <palette>",
    "grid": "paint([list(row) for row in <grid>], list(<object>));"
    " crop([list(row) for row in <grid>], (0, 1), (3, 2)); fill(<grid>, 5, list(<indices>))",
    "list": "tuple(sorted(<objects>)); tuple(sorted(<objects>, key=len, reverse=True))",
}

HOLE = re.compile(r"<([a-z]+)>")


def grammar(*tables):
    rules = {}
    for table in tables:
        for kind, text in table.items():
            rules.setdefault(kind, []).extend(text.split("; "))
    return rules


def expand(random, rules, template, depth, bracket="({})"):
    def fill(hole):
        options = rules[hole[1]]
        if depth <= 0:
            options = [option for option in options if not HOLE.search(option)]
        text = expand(random, rules, random.choice(options), depth - 1, bracket)
        return text if re.fullmatch(r"\w+", text) else bracket.format(text)

    return HOLE.sub(fill, template)


def block(random, rules, depth, in_loop):
    def line(template):
        # Python takes no `:=` in a comprehension's iterable.
        while ":=" in (text := expand(random, rules, template, 2)) and " for " in text:
            pass
        return text

    def under(head, loops=in_loop):
        return [line(head), *("    " + text for text in block(random, rules, depth - 1, loops))]

    lines = []
    for _ in range(random.randrange(1, 4)):
        kind = random.randrange(14) if depth > 0 else 13
        if kind == 0:
            lines += under("if <bool>:") + under("elif <bool>:") + under("else:")
        elif kind == 1:
            lines += under("for a in list(<ints>)[:4]:", True) + under("else:")
        elif kind == 2:
            lines += under("while (fuel := fuel - 1) > 0 and <bool>:", True)
        elif kind == 3:
            lines += under("try:") + under("except LookupError:") + under("finally:")
        elif kind == 4:
            leave = random.choice(["break", "continue"]) if in_loop else "return shown(log, a)"
            lines += [line("if <bool>:"), "    " + leave]
        else:
            lines += ["try:", "    " + line(random.choice(STATEMENTS.split("; ")))]
            for name in ("ValueError", "LookupError", "ArithmeticError", "Exception"):
                lines.append(f"except {name}: log.append('{name}')")
    return lines


def plain_program(random):
    lines = [
        "a, b, fuel, log, t, d = 1, 5, 6, [], (4, 0, 12), {2: 1, 10: 3}",
        "xs = ys = [5, 8, 0, 13]",
        "s, u, ps = set(range(0, 40, 3)), frozenset(t), {(i, i % 3) for i in range(7)}",
        "def f(x, y=2):",
        "    return x * y + a",
    ]
    for _ in range(4):
        lines += block(random, grammar(PLAIN), 2, False)
    lines.append("return shown(log, a, b, xs, ys, t, s, u, ps, d)")
    body = "".join(f"    {line}\n" for line in lines)
    return f"from collections import Counter\n{SHOWN}\ndef solve(I):\n{body}"


def straight_program(random):
    template = random.choice(
        [
            "<grid>",
            "canvas(<colour>, (1, 1))",
            "fill(I, 7, initset(<pair>))",
            "paint(I, recolor(7, <object>))",
            "repeat(<colours>, 1)",
        ]
    )
    return f"def solve(I):\n    return {expand(random, grammar(DSL), template, 3, '{}')}\n"


def mixed_program(random):
    kind = random.choice(["indices", "indices", "object", "object", "objects", "palette", "grid"])
    value = expand(random, grammar(DSL, MIXED), f"<{kind}>", 3)
    return f"{SHOWN}\ndef solve(I):\n    return shown({value})\n"


def scene(random):
    """Few colours on a small grid make ties, and 8 and 9 come first in a small set."""
    colours = random.sample([0, 0, 1, 2, 5, 6, 8, 8, 9], random.randrange(2, 6))
    most = random.choice([3, 5, 12])
    height, width = random.randrange(2, most), random.randrange(2, most)
    return [[random.choice(colours) for _ in range(width)] for _ in range(height)]
