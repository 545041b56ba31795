import gptutor as gp

WRONG = {
    "swap_tails": [
        lambda mother, father, cut: mother[:cut] + father[cut:],
        lambda mother, father, cut: (mother[:cut] + father[cut:], mother[cut:] + father[:cut]),
    ],
    "lending_rule": [
        lambda children, salary: f"(or (< NOC {children}) (> S {salary}))",
        lambda children, salary: gp.parse(f"(or (< {children} NOC) (> {salary} S))"),
    ],
    "leaf_numbers": [lambda tree: [k for k, node in enumerate(tree.nodes()) if not node.children]],
    "parent_number": [lambda tree, position: position - 1, lambda tree, position: position // 2],
}
