from .datasets import heart_dictionary as heart_dictionary
from .datasets import load_heart as load_heart
