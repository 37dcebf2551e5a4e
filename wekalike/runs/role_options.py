"""The options that say what each column is for, shared by the runs that test classifiers."""

from collections.abc import Sequence
from dataclasses import replace

from wekalike.core.data import Dataset
from wekalike.core.data.ids import group_numbers, is_named_as_id, repeating_id, suspects_among
from wekalike.core.errors import DataError, UsageError, excerpt
from wekalike.core.monitor import notice
from wekalike.core.options.declarations import Options, columns, text
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.roles import assign_roles
from wekalike.evaluation.copies import copy_groups
from wekalike.evaluation.groups import group_count
from wekalike.evaluation.positive import with_positive_class


def with_id_groups(data: Dataset, folds: int, has_group_option: bool = False) -> Dataset:
    """The rows grouped by an --id column whose values repeat, if it makes enough groups for the folds."""
    columns = [index for index, attribute in enumerate(data.attributes) if attribute.named_id]
    if (index := repeating_id(data, columns, folds)) is not None:
        notice(f"The id '{excerpt(data.attributes[index].name)}' repeats, so every split keeps its rows together.")
        return replace(data, groups=group_numbers(data.column(index)))
    if (index := repeating_id(data, columns, 2)) is not None:
        name = excerpt(data.attributes[index].name)
        advice = f"add --group {name}" if has_group_option else "use fewer folds with -x"
        notice(
            f"The id '{name}' repeats, but has too few values for {folds} folds, so its rows are split up. "
            f"To keep them together, {advice}."
        )
    return data


class RoleOptions(Options):
    target: str = columns("-c", "", "The class column. The last one unless given.", long="--class")
    id: str | None = columns(
        "", None, "Columns that identify a row. They are shown with predictions, and not learned from."
    )
    group_by: str | None = text(
        "",
        None,
        "Keep the rows that share this column's value together in every split.",
        metavar="COLUMN",
        long="--group",
    )
    positive: str | None = text(
        "",
        None,
        "The class that you want to detect. With two classes, it is the rarer one unless given.",
        metavar="LABEL",
    )

    @property
    def carried(self) -> str | None:
        """The columns that are not learned from. They include the group, since a test row's group is always new."""
        return ",".join(filter(None, (self.id, self.group_by))) or None

    def with_roles(self, data: Dataset, schemes: Sequence[Classifier], folds: int | None) -> Dataset:
        """A repeating id makes groups when it has a value for each of `folds`. With None it never does."""
        grouping = data.header.find_column(self.group_by) if self.group_by else None
        if grouping is not None and self.target and grouping == data.header.find_column(self.target):
            raise UsageError(f"'{data.header.names[grouping]}' cannot be both the class and the group. Change one.")
        data = with_positive_class(assign_roles(data, schemes, self.target, self.carried), self.positive)
        if grouping is not None:
            groups = group_numbers(data.column(grouping))
            if group_count(groups) < 2:
                raise DataError(f"'{data.header.names[grouping]}' has one value, so --group leaves nothing to split.")
            return replace(data, groups=groups)
        data = with_id_groups(data, folds, has_group_option=True) if folds else data
        if folds and data.groups is None:
            _mention_repeating_id(data, folds)
        if folds and data.groups is None and not all(map(_has_wekas_learners, schemes)):
            return _with_copy_groups(data)
        return data


def _has_wekas_learners(scheme: Classifier) -> bool:
    """Whether Weka has every learner beneath the wrappers. Those keep Weka's folds, and so Weka's numbers."""
    inner = [part for part in list(scheme.parts())[1:] if isinstance(part, Classifier)]
    return all(map(_has_wekas_learners, inner)) if inner else scheme.is_in_weka


def _with_copy_groups(data: Dataset) -> Dataset:
    if (groups := copy_groups(data)) is None:
        return data
    notice(f"{len(data) - group_count(groups)} rows are copies of other rows, so every split keeps them together.")
    return replace(data, groups=groups)


def _mention_repeating_id(data: Dataset, folds: int) -> None:
    """Such a column may be a true input, as a shop's number is, so only the user can settle it."""
    attributes = data.attributes
    suspects = [i for i in suspects_among(attributes) if i != data.header.class_index and not attributes[i].stated]
    named = [i for i in suspects if is_named_as_id(attributes[i])]
    if (index := repeating_id(data, (i for i in named if not attributes[i].is_string), 2 * folds)) is not None:
        name = excerpt(attributes[index].name)
        notice(f"'{name}' looks like an id that repeats. If new rows will have new values of it, add --group {name}.")
