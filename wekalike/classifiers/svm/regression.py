"""What the regression models of LibSVM and SMOreg share."""

from wekalike.classifiers.svm.machines import Machines
from wekalike.classifiers.svm.preparation import checked_width, inputs_of
from wekalike.core.arrays import Floats
from wekalike.core.dataset import Dataset
from wekalike.core.header import Header
from wekalike.core.model import ClassifierModel, require
from wekalike.filters.chain import Chain


class MachineRegressor(ClassifierModel):
    """The prediction is origin + unit * output."""

    filters: Chain
    machines: Machines
    origin: float
    unit: float

    def check(self, header: Header) -> None:
        require(header.target.is_numeric, "the class is no number")
        self.machines.check(checked_width(self.filters, header), 1, 1)

    def predict(self, data: Dataset) -> Floats:
        return self.machines.apply(inputs_of(self.filters, data), lambda outputs: self.origin + self.unit * outputs)

    def class_scale(self) -> dict[str, float]:
        return {"class_origin": self.origin, "class_unit": self.unit}
