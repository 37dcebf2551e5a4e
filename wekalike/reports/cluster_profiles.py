"""What sets each cluster apart, as a table and for JSON."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekalike.core.errors import excerpt
from wekalike.core.text_table import Prose, TextTable
from wekalike.reports.plain_numbers import readable
from wekalike.reports.report import section
from wekalike.runs.cluster_profiles import Tallies, Trait
from wekalike.runs.cluster_testing import ClustererRun

PROFILE_TITLE = "What sets each cluster apart"
_MOST_CLUSTERS = 30
_DAY = 86_400_000


def profile_table(run: ClustererRun) -> TextTable | None:
    """Of the largest clusters."""
    traits = _traits(run)
    if not any(traits.values()):
        return None
    counts, rows = run.assignments[0].counts, []
    for cluster in sorted(sorted(traits, key=lambda cluster: -counts[cluster])[:_MOST_CLUSTERS]):
        described = [_cells(trait) for trait in traits[cluster]] or [["(like the other rows)", "", ""]]
        rows += [[str(cluster), str(counts[cluster]), *cells] for cells in described]
    titles = ["Cluster", "Rows", "Column", "In the cluster", "In the other rows"]
    return TextTable(titles, rows, ">><>>", keys=3, stressed=3)


def profile_text(run: ClustererRun) -> Iterator[str]:
    if table := profile_table(run):
        yield section(PROFILE_TITLE)
        yield table.text()
        is_cut = np.count_nonzero(run.assignments[0].counts) > _MOST_CLUSTERS
        cut = f" These are the {_MOST_CLUSTERS} largest clusters, and --format json has them all." if is_cut else ""
        yield Prose(f"\nThe figures are means, or a label's share of the rows.{cut}\n")


def profile_document(run: ClustererRun) -> list[dict[str, Any]]:
    def described(trait: Trait) -> dict[str, Any]:
        return {
            "column": trait.attribute.name,
            "label": trait.label,
            "inside": trait.inside,
            "elsewhere": trait.elsewhere,
        }

    return [{"cluster": cluster, "traits": list(map(described, traits))} for cluster, traits in _traits(run).items()]


def _traits(run: ClustererRun) -> dict[int, list[Trait]]:
    if not run.assignments or np.count_nonzero((first := run.assignments[0]).counts) < 2:
        return {}
    header, tallies = run.trained.header, first.tallies
    if first.data is not None and first.clusters is not None:
        tallies = Tallies.of(first.data, first.clusters, len(first.counts))
    traits = tallies.traits(header) if tallies else []
    return {cluster: own for cluster, own in enumerate(traits) if first.counts[cluster]}


def _cells(trait: Trait) -> list[str]:
    name, means = excerpt(trait.attribute.name), (trait.inside, trait.elsewhere)
    if trait.label is not None:
        return [f"{name} = {excerpt(trait.label)}", *(f"{share:.0%}" for share in means)]
    if trait.attribute.kind == "date":
        unit = "D" if abs(trait.inside - trait.elsewhere) > 2 * _DAY else "s"
        return [name, *(str(np.datetime64(round(mean), "ms").astype(f"datetime64[{unit}]")) for mean in means)]
    return [name, *map(readable, means)]
