"""An autograder for Gradescope: `bundle` writes its zip, and `hosted` is what runs there."""
