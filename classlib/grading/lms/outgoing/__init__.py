"""To the LMS: the sheet of marks and the zip of feedback."""
