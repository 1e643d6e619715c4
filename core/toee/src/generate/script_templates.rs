//! The templates of generated scripts.
//!
//! `$` and a letter stand for an expression of one of the [`TYPES`], or for one of the [`WORDS`].
//! `$a` is an expression of any type. `note(n, value)` prints `n`, which shows the order of evaluation.

/// The expressions of one type.
pub(super) struct Type {
    pub(super) letter: &'static str,
    pub(super) leaves: &'static [&'static str],
    pub(super) templates: &'static [&'static str],
}

pub(super) const MODULE_START: &str = "from toee import *
import math
import shared
import types
from shared import twice
G, L, USE = $k, [$k], san_use
def note(number, value):
	print number
	return value
def gather(first, second=$k, *rest, **named):
	return first, second, rest, sorted(named.items())
class Oops(Exception): pass
class Box(object):
	made = 0
	def __init__(self, value):
		self.value = value
		Box.made += 1
	@staticmethod
	def half(value): return value / 2
	@classmethod
	def of(cls, value): return cls(value)
	@property
	def kept(self): return self.__kept
	@kept.setter
	def kept(self, value): self.__kept = value * 2
	def __repr__(self): return 'Box %r' % self.value
class Crate(Box):
	def __init__(self, value): super(Crate, self).__init__(value + 1)";

pub(super) const DIALOG_START: &str = "def san_dialog(npc, pc):\n\ta, b = $k, $k";

pub(super) const LOCALS: &str = "c, s, x = $k, $w, $r
l, m, p = [$k, $k, $k], [$k], ($k, $k)
d = {1: $k, 'a': $k}";

pub(super) const RAISE_EVENT: &str = "print npc.object_script_execute(pc, USE)";

#[rustfmt::skip]
pub(super) const WORDS: [(&str, &[&str]); 10] = [
    ("k", &["0", "1", "2", "3", "-1", "-2", "5", "7", "-7", "10", "4"]),
    ("g", &["0", "1", "2", "3"]),
    ("h", &["2147483647", "9223372036854775807", "-9223372036854775808", "5L", "-3L", "0x10", "255",
        "18446744073709551616", "4294967296", "1000", "017"]),
    ("r", &["0.5", "2.0", "-1.5", "0.1", "1e16", "2.675", "-0.0", "1e-5", "123456.789", "2.5"]),
    ("w", &["''", "'a'", "'abc'", "'a b  c'", "' Hi, you '", "'12'", "\"it's\"", "'aXa\\nb'", "'-3'", "'b'"]),
    ("o", &["+", "-", "*", "/", "//", "%", "&", "|", "^"]),
    ("c", &["==", "!=", "<", "<=", ">", ">=", "<>"]),
    ("u", &["a", "b", "c"]),
    ("q", &["qs_unknown", "qs_accepted", "qs_completed", "qs_botched"]),
    ("F", &["", "5", "-5", "05", "+", " ", "#", ".2", "8.3", "+07.1", "-#6"]),
];

