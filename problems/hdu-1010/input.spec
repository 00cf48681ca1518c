repeat until 0 0 0:
    N=2..8 M=2..8 T=1..49
    grid(N, M, ".X") once="SD"
