"""What the regression models of LibSVM and SMOreg share."""

from wekalike.classifiers.svm.machines import MachineModel
from wekalike.classifiers.svm.preparation import checked_width, inputs_of
from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.model import require


class MachineRegressor(MachineModel):
    """The prediction is origin + unit * output."""

    origin: float
    unit: float

    def check(self, header: Header) -> None:
        require(header.target.is_numeric, "the class is no number")
        self.machines.check(checked_width(self.filters, header), 1, 1)

    def predict(self, data: Dataset) -> Floats:
        return self.machines.apply(inputs_of(self.filters, data), lambda outputs: self.origin + self.unit * outputs)

    def class_scale(self) -> dict[str, float]:
        return {"class_origin": self.origin, "class_unit": self.unit}
