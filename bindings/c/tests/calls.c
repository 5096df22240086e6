// What the header promises of each call. It is built as C and as C++.

#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "stratego.h"

static void send_line(StrategoSession *session, const char *line) {
    assert(stratego_send(session, line) == STRATEGO_OK);
}

static const char *next_reply(StrategoSession *session) {
    const char *text;
    StrategoStatus status;
    while ((status = stratego_read(session, -1, &text)) == STRATEGO_INFO) assert(strstr(text, "info"));
    assert(status == STRATEGO_OK);
    return text;
}

static void expect(StrategoSession *session, const char *start) {
    assert(strncmp(next_reply(session), start, strlen(start)) == 0);
}

// Red has only one move, as these rules allow no pass.
static StrategoSession *new_game(void) {
    StrategoSession *session = stratego_new();
    send_line(session, "newgame classic");
    expect(session, "waiting red blue\nok\n");
    send_line(session, "setposition red a1=r4 b1=rF j10=b4 i10=bF");
    expect(session, "turn red\nok\n");
    return session;
}

static void null_is_refused(void) {
    StrategoSession *session = stratego_new();
    const char *text = NULL;
    assert(stratego_send(NULL, "isready") == STRATEGO_NULL);
    assert(stratego_send(session, NULL) == STRATEGO_NULL);
    assert(stratego_read(NULL, 0, &text) == STRATEGO_NULL && *text == '\0');
    assert(stratego_read(session, 0, NULL) == STRATEGO_NULL);
    assert(stratego_stop(NULL) == STRATEGO_NULL);
    stratego_free(NULL);
    stratego_free(session);
}

static void each_line_gets_one_reply(void) {
    StrategoSession *session = stratego_new();
    send_line(session, "# a comment");
    send_line(session, "tag Event \xff");
    send_line(session, "isready\nquit");
    send_line(session, "isready\r\n");
    assert(*next_reply(session) == '\0');
    expect(session, "error syntax");
    expect(session, "error syntax");
    expect(session, "readyok\nok\n");

    const char *text;
    assert(stratego_read(session, 0, &text) == STRATEGO_TIMEOUT && *text == '\0');
    assert(stratego_read(session, 5, &text) == STRATEGO_TIMEOUT);
    stratego_free(session);
}

static void a_stop_ends_earlier_searches_only(void) {
    StrategoSession *session = new_game();
    send_line(session, "go infinite");
    send_line(session, "perft 9000");
    assert(stratego_stop(session) == STRATEGO_OK);
    send_line(session, "wait");
    expect(session, "bestmove a1a2\nok\n");
    expect(session, "error limit");

    const char *text;
    assert(stratego_read(session, 50, &text) == STRATEGO_TIMEOUT);
    send_line(session, "stop");
    expect(session, "turn red");
    expect(session, "ok\n");
    stratego_free(session);
}

static void a_command_with_an_id_holds_up_no_other(void) {
    StrategoSession *session = new_game();
    send_line(session, "@think go infinite");
    send_line(session, "@drop play movetime 1000000");
    send_line(session, "@news wait");
    send_line(session, "");
    send_line(session, "@think quit");
    send_line(session, "@ask isready");
    assert(*next_reply(session) == '\0');
    expect(session, "@think error id-in-use");
    expect(session, "@ask readyok\n@ask ok\n");

    send_line(session, "cancel @drop");
    expect(session, "@drop error cancelled");
    expect(session, "ok\n");
    send_line(session, "stop @news");
    expect(session, "@news turn red\n@news ok\n");
    expect(session, "ok\n");
    assert(stratego_stop(session) == STRATEGO_OK);
    expect(session, "@think bestmove a1a2\n@think ok\n");

    // It is freed in this search.
    send_line(session, "@think go infinite");
    send_line(session, "isready");
    expect(session, "readyok");
    stratego_free(session);
}

static void a_full_queue_ends_an_endless_search(void) {
    StrategoSession *session = new_game();
    send_line(session, "go infinite");
    for (int count = 0; count < 10000; count++) send_line(session, "isready");
    expect(session, "bestmove a1a2");
    stratego_free(session);
}

static void quit_ends_the_session(void) {
    StrategoSession *session = new_game();
    send_line(session, "go infinite");
    send_line(session, "quit");
    assert(stratego_send(session, "isready") == STRATEGO_ENDED);
    expect(session, "bestmove a1a2");
    expect(session, "ok\n");

    const char *text;
    assert(stratego_read(session, -1, &text) == STRATEGO_ENDED);
    assert(stratego_read(session, -1, &text) == STRATEGO_ENDED && *text == '\0');
    stratego_free(session);
}

static void sessions_are_apart_and_can_be_freed_in_a_search(void) {
    StrategoSession *thinker = stratego_new(), *other = new_game();
    const char *lines[] = {"setoption Threads 2", "setup red auto", "setup blue auto"};
    for (size_t index = 0; index < sizeof lines / sizeof *lines; index++) {
        send_line(thinker, lines[index]);
        assert(strstr(next_reply(thinker), "ok\n"));
    }
    send_line(thinker, "go infinite");
    send_line(thinker, "go movetime 1000000");
    const char *text;
    assert(stratego_read(thinker, -1, &text) == STRATEGO_INFO);

    send_line(other, "move a1a2");
    expect(other, "moved red a1 a2\n");
    stratego_free(thinker);
    stratego_free(other);
}

int main(void) {
    // This comes first, so that its helper thread has gone before valgrind looks for leaks.
    sessions_are_apart_and_can_be_freed_in_a_search();
    null_is_refused();
    each_line_gets_one_reply();
    a_stop_ends_earlier_searches_only();
    a_command_with_an_id_holds_up_no_other();
    a_full_queue_ends_an_endless_search();
    quit_ends_the_session();
    return 0;
}
