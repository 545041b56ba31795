"""Pictures, plots and widgets. Nothing in the engine imports these; `gptutor.display` loads them on first use."""