#[rustfmt::skip]
pub(super) const TYPES: [Type; 7] = [
    Type {
        letter: "i",
        leaves: &["$k", "$k", "$k", "$u", "$u", "$h", "G", "True", "game.global_vars[$g]",
            "game.global_flags[$g]", "$q"],
        templates: &[
            "$i $o $i", "$i $o $i", "$i $o $i", "$u $o $k $o $u $o $k", "-$u ** $g", "$i ** $g",
            "$i << $g * 23", "$i >> $g", "-$i", "+$i", "~$i", "$i if $t else $i", "$i and $i",
            "$i or $i", "$t + $t", "note($k, $i) $o note($k, $i)", "len($l)", "len($s)", "len($d)",
            "$l[$k]", "$p[$k]", "$d[$k]", "d.get($k, $i)", "abs($i)", "int($f)", "int($s)",
            "int($s, 16)", "long($i)", "cmp($a, $a)", "min($i, $i)", "max($l)", "max($l, key=abs)",
            "sum($l)", "sum(v * $k for v in $l)", "pow($i, $g)", "pow($k, $g, 7)", "ord($s[:1])",
            "reduce(lambda v, w: v $o w, $l, $k)", "next(iter($l), $k)", "$l.count($k)",
            "$l.index($k)", "$s.find($w)", "$s.rfind($w, $k)", "$s.count($w)", "$s.index($w)",
            "$s.rindex($w)", "(lambda v, w=$i: v - w)($i)", "twice($i)", "shared.count()",
            "Box($i).value", "Crate.of($i).value", "Box.half($i)", "getattr(Box, 'made', 0)",
            "xrange($k, 9, 2)[$k]", "game.quests[$g].state", "game.story_state", "game.counters[$g]",
            "game.new_sid", "npc.scripts[USE]", "npc.scripts.counter_get(USE, $g)",
            "game.random_range(1, 6)", "game.combat_is_active()", "len(game.party)",
            "pc.stat_level_get(stat_intelligence)", "int(pc.money_get() + $k)",
        ],
    },
    Type {
        letter: "t",
        leaves: &["True", "False", "$u $c $k", "None"],
        templates: &[
            "$i $c $i", "$a $c $a", "$f $c $i", "$s $c $s", "$l $c $l", "$i $c $i $c $i",
            "note(1, $i) $c note(2, $i) $c note(3, $i)", "not $a", "$a and $a", "$a or $a",
            "$t and $t or $t", "not $u == $k", "$i in $l", "$a not in $p", "$s in $s", "$k in $d",
            "$a is None", "$l is not m", "bool($a)", "any(v > $k for v in $l)", "all($l)",
            "isinstance($a, (int, str))", "isinstance($i, long)", "type($a) == list",
            "issubclass(Crate, Box)", "callable(note)", "hasattr(Box($k), 'value')",
            "hasattr(Box($k), 'kept')", "'kept' in dir(Crate($k))", "$w in dir($a)",
            "type($a) == types.NoneType",
            "d.has_key($k)", "$s.startswith($w)", "$s.endswith(($w, $w))", "$s.isdigit()",
            "$s.isalpha()", "$s.isalnum()", "$s.isspace()", "$s.islower()", "$s.isupper()",
            "$t & $t", "game.quests[$g].state $c $q", "not npc.has_met(pc)",
            "pc.money_get() $c $k", "npc.map == 5001", "not anyone(pc.group_list(), 'has_item', $g)",
        ],
    },
    Type {
        letter: "f",
        leaves: &["$r", "x"],
        templates: &[
            "$f + $i", "$f - $f", "$i * $f", "$f / $i", "$i / $f", "$f // $f", "$f % $f", "-$f",
            "$f ** $k", "$k ** -1", "float($i)", "float($s)", "round($f)", "round($f, $k)",
            "abs($f)", "math.floor($f)", "math.sqrt($f)", "round(math.atan2($f, $k), 6)", "max($f, $i)",
        ],
    },
    Type {
        letter: "s",
        leaves: &["$w", "s"],
        templates: &[
            "$s + $s", "$s * $k", "$s[$k]", "$s[$k:]", "$s[$k:$k]", "$s[::$k]", "str($a)",
            "str(Crate($k))", "repr([Box($a)])", "repr($a)", "`$a`", "'%$Fd' % $i", "'%$Fx|%$Fo' % ($i, $i)", "'%$Fs' % $a",
            "'%r %s%%' % ($a, $a)", "'%$Ff' % $f", "'%$Fg %$Fe' % ($f, $f)", "'%(a)s' % $d",
            "'%d %d' % $p", "'{} {!r}'.format($a, $a)", "'{0:>5}{n:03d}'.format($s, n=$k)",
            "'{:.2f}'.format($f)", "hex($i)", "oct($i)", "bin($i)", "chr(65 + $k)", "$s.upper()",
            "$s.lower()", "$s.title()", "$s.capitalize()", "$s.swapcase()", "$s.strip()",
            "$s.lstrip($w)", "$s.rstrip()", "$s.replace($w, $w)", "$s.replace($w, $w, $k)",
            "$s.center($k + 4)", "$s.ljust($k, '*')", "$s.rjust($k)", "$s.zfill($k)",
            "$w.join(map(str, $l))", "'|'.join($s.split())", "'|'.join($s.split($w, $k))",
            "'|'.join($s.rsplit(None, $k))", "'|'.join($s.splitlines())",
            "'|'.join($s.partition($w))", "$s.rpartition($w)[0]", "filter(lambda v: v > 'Z', $s)",
        ],
    },
    Type {
        letter: "l",
        leaves: &["l", "l", "m", "L", "[]", "[$k, $u, $k]"],
        templates: &[
            "[$i, $i]", "[note(1, $i), note(2, $i)]", "$l + $l", "$l * $g", "$l[$k:$k]", "$l[:$i]",
            "$l[$k:$k:$k]", "$l[::-1]", "range($k)", "range($k, $k, $k)", "list($p)",
            "list(xrange($g))", "list(reversed($l))", "sorted($l)", "sorted([$a, $a, $a])",
            "sorted($l, key=abs, reverse=True)", "sorted($l, lambda v, w: cmp(note(v, w), v))",
            "[v $o $k for v in $l]", "[c for c in $l if c $c $k]",
            "[v * w for v in $l[:3] for w in $p[:2]]", "[v + w for v, w in zip($l, $l)]",
            "[v * w for v, w in enumerate($l)]", "map(lambda v: v + $u, $l)", "filter(None, $l)",
            "$d.keys()", "$d.values()", "[w for v, w in $d.items()]", "list(d.iterkeys())",
            "list(d.itervalues())", "[v for v, w in d.iteritems()]", "$l or $l",
        ],
    },
    Type {
        letter: "p",
        leaves: &["p", "()", "($k,)", "($u, $k)"],
        templates: &[
            "$i, $i", "$a, $a", "$p + $p", "$p * $g", "$p[$k:]", "tuple($l)", "divmod($i, $i)",
            "divmod($f, $k)", "gather($i)", "gather(note(1, $k), third=note(2, $k), *note(3, $l))",
            "gather(second=$i, **{'first': $i, 'z': $k})", "gather(*$p)",
        ],
    },
    Type {
        letter: "d",
        leaves: &["d", "d", "{}", "{$k: $k, $w: $k}"],
        templates: &[
            "{note(1, $k): note(2, $i), $w: $i}", "dict(zip($l[:4], $l))", "dict(a=$i, b=$i)",
            "d.copy()", "{v % 20: $k for v in range($k, 40, 7)}", "{($k, $w): $i, $k: $i}",
        ],
    },
];

