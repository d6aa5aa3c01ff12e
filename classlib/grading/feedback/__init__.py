"""A module path that courses have stored in their nbgrader_config.py."""
