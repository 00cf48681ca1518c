/* An output validator for a comparison that the default one does not have. `judge export` wrote it.
 *
 * An output is gaps of whitespace and tokens in turn. MODE says when two gaps match. Letter case
 * and the tolerance say when two tokens do. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum mode {
    EXACT, /* Every byte counts. */
    LINES, /* Whitespace at the ends of lines, and of the output, does not count. */
    TOKENS /* No whitespace counts. */
};

/* The problem's settings. */
static const enum mode MODE = LINES;
static const int IGNORES_CASE = 0;
static const int HAS_TOLERANCE = 0;
static const double ABSOLUTE = 0;
static const double RELATIVE = 0;
/* Whether the tolerance covers two integers too, and a byte order mark is text. */
static const int AS_DEFAULT_VALIDATOR = 0;

enum { ACCEPTED = 42, REJECTED = 43, END = -1, LONGEST_NUMBER = 8191 };

struct text {
    const char *start, *at, *end;
};

static struct text read_all(FILE *file) {
    size_t size = 0, room = 1 << 16;
    char *bytes = NULL;
    while (file && !ferror(file) && (bytes = realloc(bytes, room *= 2))) {
        size += fread(bytes + size, 1, room - 1 - size, file);
        if (feof(file)) {
            /* It ends the last number. */
            bytes[size] = '\0';
            int skips = MODE != EXACT && !AS_DEFAULT_VALIDATOR && !strncmp(bytes, "\xEF\xBB\xBF", 3);
            return (struct text){bytes, bytes + (skips ? 3 : 0), bytes + size};
        }
    }
    perror("cannot read the answer or the output");
    exit(1);
}

static int peek(const struct text *text) {
    return text->at < text->end ? (unsigned char)*text->at : END;
}

static int is_space(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
static int is_blank(int byte) { return byte != '\n' && is_space(byte); }
static int is_digit(int byte) { return byte >= '0' && byte <= '9'; }
static int is_in_token(int byte) { return byte != END && !is_space(byte); }

/* Moves past the bytes of one kind, and gives them. */
static struct text take(struct text *text, int (*kind)(int)) {
    const char *start = text->at;
    while (kind(peek(text))) text->at++;
    return (struct text){start, start, text->at};
}

static int take_one_of(struct text *text, const char *bytes) {
    int found = peek(text) > 0 && strchr(bytes, peek(text));
    text->at += found;
    return found;
}

static size_t length(struct text text) { return (size_t)(text.end - text.at); }

static int same(struct text a, struct text b, int ignores_case) {
    if (length(a) != length(b)) return 0;
    for (; a.at < a.end; a.at++, b.at++) {
        int lower = peek(&a) | 32, is_letter = lower >= 'a' && lower <= 'z';
        if (*a.at != *b.at && !(ignores_case && is_letter && lower == (peek(&b) | 32))) return 0;
    }
    return 1;
}

static int is_integer(struct text token) {
    take_one_of(&token, "+-");
    return length(take(&token, is_digit)) > 0 && peek(&token) == END;
}

static int is_zero(struct text token) {
    take_one_of(&token, "-");
    return take_one_of(&token, "0") && peek(&token) == END;
}

static double size_of(double number) { return number < 0 ? -number : number; }
static double greater(double a, double b) { return a > b ? a : b; }

/* Only a finite decimal number is one. */
static int read_number(struct text token, double *number) {
    if (length(token) > LONGEST_NUMBER) return 0;
    take_one_of(&token, "+-");
    size_t digits = length(take(&token, is_digit));
    if (take_one_of(&token, ".")) digits += length(take(&token, is_digit));
    if (digits > 0 && take_one_of(&token, "eE")) {
        take_one_of(&token, "+-");
        digits = length(take(&token, is_digit));
    }
    if (digits == 0 || peek(&token) != END) return 0;
    *number = strtod(token.start, NULL);
    return size_of(*number) <= DBL_MAX;
}

static int are_close(struct text output, struct text answer) {
    double got, wanted;
    if (!AS_DEFAULT_VALIDATOR && is_integer(output) && is_integer(answer)) {
        /* Rounding a tiny negative number prints -0. */
        return is_zero(output) && is_zero(answer);
    }
    if (!read_number(output, &got) || !read_number(answer, &wanted)) return 0;
    double allowed = greater(ABSOLUTE, RELATIVE * size_of(wanted));
    /* Reading a number rounds it, which must not push an error of just the tolerance over it. */
    double rounding = DBL_EPSILON * greater(size_of(got), size_of(wanted)) + DBL_EPSILON * allowed;
    return size_of(got - wanted) <= allowed + (AS_DEFAULT_VALIDATOR ? 0 : rounding);
}

static int gaps_match(struct text *output, struct text *answer) {
    while (MODE == LINES) {
        int is_even = same(take(output, is_blank), take(answer, is_blank), 0);
        if (is_in_token(peek(output)) && is_in_token(peek(answer))) return is_even;
        if (peek(output) != '\n' || peek(answer) != '\n') break;
        output->at++, answer->at++;
    }
    int is_even = same(take(output, is_space), take(answer, is_space), 0);
    if (MODE == LINES) return peek(output) == END && peek(answer) == END;
    return MODE == TOKENS || is_even;
}

static int reject(const char *feedback, struct text output, const char *why) {
    char path[8192];
    long line = 1;
    for (const char *at = output.start; at < output.at; at++) line += *at == '\n';
    snprintf(path, sizeof path, "%s/judgemessage.txt", feedback);
    FILE *message = fopen(path, "a");
    if (message) {
        fprintf(message, "line %ld: %s\n", line, why);
        fclose(message);
    }
    return REJECTED;
}

/* Spells out the start of a token, with `?` for what is not printable ASCII. */
static const char *shown(struct text token, char *room, size_t size) {
    size_t used = 0;
    for (; peek(&token) != END && used + 1 < size; token.at++) {
        room[used++] = peek(&token) > ' ' && peek(&token) <= '~' ? *token.at : '?';
    }
    room[used] = '\0';
    return room;
}

int main(int count, char **arguments) {
    if (count < 4) {
        fputs("usage: compare input answer feedback/ <output\n", stderr);
        return 1;
    }
    struct text answer = read_all(fopen(arguments[2], "rb")), output = read_all(stdin);
    for (;;) {
        int matches = gaps_match(&output, &answer);
        if (peek(&output) == END && peek(&answer) != END) {
            return reject(arguments[3], output, "the output ends too early");
        }
        if (peek(&output) != END && peek(&answer) == END) {
            return reject(arguments[3], output, "the output goes on after the answer's end");
        }
        if (!matches) return reject(arguments[3], output, "the spaces or line ends differ");
        if (peek(&output) == END) return ACCEPTED;
        struct text got = take(&output, is_in_token), wanted = take(&answer, is_in_token);
        if (!same(got, wanted, IGNORES_CASE) && !(HAS_TOLERANCE && are_close(got, wanted))) {
            char why[160], first[60], second[60];
            snprintf(why, sizeof why, "expected `%s`, found `%s`",
                     shown(wanted, first, sizeof first), shown(got, second, sizeof second));
            return reject(arguments[3], output, why);
        }
    }
}
