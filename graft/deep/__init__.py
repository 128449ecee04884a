"""`graft build --deep`: deciding what to ask a model, asking it, and keeping the answers."""
