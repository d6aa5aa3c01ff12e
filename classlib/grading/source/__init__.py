"""The assignment as staff wrote it, in the forms that grading needs."""
