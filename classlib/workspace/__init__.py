"""A student's own copy of the course: make it, open it, and check work before handing it in."""
