"""Targets for option strings and command lines. No word names a server, or a path outside the current folder."""

import shutil
import signal
from contextlib import suppress
from pathlib import Path

from fuzz_files import DATASETS, mutated

from wekalike.cli.commands import COMMANDS, load_command
from wekalike.cli.dispatch import dispatch
from wekalike.core import registry
from wekalike.core.options.declarations import READ_FILE, WRITTEN_FILE
from wekalike.core.options.parser import Collector
from wekalike.core.options.words import join_words
from wekalike.core.schemes.scheme import SchemeType, parse_scheme

NUMBERS = [*map(str, (0, 1, 1, 2, 2, 3, 5, -1, 0.5, 0.1, 0.99, 100, 1e-300, 1e300, 2**31, 2**53)), "nan"]
COLUMNS = ["first", "last", "1-2", "2-1", "first-last", "1,1", "play"]
TEXTS = [*NUMBERS, *COLUMNS, *"a,-?²é('\\ ", "", "10%", "C=1,2", "M=1,2", "1:a,b"]
TEXTS += ["\udcff", "1:\udcff"]  # a byte that is not UTF-8, as a shell may pass
EXPRESSIONS = ["a2 / a3", "log(a2 - 70)", "a2 > 70", "false", "a1 + a1", "ifelse(a1 = 'sunny', 'x', 'y')", "A*1e300"]
TABLES = ["weather.numeric.arff", "weather.nominal.arff", "messages.arff", "sales.csv", "letters.csv", "receipts.csv"]
OUTPUTS = ["out.csv", "out.arff", "out.json", "out.model", "out.libsvm", "missing/out.txt"]
# The first names a server. The others draw, which is slow and parses nothing.
LEFT_OUT = ("--scheduler", "--html", "--plot")
PATIENCE_SECONDS = 1


def value_for(option, random, depth):
    if option.type in (READ_FILE, WRITTEN_FILE):
        return random.choice(OUTPUTS if option.type is WRITTEN_FILE else [*TABLES, "out.model"])
    if isinstance(option.type, SchemeType) and depth < 3:
        return join_words(scheme_words(option.type.kind, random, depth + 1))
    if option.long in ("--derive", "--where", "--expression"):
        return "new = " * (option.long == "--derive") + random.choice(EXPRESSIONS)
    fitting = option.type.choices or (NUMBERS if option.type.metavar in ("N", "X") else TEXTS)
    return random.choice(fitting if random.random() < 0.95 else TEXTS)


def option_words(owner, random, depth=0):
    options = [option for option, _ in Collector(owner).options() if option.long not in LEFT_OUT]
    words = []
    for option in random.sample(options, min(len(options), random.choice([0, 1, 1, 2, 3]))):
        words += [random.choice(option.spellings), *([] if option.is_flag else [value_for(option, random, depth)])]
    return words


def scheme_words(kind, random, depth=0):
    entry = random.choice(registry.entries(kind))
    return [entry.full_name, *option_words(entry.load(), random, depth)]


def option_string(random):
    text = join_words(scheme_words(None, random))
    if random.random() < 0.5:
        text = mutated(text.encode(errors="surrogateescape"), random).decode(errors="surrogateescape")
    Path("input").write_text(ascii(text))
    scheme = parse_scheme(text)
    assert str(parse_scheme(str(scheme))) == str(scheme), "a saved model could not name its scheme"
    scheme.brief()


def command_words(random):
    name = random.choice([*COMMANDS, *["classify"] * 8, *["cluster", "filter"] * 3, "associate"])
    command, table = load_command(name), random.choice(TABLES + TABLES[:2] * 4)
    scheme = scheme_words(command.scheme_kind, random) if command.scheme_kind else []
    needed = {
        "predict": ["out.model", table],
        "recall": ["-t", "letters.csv", "-T", table],
        "experiment": [table, "--scheme", join_words(scheme_words("classifier", random))],
        "forecast": ["sales.csv"],
        "generate": ["vehicles"],
    }
    words = [name, *scheme, *needed.get(name, [table]), *option_words(command, random)]
    if random.random() < 0.15:
        place = random.randrange(len(words))
        words[place : place + random.randint(0, 1)] = random.choice([[], ["--"], [random.choice(TEXTS + words)]])
    return words


def command_line(random):
    """A long run may be what the options ask for, so it counts as a hang only if Ctrl-C does not stop it."""
    for table in TABLES:
        shutil.copyfile(DATASETS / table, table)
    words = command_words(random)
    assert not any(part in word for word in words for part in ("--scheduler", "://", ".."))
    Path("input").write_text(ascii(words))
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
        try:
            dispatch(words)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
