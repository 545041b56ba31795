"""Widgets. `lab` and `stepper` are the two frames; each other module fills them for a topic."""
