"""Finite random variables, their moments and distributions, and normal theory."""

from exactreg.probability import builders, distributions, moments, normal_theory
from exactreg.probability.variables import Random

__all__ = ["Random", "builders", "distributions", "moments", "normal_theory"]
