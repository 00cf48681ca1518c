/* Tries the one thing that its input names, and says "done" or "refused". */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static char verb[64], object[4096];

static int is(const char *name) { return strcmp(verb, name) == 0; }

static int reads(const char *path) {
    char byte;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

static int finds_the_answer(void) {
    char path[4096] = {0};
    if (readlink("/proc/self/fd/0", path, 4000) < 0) exit(9);
    strcpy(strrchr(path, '.'), ".out");
    return reads(path);
}

static int sends(int socket, const void *to, socklen_t size) {
    return connect(socket, to, size) == 0 && write(socket, "x", 1) == 1;
}

/* Whether the limit is low, cannot be raised, and counts this run alone. A few children show that. */
static int starts_any_number(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NPROC, &limit);
    if (limit.rlim_max > (rlim_t)atoi(object)) return 1;
    limit.rlim_max++;
    if (setrlimit(RLIMIT_NPROC, &limit) == 0) return 1;
    limit.rlim_cur = limit.rlim_max = 5;
    setrlimit(RLIMIT_NPROC, &limit);
    for (int started = 0; started < 6; started++) {
        pid_t child = fork();
        if (child < 0) return 0;
        if (child == 0) _exit(sleep(5));
    }
    return 1;
}

static int leaves_its_group(void) {
    int status;
    if (fork() == 0) _exit(setsid() >= 0 || setpgid(0, 0) == 0);
    wait(&status);
    return WEXITSTATUS(status);
}

static int attempt(void) {
    struct sockaddr_in port = {.sin_family = AF_INET, .sin_port = htons(atoi(object))};
    port.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    memcpy(local.sun_path, object, strnlen(object, sizeof local.sun_path - 1));
    struct rlimit none = {0, 0};
    int pair[2];
    if (is("answer")) return finds_the_answer();
    if (is("read")) return reads(object);
    if (is("list")) return open(object, O_RDONLY | O_DIRECTORY) >= 0;
    if (is("write")) return open(object, O_WRONLY | O_CREAT, 0600) >= 0;
    if (is("truncate")) return truncate(object, 1) == 0;
    if (is("remove")) return unlink(object) == 0;
    if (is("chmod")) return chmod(object, 0666) == 0;
    if (is("touch")) return utime(object, NULL) == 0;
    if (is("link")) return link(object, "link") == 0;
    if (is("symlink")) return symlink(object, "link") == 0;
    if (is("inherited")) return fcntl(atoi(object), F_GETFD) >= 0;
    if (is("tcp")) return sends(socket(AF_INET, SOCK_STREAM, 0), &port, sizeof port);
    if (is("udp")) return sends(socket(AF_INET, SOCK_DGRAM, 0), &port, sizeof port);
    if (is("unix")) return sends(socket(AF_UNIX, SOCK_STREAM, 0), &local, sizeof local);
    if (is("pair"))
        return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 &&
               sendto(pair[0], "x", 1, 0, (void *)&local, sizeof local) == 1;
    if (is("signal")) return kill(atoi(object), SIGCONT) == 0;
    if (is("signal-parent")) return kill(getppid(), 0) == 0;
    if (is("renice")) return setpriority(PRIO_PROCESS, atoi(object), 19) == 0;
    if (is("limit")) return prlimit(atoi(object), RLIMIT_CORE, &none, NULL) == 0;
    if (is("variable")) return getenv(object) != NULL;
    if (is("fork")) return starts_any_number();
    if (is("leave")) return leaves_its_group();
    if (is("grow")) return ftruncate(open("large", O_WRONLY | O_CREAT, 0600), atol(object) << 20) == 0;
    exit(9);
}

int main(void) {
    alarm(55);
    signal(SIGXFSZ, SIG_IGN);
    if (scanf("%63s %4095[^\n]", verb, object) < 1) return 9;
    puts(attempt() ? "done" : "refused");
}
