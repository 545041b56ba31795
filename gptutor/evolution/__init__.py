"""Evolution: crossover, mutation, selection, and the one loop that every chapter runs."""
