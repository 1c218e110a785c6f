"""LinearModel, a thin face over one module for each topic."""

from exactreg.models import (  # noqa: F401 - importing a topic enters its asks in the table
    anova,
    comparisons,
    diagnostics,
    estimation,
    fit,
    from_figures,
    gauss_markov,
    hypotheses,
    intervals,
    leverage,
    pictures,
    robust,
    stability,
    summary,
)
from exactreg.models.construction import MODEL_KEYS
from exactreg.models.linear_model import LinearModel, build, statement
from exactreg.models.model import Model

pictures.attach()

__all__ = ["MODEL_KEYS", "LinearModel", "Model", "build", "statement"]
