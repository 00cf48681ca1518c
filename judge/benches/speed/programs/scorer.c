// A scorer as AtCoder's are, which accepts only a copy of the input's first number.
#include <stdio.h>

int main(int count, char **arguments) {
    long long numbers[2] = {0, -1};
    for (int at = 1; at < count && at < 3; at++) {
        FILE *file = fopen(arguments[at], "r");
        if (!file || fscanf(file, "%lld", &numbers[at - 1]) != 1) break;
    }
    printf("Score = %lld\n", numbers[0] == numbers[1] ? numbers[0] : 0);
}
