"""Finite random variables, their moments and distributions, and normal theory."""

from exactreg.probability.variables import Random

__all__ = ["Random"]
