"""What people read after grading: grades.csv, each student's feedback, and the class report."""
