// How mathematics is set, on paper and on the screen.
#set math.mat(align: right, column-gap: 0.85em, row-gap: 0.25em)
#let smallmat(..parts) = math.inline(math.mat(column-gap: 0.4em, row-gap: 0.1em, ..parts))

// For HTML: a page the size of one formula. It begins with a line that marks the baseline.
#let alone(formula) = page(width: auto, height: auto, margin: 0pt, fill: none, {
  set text(size: 10pt, top-edge: "bounds", bottom-edge: "bounds")
  box(line(length: 0pt))
  box(formula)
})
