"""Trees as programs: what their labels mean, how they run, and how random ones are made."""
