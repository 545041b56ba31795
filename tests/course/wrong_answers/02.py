import math

import numpy as np

import gptutor as gp

WRONG = {
    "error_on_cases": [lambda tree, xs, ys: abs(sum(gp.evaluate(tree, {"x": xs}) - np.array(ys)))],
    "closed_logarithm": [
        lambda a: math.log(abs(a)),
        lambda a: math.log(a) if a else 0,
        lambda a: math.log(abs(a) + 1),
        lambda a: math.log(a) if a > 0 else -math.inf,
    ],
    "legal_expression": [
        lambda tree, arity: arity.get(tree.label) == len(tree.children),
        lambda tree, arity: all(node.label in arity for node in tree.nodes()),
        lambda tree, arity: all(arity.get(node.label, 0) == len(node.children) for node in tree.nodes()),
    ],
    "best_so_far_curve": [sorted, lambda errors: [min(errors[: k or 1]) for k in range(len(errors))]],
}
