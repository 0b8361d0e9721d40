"""What swrun debug adds to gdb. All cores take turns on one thread; loader/debug.c has what is read here."""
import json
import re

import gdb

CPES = 64
PLACES, PLACE_BYTES = 1025, 256
RANK_OFFSET = 64  # in struct swrun_self
IMAGE = range(0x110000000000, 0x110400000000)  # as in package layout
ALIAS_BIT = 1 << 45


def address_of(symbol):
    return int(gdb.parse_and_eval(f"(unsigned long)&{symbol}"))


def text_at(address):
    return gdb.parse_and_eval(f"(char *){address}").string("utf-8", "replace")


def in_c(function):
    """Expressions here are C's, whatever language the program has stopped in."""

    def call(*args):
        before = gdb.parameter("language")
        gdb.execute("set language c", to_string=True)
        try:
            return function(*args)
        finally:
            gdb.execute(f"set language {before}", to_string=True)

    return call


@in_c
def rank():
    return int(gdb.parse_and_eval(f"*(long *){address_of('swrun_self') + RANK_OFFSET}"))


def name_of(core):
    if core < 0:
        return "the MPE"
    return f"CPE {core}" if core < CPES else f"CPE {core % CPES} of group {core // CPES}"


def users_frame():
    """The innermost frame in the user's own source, or None."""
    frame = gdb.newest_frame()
    while frame:
        source = frame.find_sal().symtab
        if frame.pc() in IMAGE and source and not re.search(r"/glue/|^/usr/", source.fullname()):
            return frame
        frame = frame.older()
    return None


class Rank(gdb.Function):
    """$cpe() is the number of the running CPE, counted over all groups, or -1 on the MPE."""

    def invoke(self):
        return rank()


class BreakOnCPE(gdb.Breakpoint):
    def __init__(self, core, place):
        super().__init__(place)
        self.core = core

    def stop(self):
        return rank() == self.core


class BreakCommand(gdb.Command):
    """break-cpe N LOCATION sets a breakpoint at which only CPE N stops."""

    def invoke(self, words, from_terminal):
        parts = re.fullmatch(r"\s*(\d+)\s+(\S.*)", words)
        if not parts:
            raise gdb.GdbError("give a CPE and a place, as in: break-cpe 5 kernel.c:31")
        BreakOnCPE(int(parts[1]), parts[2])


@in_c
def places():
    """Where each core was when it last gave way."""
    table = bytes(gdb.selected_inferior().read_memory(address_of("swrun_places"), PLACES * PLACE_BYTES))
    texts = (table[at : at + PLACE_BYTES].split(b"\0")[0] for at in range(0, len(table), PLACE_BYTES))
    return {core: text.decode("utf-8", "replace") for core, text in enumerate(texts, -1) if text}


def ranges(numbers):
    firsts = [n for n in numbers if n - 1 not in numbers]
    lasts = [n for n in numbers if n + 1 not in numbers]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts))


class ListCommand(gdb.Command):
    """cpes lists where the MPE and all CPEs are."""

    def invoke(self, words, from_terminal):
        if not gdb.selected_inferior().pid:
            raise gdb.GdbError("the program is not running")
        where, frame = places(), users_frame()
        if frame:
            line = frame.find_sal()
            where[rank()] = f"stopped at {line.symtab.filename}:{line.line}"
        print("MPE:", where.pop(-1, "has not started"))
        cores = {}
        for core in sorted(where):
            cores.setdefault(where[core], []).append(core)
        for place, those in cores.items():
            print(f"CPE {ranges(those)}: {place}")
        if len(where) < CPES:
            print("The other CPEs have not started.")


class Findings:
    """Stops at the first finding of a run."""

    def __init__(self):
        self.seen, self.text = False, None

    def arrive(self, describe):
        if self.seen:
            return False
        self.seen, self.text = True, describe()
        return True


findings = Findings()


@in_c
def reported():
    return text_at(address_of("swrun_finding"))


@in_c
def logged():
    first_argument = "$x0" if gdb.selected_frame().architecture().name() == "aarch64" else "$rdi"
    mistake = json.loads(text_at(int(gdb.parse_and_eval(first_argument))))
    what = f' of "{mistake["variable"]}"' if "variable" in mistake else ""
    return f"{mistake.get('file')}:{mistake.get('line')}: {mistake['kind']}{what}"


class Hook(gdb.Breakpoint):
    def __init__(self, function, describe):
        super().__init__("*" + function, internal=True)
        self.silent, self.describe = True, describe

    def stop(self):
        return findings.arrive(self.describe)


class Crashed(gdb.Function):
    """Whether a signal is the program's crash. Swrun itself uses some, to map memory on demand."""

    def invoke(self):
        return self.crashed() and findings.arrive(lambda: "crash")

    @in_c
    def crashed(self):
        address = int(gdb.parse_and_eval("(unsigned long)$_siginfo._sifields._sigfault.si_addr"))
        return gdb.newest_frame().pc() in IMAGE and not address & ALIAS_BIT


def on_stop(event):
    text, findings.text = findings.text, None
    frame = users_frame()
    if text:
        print("swrun: first finding:", text)
    if frame:
        print(f"Stopped on {name_of(rank())}.")
    if frame and text:
        frame.select()
        gdb.execute("frame")


def on_exit(event):
    findings.seen = False


for setting in (
    "set breakpoint pending on",
    "set print thread-events off",
    "set print inferior-events off",
    "set startup-with-shell off",
    "handle SIGURG SIGSEGV SIGBUS SIGFPE SIGILL SIGPIPE nostop noprint pass",
):
    gdb.execute(setting, to_string=True)
Rank("cpe")
Crashed("_swrun_crashed")
BreakCommand("break-cpe", gdb.COMMAND_BREAKPOINTS)
ListCommand("cpes", gdb.COMMAND_STATUS)
gdb.execute("set language c", to_string=True)
Hook("swrun_stop_at_finding", reported)
Hook("swrun_stop_at_mistake", logged)
gdb.execute("catch signal SIGSEGV SIGBUS SIGFPE SIGILL", to_string=True)
gdb.execute("condition $bpnum $_swrun_crashed()", to_string=True)
gdb.execute("set language auto", to_string=True)
gdb.events.stop.connect(on_stop)
gdb.events.exited.connect(on_exit)
print("Set breakpoints, then run. It also stops at the first finding. Besides gdb's own commands:")
print("  break-cpe N LOCATION   stop only CPE N there")
print("  cpes                   list where all cores are")
print("  print $cpe()           the running CPE, or -1 on the MPE")
