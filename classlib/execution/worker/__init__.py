"""The far side of the runner. Nothing here is ever given a key, a hint or a solution."""
