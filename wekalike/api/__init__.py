"""The Python API. Each function converts its arguments, and hands them to the run that a command uses."""

from wekalike.api.notebook import model_page
from wekalike.core.schemes.trained import Trained

Trained.notebook_page = model_page
