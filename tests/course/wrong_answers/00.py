WRONG = {
    "hidden_rule": [lambda x: x ^ 2 + 1, lambda x: x + 1],
    "average_squared_miss": [
        lambda outputs, targets: sum((a - b) ** 2 for a, b in zip(outputs, targets, strict=True)),
        lambda outputs, targets: (sum(outputs) - sum(targets)) ** 2 / len(targets),
    ],
    "record_generation": [
        min,
        lambda errors: errors.index(min(errors)) + 1,
        lambda errors: len(errors) - 1 - errors[::-1].index(min(errors)),
    ],
}
