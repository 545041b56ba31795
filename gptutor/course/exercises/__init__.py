"""The exercises of the lessons, one module per topic. Importing a module registers its exercises."""
