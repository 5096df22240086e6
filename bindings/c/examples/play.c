// Sets up a game, watches the computer think, stops it, and plays the move that it found.

#include <stdio.h>
#include <stdlib.h>

#include "stratego.h"

// Waits for the next reply, and skips the info lines before it.
static const char *next_reply(StrategoSession *session) {
    const char *text;
    StrategoStatus status;
    do {
        status = stratego_read(session, -1, &text);
    } while (status == STRATEGO_INFO);
    if (status != STRATEGO_OK) {
        fprintf(stderr, "the session failed with status %d\n", status);
        exit(EXIT_FAILURE);
    }
    return text;
}

static const char *ask(StrategoSession *session, const char *line) {
    stratego_send(session, line);
    return next_reply(session);
}

int main(void) {
    StrategoSession *session = stratego_new();
    if (session == NULL) return EXIT_FAILURE;

    ask(session, "newgame classic");
    ask(session, "setup red auto");
    ask(session, "setup blue auto");

    // A game's main loop would read with a timeout of 0, once in each frame.
    stratego_send(session, "go infinite");
    const char *text;
    if (stratego_read(session, -1, &text) == STRATEGO_INFO) fputs(text, stdout);
    stratego_stop(session);

    char move[16], command[32];
    if (sscanf(next_reply(session), "bestmove %15s", move) != 1) return EXIT_FAILURE;
    snprintf(command, sizeof command, "move %s", move);
    fputs(ask(session, command), stdout);

    stratego_free(session);
    return EXIT_SUCCESS;
}
