// The library as an engine on stdin and stdout, so that `stratego test` can run transcripts through it.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "stratego.h"

// How many lines stdin had. It is below zero until the input ends.
static atomic_long line_count = -1;

static void *send_input(void *session) {
    char *line = NULL;
    size_t capacity = 0;
    long sent = 0;
    while (getline(&line, &capacity, stdin) >= 0 && stratego_send(session, line) == STRATEGO_OK) sent++;
    free(line);

    // The end of input means what quit does.
    line_count = sent;
    stratego_send(session, "quit");
    return NULL;
}

int main(void) {
    StrategoSession *session = stratego_new();
    pthread_t sender;
    if (session == NULL || pthread_create(&sender, NULL, send_input, session) != 0) return EXIT_FAILURE;

    const char *text;
    StrategoStatus status;
    long replies = 0;
    while ((status = stratego_read(session, -1, &text)) >= 0) {
        // The reply to that last quit is not for the client.
        if (replies != line_count) fputs(text, stdout);
        fflush(stdout);
        if (status == STRATEGO_OK) replies++;
    }

    pthread_join(sender, NULL);
    stratego_free(session);
    return status == STRATEGO_ENDED ? EXIT_SUCCESS : EXIT_FAILURE;
}
