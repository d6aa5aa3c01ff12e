"""To the LMS: the sheet of marks and the feedback, or an autograder for Gradescope."""
