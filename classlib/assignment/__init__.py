"""The course, and an assignment as staff wrote it. Authoring and grading share these."""
