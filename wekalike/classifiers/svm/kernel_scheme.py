"""What SMO and SMOreg share: the cost, the scaling and the kernel, and the way they print."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from wekalike.classifiers.svm.kernels import Kernel
from wekalike.classifiers.svm.preparation import Prepared, prepare
from wekalike.core.data import Dataset
from wekalike.core.numbers import field
from wekalike.core.options.declarations import choice, real
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import HOUSEKEEPING, nested
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues
from wekalike.filters.columns.scaling import Normalize, Standardize

ScalingName = Literal["normalize", "standardize", "none"]


def scaling_option(description: str) -> Any:
    return choice("-N", "normalize", description, {"normalize": "0", "standardize": "1", "none": "2"})


def scaler_for(scaling: ScalingName) -> Normalize | Standardize | None:
    return None if scaling == "none" else Normalize() if scaling == "normalize" else Standardize()


def prepare_scaled(data: Dataset, scaling: ScalingName) -> Prepared:
    return prepare(data, [ReplaceMissingValues(), NominalToBinary(), *filter(None, [scaler_for(scaling)])])


class KernelScheme(Classifier):
    keeps_unlabelled = True  # so that support vectors keep their row numbers
    ignored: ClassVar = {**HOUSEKEEPING, "-no-checks": 0, "-P": 1}  # -P is the rounding slack of Weka's solver

    cost: float = real(
        "-C", 1.0, "Cost of a training error. Higher values fit the training rows more closely.", above=0, high=1e100
    )
    scaling: ScalingName = scaling_option("How the columns are scaled.")
    kernel: Kernel = nested("-K", "PolyKernel", "The kernel with its options.", "kernel")

    def advice_when_weak(self) -> str:
        return 'Try a higher -C, or a kernel such as -K "RBFKernel -G 1".'


def scaled_name(scaling: ScalingName, name: str) -> str:
    return name if scaling == "none" else f"({scaling}d) {name}"


def signed_term(value: float) -> str:
    return (" - " if value < 0 else " + ") + field(abs(value), 12, 4)
