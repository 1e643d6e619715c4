# A mock of the game in Python 2. It reads scripts as JSON from standard input, runs each, and
# writes what they printed and did to the game.
import imp
import json
import signal
import sys
from StringIO import StringIO

SAN_USE, SAN_DIALOG = 1, 9
EVENT_NAMES = {SAN_USE: "san_use", SAN_DIALOG: "san_dialog"}
SCRIPT_ID = 10
SECONDS_FOR_A_SCRIPT = 20


def log(*parts):
    print " ".join(str(part) for part in parts)


class Flags(object):
    def __init__(self, numbers):
        self.values = dict.fromkeys(numbers, 1)

    def __getitem__(self, number):
        return self.values.get(number, 0)

    def __setitem__(self, number, value):
        self.values[number] = 1 if value else 0
        log("global_flag", number, self.values[number])


class Variables(object):
    def __init__(self, given):
        self.values = dict((int(number), value) for number, value in given.items())

    def __getitem__(self, number):
        return self.values.get(number, 0)

    def __setitem__(self, number, value):
        if not isinstance(value, (int, long)):
            raise ValueError
        self.values[number] = int(value)
        log("global_var", number, int(value))


class Quest(object):
    def __init__(self, number, state):
        self.__dict__.update(number=number, state=state)

    def __setattr__(self, name, state):
        self.__dict__[name] = state
        log("quest", self.number, state)


class Attachment(object):
    """Indexing it gives its counters."""

    def __init__(self, san, script):
        self.name, self.script, self.counters = EVENT_NAMES[san], script, [0] * 4

    def __getitem__(self, index):
        return self.counters[index] if self.script else 0

    def __setitem__(self, index, value):
        if self.script:
            self.counters[index] = value & 0xFF
            log("counter", self.name, index, value & 0xFF)


class Scripts(object):
    def __init__(self):
        self.slots = dict((san, Attachment(san, SCRIPT_ID)) for san in EVENT_NAMES)

    def __getitem__(self, san):
        return self.slots[san].script

    def __setitem__(self, san, script):
        self.slots[san].script = script
        log("set_script", EVENT_NAMES[san], script)

    def counter_get(self, san, index):
        return self.slots[san][index]

    def counter_set(self, san, index, value):
        self.slots[san][index] = value


class Critter(object):
    """Any method that it lacks is logged, and returns the scenario's answer."""

    def __init__(self, label, game):
        self.label, self.game, self.scripts = label, game, Scripts()

    def __repr__(self):
        return self.label

    def __getattr__(self, method):
        def call(*arguments):
            spelt = ", ".join(repr(argument) for argument in arguments)
            return self.game.answer("game_call", "%s.%s(%s)" % (self.label, method, spelt))

        return call

    @property
    def map(self):
        return self.game.answer("game_read", self.label + ".map")

    def group_list(self):
        return self.game.party

    def stat_level_get(self, _intelligence):
        return self.game.scenario.get("pc", {}).get("intelligence", 10)

    def begin_dialog(self, _npc, line):
        log("begin_dialog", line)

    def object_script_execute(self, triggerer, san):
        slot, result = self.scripts.slots[san], 1
        if slot.script:
            self.game.__dict__.update(new_sid=-1, counters=slot)
            try:
                result = getattr(self.game.script, slot.name)(self, triggerer)
            except Exception as error:
                log("exception", type(error).__name__)
            if self.game.new_sid != -1:
                self.scripts[san] = self.game.new_sid
            self.game.__dict__["new_sid"] = -1
        result = int(result) if isinstance(result, (int, long)) else -1
        log("result", result)
        return result


class Game(object):
    def __init__(self, scenario, drawn):
        self.scenario, self.drawn = scenario, drawn
        self.global_flags = Flags(scenario.get("global_flags", []))
        self.global_vars = Variables(scenario.get("global_vars", {}))
        self.quests = [Quest(n, scenario.get("quests", {}).get(str(n), 0)) for n in range(200)]
        self.party = (Critter("pc", self),)
        self.__dict__["story_state"] = scenario.get("story_state", 0)

    def __setattr__(self, name, value):
        self.__dict__[name] = value
        if name in ("new_sid", "story_state"):
            log(name, value)

    def answer(self, kind, key):
        log(kind, key)
        return self.scenario.get("answers", {}).get(key, 0)

    def random_range(self, low, high):
        log("random", low, high)
        return self.drawn.pop(0)

    def combat_is_active(self):
        return 0


def anyone(group, method, argument):
    return any(getattr(member, method)(argument) for member in group)


def module(name, source="", **names):
    made = sys.modules[name] = imp.new_module(name)
    made.__dict__.update(names)
    exec compile(source.encode("ascii"), name, "exec") in made.__dict__
    return made


def run(case, shared):
    sys.stdout = StringIO()
    game = Game(case["scenario"], case["drawn"])
    module(
        "toee", game=game, anyone=anyone, san_use=SAN_USE, san_dialog=SAN_DIALOG, SKIP_DEFAULT=0,
        RUN_DEFAULT=1, stat_intelligence=3, qs_unknown=0, qs_accepted=2, qs_completed=4,
        qs_botched=6,
    )
    module("shared", shared)
    game.script = module("script", case["source"])
    npc = Critter("npc", game)
    for _ in case["scenario"]["events"]:
        npc.object_script_execute(game.party[0], SAN_DIALOG)
    return sys.stdout.getvalue().decode("utf-8", "replace")


def main():
    request, transcripts = json.load(sys.stdin), []
    for case in request["cases"]:
        if hasattr(signal, "alarm"):
            signal.alarm(SECONDS_FOR_A_SCRIPT)
        transcripts.append(run(case, request["shared"]))
    json.dump(transcripts, sys.__stdout__)


main()
