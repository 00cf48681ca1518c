"""Prints one random input for the seed in its argument. Small ones find bugs soonest."""

import random
import sys

random.seed(int(sys.argv[1]))
print(random.randint(1, 100))
