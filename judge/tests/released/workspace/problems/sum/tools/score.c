/* An output that is off by one gets half the score. */
#include "kit.h"

int main(int count, char **words) {
    long error = count == 4 ? number_in(words[2]) - number_in(words[3]) : 2;
    if (error == 1) fprintf(stderr, "partially correct (%d)\n", FULL_SCORE / 2);
    return error == 1 ? 7 : error != 0;
}
