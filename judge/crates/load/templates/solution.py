import sys


def main():
    number = int(sys.stdin.readline())
    print(number)


main()
