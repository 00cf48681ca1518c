/* What the zoo's programs share. Each reads its parameters from stdin and, unless its fault is
   in its output, prints "ok". */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Even if the judge under test fails to stop it, every process ends within a minute. */
__attribute__((constructor)) static void end_in_time(void) { alarm(55); }

static inline pid_t child(void) {
    pid_t pid = fork();
    if (pid == 0) end_in_time();
    return pid;
}

static inline long number(void) {
    long value;
    if (scanf("%ld", &value) != 1) exit(99);
    return value;
}

/* Computes until this thread has used `ms` of CPU time, however long that takes. */
static inline void burn(long ms) {
    struct timespec used;
    do {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < ms);
}

static inline void nap(long ms) {
    struct timespec time = {ms / 1000, ms % 1000 * 1000000};
    nanosleep(&time, NULL);
}

static inline char *reserve(long mib) {
    char *block = mmap(NULL, mib << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) exit(98);
    return block;
}

static inline char *touch(long mib) {
    volatile char *block = reserve(mib);
    for (long at = 0; at < mib << 20; at += 4096) block[at] = 1;
    return (char *)block;
}

/* Adds a process id to the file that the test watches. */
static inline void announce(pid_t pid) {
    /* The sandbox passes on no variable. */
    if (!getenv("ZOO_PIDS")) {
        fprintf(stderr, "pid %d\n", (int)pid);
        return;
    }
    FILE *file = fopen(getenv("ZOO_PIDS"), "a");
    fprintf(file, "%d\n", (int)pid);
    fclose(file);
}

static inline int ok(void) { return puts("ok") < 0 || fflush(stdout); }
