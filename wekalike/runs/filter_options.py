"""The --filter option of the commands that learn."""

from typing import Any

from wekalike.core.options.declarations import Options
from wekalike.core.schemes.contract import Classifier, Clusterer, Filter
from wekalike.core.schemes.scheme import repeated, scheme_named


class FilterOptions(Options):
    """Filtering"""

    filters: tuple[Filter, ...] = repeated(
        "",
        (),
        "Apply a filter first. It is fitted on the training rows only, and saved with the model. Repeat for more.",
        "filter",
        long="--filter",
    )

    def around(self, scheme: Classifier | Clusterer) -> Any:
        """The scheme behind the filters, if there are any."""
        if not self.filters:
            return scheme
        first, *others = self.filters
        combined = scheme_named("MultiFilter", "filter", filters=self.filters) if others else first
        if isinstance(scheme, Classifier):
            return scheme_named("FilteredClassifier", "classifier", filter=combined, classifier=scheme)
        if any(step.sets_scale for step in combined.steps()):
            scheme = scheme.keeping_scale()
        return scheme_named("FilteredClusterer", "clusterer", filter=combined, clusterer=scheme)
