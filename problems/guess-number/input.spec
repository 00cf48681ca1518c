# Only the interactor reads this.
n=1..1e9 secret=1..n
