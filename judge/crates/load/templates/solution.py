import sys


def main() -> None:
    number = int(sys.stdin.readline())
    print(number)


main()
