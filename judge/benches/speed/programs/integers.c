/* What the spec rows are held against. With an argument N, it prints N and so many integers from 1
   to 1e9. With none, it checks that its input is of that form. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    long n, value;
    if (count > 1) {
        printf("%ld\n", n = atol(words[1]));
        while (n--) printf("%d%c", rand() % 1000000000 + 1, n ? ' ' : '\n');
        return 0;
    }
    if (scanf("%ld", &n) != 1 || getchar() != '\n') return 1;
    while (n--)
        if (scanf("%ld", &value) != 1 || value < 1 || value > 1000000000 ||
            getchar() != (n ? ' ' : '\n'))
            return 1;
    return getchar() != EOF;
}
