"""Elimination, subspaces, inverses and projections, each with its derivation."""

from exactreg.linalg import inverses, projections, square, subspaces, systems

__all__ = ["inverses", "projections", "square", "subspaces", "systems"]
