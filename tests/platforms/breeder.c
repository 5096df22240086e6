// A bot for Windows that leaves a child behind, which shares its pipes and sleeps for ever.
//
//     breeder play    starts the sleeper, and then plays through stratego.exe
//     breeder crash   starts the sleeper, and then exits
//     breeder probe   succeeds if a sleeper is alive

#include <process.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

static const char *const ALIVE = "stratego-sleeper";

static BOOL is_sleeper_alive(void) {
    HANDLE mutex = OpenMutexA(SYNCHRONIZE, FALSE, ALIVE);
    return mutex != NULL && CloseHandle(mutex);
}

int main(int count, char **arguments) {
    const char *task = count > 1 ? arguments[1] : "";
    if (strcmp(task, "probe") == 0) return !is_sleeper_alive();
    if (strcmp(task, "sleep") == 0) {
        CreateMutexA(NULL, FALSE, ALIVE);
        Sleep(INFINITE);
    }

    _spawnl(_P_NOWAIT, arguments[0], "breeder", "sleep", NULL);
    while (!is_sleeper_alive()) Sleep(10);
    if (strcmp(task, "play") == 0) return (int)_spawnl(_P_WAIT, "stratego.exe", "stratego", NULL);
    fputs("the breeder gives up\n", stderr);
    return 7;
}
