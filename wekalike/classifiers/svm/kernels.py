"""The kernels that SMO and SMOreg take with -K."""

from abc import ABC, abstractmethod
from typing import ClassVar

from wekalike.classifiers.svm.kernel_space import KernelFunction
from wekalike.core.numbers import full
from wekalike.core.options.declarations import flag, real
from wekalike.core.schemes.scheme import HOUSEKEEPING, Scheme


class Kernel(Scheme, ABC):
    ignored: ClassVar = {**HOUSEKEEPING, "-C": 1, "-no-checks": 0}  # -C is the size of Weka's cache

    @abstractmethod
    def function(self) -> KernelFunction: ...

    @abstractmethod
    def formula(self) -> str:
        """As Weka prints it."""


class PolyKernel(Kernel):
    """The dot product of two rows, raised to a power.

    With the exponent 1 and no -L the machine is linear, and shows a weight for each column.
    """

    example = 'wekalike classify SMO datasets/iris.arff -K "PolyKernel -E 2 -L"'

    exponent: float = real("-E", 1.0, "The power.", low=0, high=1000)
    lower_order: bool = flag("-L", "Add 1 to the product, which brings in the lower powers.")

    def function(self) -> KernelFunction:
        if self.exponent == 1 and not self.lower_order:
            return KernelFunction("linear")
        return KernelFunction("polynomial", 1.0, float(self.lower_order), self.exponent)

    def formula(self) -> str:
        if self.exponent == 1:
            return "Linear Kernel" + (
                " with lower order: K(x,y) = <x,y> + 1" if self.lower_order else ": K(x,y) = <x,y>"
            )
        base = " with lower order: K(x,y) = (<x,y> + 1)" if self.lower_order else ": K(x,y) = <x,y>"
        return f"Poly Kernel{base}^{full(self.exponent)}"


class NormalizedPolyKernel(PolyKernel):
    """The cosine of the angle between two rows, raised to a power."""

    example = 'wekalike classify SMO datasets/iris.arff -K "NormalizedPolyKernel -E 2"'

    def function(self) -> KernelFunction:
        return KernelFunction("normalized", 1.0, float(self.lower_order), self.exponent)

    def formula(self) -> str:
        pattern = "(<{}>+1)^{}" if self.lower_order else "<{}>^{}"
        across, left, right = (pattern.format(pair, full(self.exponent)) for pair in ("x,y", "x,x", "y,y"))
        name = "Normalized Poly Kernel" + " with lower order" * self.lower_order
        return f"{name}: K(x,y) = {across}/({left}*{right})^(1/2)"


class RBFKernel(Kernel):
    """A bell curve of the distance between two rows."""

    example = 'wekalike classify SMO datasets/iris.arff -K "RBFKernel -G 1"'

    gamma: float = real(
        "-G", 0.01, "Factor on the squared distance. Higher values make the bell narrower.", low=0, high=1e100
    )

    def function(self) -> KernelFunction:
        return KernelFunction("rbf", self.gamma)

    def formula(self) -> str:
        return f"RBF Kernel: K(x,y) = exp(-{full(self.gamma)}*(x-y)^2)"


class Puk(Kernel):
    """Pearson's curve of the distance between two rows, which ranges from heavy tails to a bell."""

    example = 'wekalike classify SMO datasets/iris.arff -K "Puk -S 0.5"'

    omega: float = real("-O", 1.0, "The shape. Higher values are closer to a bell.", low=0.01, high=1e6)
    sigma: float = real("-S", 1.0, "The width of the curve at half its height.", low=1e-30, high=1e100)

    def function(self) -> KernelFunction:
        return KernelFunction("puk", 4 * (2 ** (1 / self.omega) - 1) / self.sigma**2, 0.0, self.omega)

    def formula(self) -> str:
        return "Puk kernel"
