// Finding hidden ranks in what a browser has received.

/**
 * The replies that give one of a side's ranks away, which the events of play alone may do.
 * They are judged by kind, so that a new kind of reply fails here until someone has looked at it.
 */
export function leaks(lines, side) {
  const ofRules = "done|hello|rules|battles|changed|status|clock|open|join|invite|error|ready|table";
  const ofPlay = "legal|captured|events|move|play|wait|odds|beliefs|analyse|info|checksetup";
  return lines.filter((line) => {
    const reply = JSON.parse(line);
    if (reply.type === "setup") return reply.side === side && !/^[?./]+$/.test(reply.rows);
    if (reply.type === "record") return reply.lines.some((it) => RegExp(`^setup ${side} (?!hidden [?./]+$)`).test(it));
    if (reply.type === "position") return reply.pieces.some((it) => it.side === side && it.rank && !it.revealed);
    return !RegExp(`^(${ofRules}|${ofPlay})$`).test(reply.type);
  });
}

/** The lines up to the first that has the result, and those after it. */
export function splitAtResult(lines) {
  const end = lines.findIndex((line) => line.includes('"state":"result"')) + 1;
  return [lines.slice(0, end), lines.slice(end)];
}
