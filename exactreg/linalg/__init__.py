"""Elimination, subspaces, inverses and projections, each with its derivation."""
