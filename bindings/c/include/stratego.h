// The Stratego engine as a library. docs/c.md explains it, and protocol.md the lines that it speaks.
// cbindgen makes this file from src/lib.rs: run `UPDATE_HEADER=1 cargo test` after a change there.

#ifndef STRATEGO_H
#define STRATEGO_H

#include <stdint.h>

// What came of a call. The values below zero are failures.
typedef enum StrategoStatus {
  // The call did its work. After `stratego_read`, the text is a whole reply.
  STRATEGO_OK = 0,
  // The text is an `info` line of a search, whose reply is still to come.
  STRATEGO_INFO = 1,
  // There was nothing to read in the time allowed.
  STRATEGO_TIMEOUT = 2,
  // The session has had a `quit`. It takes no more lines, and has no reply after that one.
  STRATEGO_ENDED = -1,
  // An argument was NULL.
  STRATEGO_NULL = -2,
  // The engine met a fault of its own. The session can only be freed.
  STRATEGO_FAILED = -3,
} StrategoStatus;

// One conversation with the engine, which answers on a thread of its own.
//
// Any thread may send to it or stop it at any time, but only one at a time may read.
typedef struct StrategoSession StrategoSession;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes a session, as if after `newgame`. Returns NULL if its thread cannot be started.
struct StrategoSession *stratego_new(void);

// Sends one line of UTF-8, with or without its line feed, and returns at once.
//
// Each line gets exactly one reply. That of a blank or comment line is empty. Replies come in
// order, except that later lines do not wait for a search or a `wait` that has an id.
//
// # Safety
// The session must not have been freed, and the line must end in a zero byte. It is copied.
enum StrategoStatus stratego_send(struct StrategoSession *session, const char *line);

// Points `*text` at the next reply or `info` line. Each line of the text ends in a line feed.
//
// It waits for at most `timeout_ms` milliseconds, or without limit if that is below zero. If the
// status is neither `STRATEGO_OK` nor `STRATEGO_INFO`, the text is empty.
//
// # Safety
// The session must not have been freed. It owns the text, which lasts until its next
// `stratego_read` or its `stratego_free`.
enum StrategoStatus stratego_read(struct StrategoSession *session,
                                  int32_t timeout_ms,
                                  const char **text);

// Ends every search and `wait` that has been sent, and returns at once. Their replies still come.
//
// It does what the line `stop` does, but has no reply of its own.
//
// # Safety
// The session must not have been freed.
enum StrategoStatus stratego_stop(struct StrategoSession *session);

// Stops any search, drops the lines that still wait, and frees the session. NULL is ignored.
//
// # Safety
// No other call on the session may be running, and none may follow.
void stratego_free(struct StrategoSession *session);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* STRATEGO_H */
