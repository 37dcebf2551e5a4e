"""The --filter option of the commands that learn."""

from typing import Any

from wekalike.core.contract import Classifier, Clusterer, Filter
from wekalike.core.options import Options, option
from wekalike.core.scheme import SchemeType


class Filtering(Options):
    """Filtering"""

    filters: tuple[Filter, ...] = option(
        "",
        (),
        "Filter the rows first. It is fitted on training rows alone and saved with the model. Repeat for more.",
        SchemeType("filter"),
        long="--filter",
        repeats=True,
    )

    def around(self, scheme: Classifier | Clusterer) -> Any:
        """The scheme behind the filters, if there are any."""
        if not self.filters:
            return scheme
        from wekalike.filters.chain import MultiFilter

        combined = self.filters[0] if len(self.filters) == 1 else MultiFilter(filters=self.filters)
        if isinstance(scheme, Classifier):
            from wekalike.classifiers.filtered import FilteredClassifier

            return FilteredClassifier(filter=combined, classifier=scheme)
        from wekalike.clusterers.filtered import FilteredClusterer

        return FilteredClusterer(filter=combined, clusterer=scheme)
