"""The instructor's tools: build the notebooks, publish the site."""
