"""LinearModel, a thin face over one module for each topic."""

from exactreg.models.construction import MODEL_KEYS
from exactreg.models.linear_model import LinearModel, build, statement
from exactreg.models.model import Model

__all__ = ["MODEL_KEYS", "LinearModel", "Model", "build", "statement"]
