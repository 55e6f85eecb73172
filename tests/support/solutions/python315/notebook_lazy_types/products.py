import numpy as np

from bayeskit import Factor


def multiply(factor1, factor2):
    both = factor1, factor2
    sizes = {**dict(zip(f.variables, f.values.shape, strict=False)) for f in both}
    names = sorted({*f.variables for f in both})
    terms = [*(f.values, [*map(names.index, f.variables)]) for f in both]
    values = np.einsum(*terms, [*range(len(names))])
    return Factor(names, values.reshape([sizes[v] for v in names]))
