from functools import cache

from nbgrader import api

# Stock nbgrader starts alembic for each new gradebook, to ask what never changes.
api.get_alembic_version = cache(api.get_alembic_version)
