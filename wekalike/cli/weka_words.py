"""What scripts that were written for Weka carry on their command lines, and wekalike has no need of."""

import re
from typing import NamedTuple

# The patterns are compiled only when a word may match, which spares most runs the time.
_JAVA_FLAG = (
    r"(?s)-[XD].+|-(server|client|d32|d64|ea|da|esa|enableassertions|showversion|verbose|javaagent|agentlib)(:.*)?"
    r"|--(add-\w+|class-path|module-path|illegal-access|enable-native-access)=.*|--enable-preview"
)
_JAVA_FLAG_WITH_VALUE = r"-cp|-classpath|--(add-\w+|class-path|module-path|enable-native-access)"
# Each of these runs the class that is named after it.
_LAUNCHERS = (
    "weka.Run",
    "weka.classifiers.Evaluation",
    "weka.classifiers.evaluation.Evaluation",
    "weka.clusterers.ClusterEvaluation",
    "weka.associations.AssociatorEvaluation",
    "weka.attributeSelection.AttributeSelection",
    "weka.filters.Filter",
)
_LAUNCHER_FLAGS = ("-no-scan", "-no-load", "-match-anywhere")
_IB1 = r"(?:(?<=weka\.classifiers\.lazy\.)|^(?:\.?lazy)?\.?)IB1\b"
# An option of a classifier's test, the number of its values, and the options that Weka prefers to it.
_OVERRULED = (
    ("-no-cv", 0, ("-T",)),
    ("-x", 1, ("-T", "-no-cv")),
    ("-p", 1, ("-classifications",)),
)


class Tidied(NamedTuple):
    words: list[str]
    notices: list[str]


def without_java_flags(words: list[str]) -> list[str]:
    position = 0
    while position < len(words) and words[position].startswith("-"):
        if re.fullmatch(_JAVA_FLAG_WITH_VALUE, words[position]):
            position += 2
        elif re.fullmatch(_JAVA_FLAG, words[position]):
            position += 1
        else:
            break
    return words[position:]


def is_weka_spelling(words: list[str]) -> bool:
    return words[0].startswith("weka.")


def without_launcher(words: list[str]) -> list[str]:
    while words and words[0] in _LAUNCHERS:
        words = [word for word in words[1:] if word not in _LAUNCHER_FLAGS]
    return words


def with_current_names(words: list[str]) -> Tidied:
    """IB1 left Weka with version 3.7."""
    renamed = [
        re.sub(_IB1, "IBk", word) if "IB1" in word and (at == 0 or "weka." in word) else word
        for at, word in enumerate(words)
    ]
    return Tidied(renamed, ["IB1 runs as IBk -K 1, which lets equally near rows vote."] * (renamed != words))


def without_idle_test_options(words: list[str]) -> Tidied:
    """A classifier's words, less the options that would have no effect in Weka."""
    end = words.index("--") if "--" in words else len(words)
    own, notices = [word for word in words[:end] if word != "-i"], []  # -i once asked for the table of classes
    for name, value_count, preferred in _OVERRULED:
        if name in own and (winner := next((other for other in preferred if other in own), None)):
            del own[own.index(name) : own.index(name) + 1 + value_count]
            notices += [f"{name} has no effect together with {winner}."] * value_count
    return Tidied(own + words[end:], notices)
