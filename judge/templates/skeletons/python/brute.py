"""The simplest solution that is surely right, however slow. It gives the answers."""

raise SystemExit("this brute force is still the skeleton")  # Delete when written.
number = int(input())
print(number)
