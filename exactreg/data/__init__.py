"""Tables and formulas in, an exact design out."""

from exactreg.data.coding import CODINGS, Term
from exactreg.data.design import Design
from exactreg.data.files import read_cells, read_text
from exactreg.data.sums import CrossProducts

__all__ = ["CODINGS", "CrossProducts", "Design", "Term", "read_cells", "read_text"]
