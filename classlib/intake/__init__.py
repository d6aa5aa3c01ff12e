"""From the LMS: whose each file is, who is in the class, and when work was handed in."""