pub(super) const PRINTS: &[&str] = &[
    "print repr($i)",
    "print repr($i)",
    "print repr($t)",
    "print repr($s)",
    "print repr($l)",
    "print repr($a)",
    "print $f",
    "print repr($f)",
];

#[rustfmt::skip]
pub(super) const CHANGES: &[&str] = &[
    "$u = $i", "$u = $u = $i", "$u $o= $i", "a, b = b, a", "a, (b, c) = $i, $p", "[a, b] = $l",
    "s = $s", "s += $w", "x = $f", "x *= $k", "p += ($i,)", "l = $l", "m = l", "l += $l", "m += $p",
    "m = m + [$k]", "l *= $g", "l[$k] = $i", "l[note(1, $k)] $o= note(2, $i)", "l[$k:$k] = $l",
    "l[::2] = $l", "l[note(1, 0)], a = note(2, $i), note(3, $i)", "a, l[a] = $k, $k", "del l[$k]",
    "del l[$k:$k]", "l.append($i)", "L.append($k)", "l.extend($p)", "l.insert($k, $i)",
    "c = l.pop()", "c = l.pop($k)", "l.remove($k)", "l.reverse()", "l.sort()", "d[$k] = $i",
    "d[$w] = $i", "d[1] $o= $i", "del d[$k]", "d.update($d)", "d.setdefault($k, $i)",
    "c = d.pop($k, $k)", "d.clear()", "p[0] = 1", "setattr(Box, 'made', $k)", "shared.total += $k",
    "pass", "assert $t", "if $t: raise Oops($k)", "if $t: raise ValueError, $w", "if $t: return $k",
];

