from itertools import accumulate

WRONG = {
    "slice_under_pointer": [
        lambda fitnesses, pointer: sum(end < pointer for end in accumulate(fitnesses)),
        lambda fitnesses, pointer: next((k for k, f in enumerate(fitnesses) if pointer < f), 0),
    ],
    "tournament_winner": [
        lambda errors, entrants: max(entrants, key=lambda k: errors[k]),
        lambda errors, entrants: errors.index(min(errors[k] for k in entrants)),
        lambda errors, entrants: min(errors[k] for k in entrants),
    ],
    "sizes_after_swap": [
        lambda mother, i, father, j: (mother.size, father.size),
        lambda mother, i, father, j: (mother.size + father.subtree(j).size, father.size + mother.subtree(i).size),
    ],
}
