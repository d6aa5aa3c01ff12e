from .notebook import Checks as Checks
