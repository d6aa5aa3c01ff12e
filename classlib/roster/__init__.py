"""Who is who in a class, and when their work is due."""
