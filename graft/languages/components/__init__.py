"""Vue and Svelte single-file components."""