pub(super) const GAME_STATEMENTS: &[&str] = &[
    "game.global_flags[$g] = $g % 2",
    "game.global_flags[$g] = not $t",
    "game.global_vars[$g] = $i % 1000",
    "game.global_vars[$g] $o= $k",
    "game.global_vars[note(1, $g)] = note(2, $k)",
    "game.quests[$g].state = $q",
    "game.story_state = $g",
    "game.counters[$g] = $k * 50",
    "game.new_sid = $g % 2 * 10",
    "npc.scripts[USE] = $g % 2 * 10",
    "npc.scripts.counter_set(USE, $g, $k)",
    "npc.float_line(int($i % 100), pc)",
    "pc.begin_dialog(npc, 1 + $g)",
    "for member in game.party: member.heal($k)",
];

pub(super) const COMPOUNDS: &[&str] = &[
    "if $t:\n\t$B",
    "if $a:\n\t$B\nelse:\n\t$B",
    "if $t:\n\t$B\nelif $t:\n\t$B\nelse:\n\t$B",
    "for $u in $l[:3]:\n\t$L",
    "for $u in range($g):\n\t$L\nelse:\n\t$B",
    "for s in $s[:2]:\n\t$L",
    "for a, b in [($k, $k), $p]:\n\t$L\nelse:\n\tprint 'done'",
    "for c in l:\n\tif c $c $k: l.remove(c)",
    "$n = 0\nwhile $n < $g:\n\t$n += 1\n\t$L",
    "$n = 3\nwhile $n and $t:\n\t$n -= 1\n\t$L\nelse:\n\t$B",
    "try:\n\t$B\nexcept (ArithmeticError, LookupError):\n\t$B\nelse:\n\t$B",
    "try:\n\t$B\nfinally:\n\tprint 'finally'",
    "try:\n\t$B\n\traise Oops($k, $w)\nexcept Oops as e:\n\tprint e.args\nexcept:\n\traise",
];

pub(super) const LOOP_EXITS: &[&str] = &["if $t: break", "if $t: continue", "break", "continue"];

/// Statements about which name means what.
pub(super) const SCOPES: &[&str] = &[
    "def inner():\n\tglobal G\n\tG += $k\ninner()",
    "def inner():\n\tG += $k\ninner()",
    "def inner():\n\tif $g > 1: G = $k\n\treturn G\nprint inner()",
    "def inner():\n\treturn a + $k\na = $k\nprint inner()",
    "def inner(v=a, w=[]):\n\tw.append(v)\n\treturn w\na = $k\nprint repr((inner(), inner($k)))",
    "def inner(v):\n\treturn 1 if v < 1 else v * inner(v - 1)\nprint inner($k * 2)",
    "def inner(v):\n\tdel v\n\treturn v\nprint inner($k)",
    "def inner((v, w), z=$k):\n\treturn v, z\nprint repr(inner($p))",
    "def inner():\n\ttry:\n\t\treturn $k / $g\n\tfinally:\n\t\tif $g: return 9\nprint inner()",
    "print [inner() for inner in [lambda: v for v in range($g)]]",
    "class Local:\n\ta = $k\n\tdef get(self): return a, self.a\nprint repr(Local().get())",
    "box = Crate($k)\nbox.kept = $i\nprint box.kept, box._Box__kept",
    "print undefined_name",
    "print note(1)",
    "from shared import total as c",
];

/// Statements that are outside the subset, or that must run into a limit.
pub(super) const UNMODELLED: &[&str] = &[
    "print (lambda: (yield))()",
    "with npc: pass",
    "print {$k}, u'a'",
    "import os\nos.system('ls')",
    "def inner(): return inner()\ninner()",
    "print 2 ** 10 ** 9",
    "l = range(10 ** 12)",
    "l.append(l)\nm.append(m)\nprint l, l == m",
    "for other in game.obj_list_vicinity(npc.location, OLC_NPC): c = other.name + $i",
    "c = npc.item_find($k)\nif c != OBJ_HANDLE_NULL: c.destroy()",
    "c = npc.flags_get() & (OF_OFF | $k)",
];
