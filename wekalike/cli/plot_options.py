"""The output options of the commands whose results can be seen."""

from importlib.util import find_spec

from wekalike.cli.command import command_line
from wekalike.cli.report_options import ReportOptions
from wekalike.core.errors import UsageError, missing_extra
from wekalike.core.options.declarations import choice, columns, path
from wekalike.formats.source import shown_name
from wekalike.reports.report import Report

_PICTURE_KINDS = (
    *("confusion", "roc", "precision-recall", "predictions", "tree", "epochs", "boundary", "importance"),
    *("calibration", "lift"),
    *("points", "k", "dendrogram", "u-matrix"),
    *("rules", "itemsets", "forecast", "scores", "learning-curve", "bias-variance", "histograms"),
)


class PlotOptions(ReportOptions):
    """Output"""

    html: str | None = path("", "Also write one self-contained page with the figures and pictures.", writes=True)
    plot: str | None = path("", "Also write the main picture, as .png, .svg or .pdf.", writes=True)
    plot_kind: str | None = choice("", None, "Another picture for --plot.", _PICTURE_KINDS)
    plot_columns: str | None = columns("", None, "The columns to draw: two for points or a boundary.")

    @property
    def draws(self) -> bool:
        return bool(self.html or self.plot)

    def check(self) -> None:
        if self.plot:
            from wekalike.pictures.gallery import picture_format

            picture_format(self.plot)
        if (self.plot_kind and not self.plot) or (self.plot_columns and not self.draws):
            raise UsageError("--plot-kind and --plot-columns choose what --plot draws. Add --plot FILE.")
        if self.draws and not find_spec("matplotlib"):
            raise missing_extra("--html" if self.html else "--plot", "plot")

    def write(self, report: Report) -> None:
        self.draw(report)
        if self.html != "-":
            super().write(report)

    def draw(self, report: Report) -> None:
        if not self.draws:
            return
        import shlex

        from wekalike.pictures.files import write_page, write_plot

        if self.plot:
            write_plot(report, self.plot, self.plot_kind, self.plot_columns)
        if self.html:
            words = [shown_name(word) if "://" in word else word for word in command_line.get()]
            write_page(report, self.html, shlex.join(["wekalike", *words]), self.plot_columns)
