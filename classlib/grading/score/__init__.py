"""Turn a reading into steps, and what they showed into points. Only this side has the key."""
