#include <stdio.h>

static inline long number_in(const char *path) {
    long number = -1;
    FILE *file = fopen(path, "r");
    return file && fscanf(file, "%ld", &number) == 1 ? number : -1;
}
