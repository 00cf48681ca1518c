/* A real Windows program with text-mode streams. It plays the part that its first argument names,
 * or else the part that its file is named after. None lasts as long as a minute. */
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <windows.h>

enum { LIFE = 45 };

static int is_alive(void) { return clock() < LIFE * CLOCKS_PER_SEC; }

static int sum(FILE *in, FILE *out) {
    int a, b;
    if (fscanf(in, "%d %d", &a, &b) != 2) return 9;
    fprintf(out, "%d\n", a + b);
    return fflush(out);
}

static unsigned __stdcall spin(void *unused) {
    while (is_alive()) {}
    return unused != NULL;
}

static int recurse(int depth) {
    volatile char frame[1024];
    frame[0] = 1;
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

/* Starts a child that holds the file `held` open, and waits until it does. */
static int leave_child(const char *held) {
    char own[MAX_PATH], quoted[MAX_PATH + 2];
    GetModuleFileNameA(NULL, own, sizeof own);
    snprintf(quoted, sizeof quoted, "\"%s\"", held);
    if (_spawnl(_P_NOWAIT, own, "player", "hold", quoted, NULL) == -1) return 9;
    while (_access(held, 0) != 0 && is_alive()) Sleep(10);
    return 0;
}

static BOOL WINAPI overlook(DWORD event) { return event == CTRL_C_EVENT; }

/* Runs a command line in our console, and presses Ctrl-C once the file `held` is there. */
static int interrupt(char *line) {
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = 9;
    SetConsoleCtrlHandler(overlook, TRUE);
    if (!CreateProcessA(NULL, line, NULL, NULL, FALSE, 0, NULL, NULL, &start, &child)) return 9;
    while (_access("held", 0) != 0 && is_alive()) Sleep(10);
    /* For Wine, 0 is not the whole console. */
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, getenv("WINECONFIGDIR") ? child.dwProcessId : 0);
    if (WaitForSingleObject(child.hProcess, 10000) != 0) TerminateProcess(child.hProcess, 9);
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}

/* Accepts the answer and its negative. */
static int checker(char **files) {
    int found = 0, expected = 0;
    FILE *output = fopen(files[1], "r"), *answer = fopen(files[2], "r");
    if (!output || !answer || fscanf(answer, "%d", &expected) != 1) return 3;
    if (fscanf(output, "%d", &found) == 1 && abs(found) == expected) return 0;
    fprintf(stderr, "%d is not %d\n", found, expected);
    return 1;
}

/* Reads bytes, so a CR would show. */
static int is_line(const char *expected) {
    char line[64];
    _setmode(0, _O_BINARY);
    return fgets(line, sizeof line, stdin) && strcmp(line, expected) == 0;
}

/* Sends as many numbers as the input says, and wants each back doubled. */
static int interactor(char **files) {
    int count = 0;
    FILE *input = fopen(files[0], "r");
    if (!input || fscanf(input, "%d", &count) != 1) return 3;
    for (int i = 1; i <= count; i++) {
        char expected[32];
        printf("%d\n", i);
        fflush(stdout);
        snprintf(expected, sizeof expected, "%d\n", 2 * i);
        if (!is_line(expected)) {
            fprintf(stderr, "no double of %d\n", i);
            return 1;
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    char part[MAX_PATH];
    _splitpath(argv[0], NULL, NULL, part, NULL);
    if (strcmp(part, "player") == 0 && argc > 1) {
        snprintf(part, sizeof part, "%s", *++argv);
    }
    char **words = argv + 1;
#define PLAYS(name) (strcmp(part, name) == 0)

    if (PLAYS("checker")) return checker(words);
    if (PLAYS("interactor")) return interactor(words);
    if (PLAYS("interrupt")) return interrupt(words[0]);
    if (PLAYS("validator")) return !is_line("1 2\n");
    if (PLAYS("generator")) return printf("1 2\n") < 0;
    if (PLAYS("print")) return printf("%s\n", words[0]) < 0;
    if (PLAYS("copy")) return !CopyFileA(words[0], words[1], FALSE);
    if (PLAYS("files")) return sum(fopen("in.txt", "r"), fopen("out.txt", "w"));
    if (PLAYS("variable")) return printf("%d\n", getenv(words[0]) != NULL) < 0;
    if (PLAYS("py") && strcmp(words[0], "-c") == 0) return 0;
    if (PLAYS("times")) {
        for (int n; scanf("%d", &n) == 1; fflush(stdout)) printf("%d\n", n * atoi(words[0]));
        return 0;
    }
    if (PLAYS("echo")) {
        _setmode(0, _O_BINARY);
        for (int c; (c = getchar()) != EOF;) putchar(c == '\r' ? '?' : c);
        return 0;
    }
    if (PLAYS("hold")) {
        CreateFileA(words[0], GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
        Sleep(LIFE * 1000);
    }
    if (PLAYS("flood")) {
        FILE *out = words[0] ? fopen(words[0], "w") : stdout;
        for (int i = 0; i < 4000000 && is_alive(); i++) fputs("more and more and more\n", out);
        Sleep(LIFE * 1000);
    }
    if ((PLAYS("leave") || PLAYS("stay")) && leave_child(words[0])) return 9;
    if (PLAYS("sleep") || PLAYS("stay")) Sleep(LIFE * 1000);
    if (PLAYS("spin")) spin(NULL);
    if (PLAYS("thread")) {
        WaitForSingleObject((HANDLE)_beginthreadex(NULL, 0, spin, NULL, 0, NULL), INFINITE);
    }
    if (PLAYS("reserve") || PLAYS("hoard")) {
        volatile char *block = malloc(200 << 20);
        for (int i = 0; PLAYS("hoard") && i < 200 << 20; i += 1024) block[i] = 1;
        Sleep(PLAYS("hoard") ? LIFE * 1000 : 100);
    }
    if (PLAYS("program") && recurse(100000) != 100000) return 9;

    int status = sum(stdin, stdout);
    if (PLAYS("crash")) *(volatile int *)(size_t)argc = 1;
    return PLAYS("fail") ? -1 : status;
}
