"""What staff give to students: a notebook that runs anywhere, or the whole course as a zip."""
