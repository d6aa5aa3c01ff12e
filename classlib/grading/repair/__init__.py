"""Put a student's work back into the shape of the assignment.

The notebook becomes a list of cells. Each step takes such a list, returns a better one, and
notes what it did:

=============  ==================================================================
``labels``     which cell of the source each one is, by its ids or its exact text
``merges``     cut the source's text out of cells that were merged
``splits``     rejoin code that was cut mid-statement
``content``    recognise the rest by what it says and where it stands
``locked``     restore staff's cells, and keep what was harmlessly added to them
``written``    gather each written answer into its cell
``order``      put cells in the source's order, and restore those that are missing
``timing``     run each test only after its answer
=============  ==================================================================

``notebook`` runs the steps. Where a step had to choose, it also makes the other choice, so that
the grader can see whether the choice mattered.
"""
