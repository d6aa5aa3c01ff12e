"""The course site: an index, and a reading page and an offline deck for each lecture."""
