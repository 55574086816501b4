"""How edits are written (treatments), and invertible passes over the whole output (encodings)."""
