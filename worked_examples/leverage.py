"""The leverage example, from Python. Run it with: python leverage.py"""

import exactreg as xr

model = xr.LinearModel("~ x", data={"x": [0, 1, 2, 3, 20]})
last = model.leverage(5)

print(last.explain())
print()
print("All five leverages:", model.leverages())
print("A student who writes 0.986 is judged:", xr.check(last, "0.986").verdict)
