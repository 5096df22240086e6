/* Preloaded into a server, this makes each sync fail while the working folder has a file named "failing". */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int file) {
    if (access("failing", F_OK) == 0) {
        errno = EIO;
        return -1;
    }
    return (int)syscall(SYS_fsync, file);
}

int fdatasync(int file) { return fsync(file); }
