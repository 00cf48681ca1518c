# The guests, and the pairs who will talk, with how much.
n=10..100 m=n..3*n
graph(n, m, weights=1..100)
