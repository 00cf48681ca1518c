repeat until 0 0:
    N=2..8 M=2..8
    grid(N, M, ".X1-9") once="SD"
