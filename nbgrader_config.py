"""nbgrader's settings for this course. The classlib commands read them too."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "classlib"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"

# A stub that raises nothing lets Run All reach the end, and does no harm if left in place.
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE\npass"}

# Students get neither solutions/NAME/private/ nor a picture that is pasted into a model answer.
c.CourseDirectory.ignore.append("private")
c.ClearMarkScheme.check_attachment_leakage = False
c.GenerateAssignment.preprocessors.append("classlib.assignment.attachments.ClearAttachments")

# By itself, nbgrader's feedback (Formgrader's button too) shows the hidden tests and their output.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "classlib.reports.nbgrader_plugin.HideTests",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
