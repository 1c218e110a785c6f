"""Matrix algebra at any size, and proofs."""

from exactreg.proofs.asks import any_matrix, for_every, prove

__all__ = ["any_matrix", "for_every", "prove"]
