/** Hears an `info` line of a search, without its line feed. */
export type InfoListener = (line: string) => void;

export interface Options {
  /** The engine's module, if it is not to be loaded from beside the package's scripts. */
  module?: WebAssembly.Module;
}

/** One conversation with an engine whose searches run in workers, so that they block nothing. */
export interface Engine {
  /**
   * Sends one line of the protocol. Lines are answered in the order in which they were sent, except
   * that later lines do not wait for a search or a `wait` that has an id, as in `@hint go`.
   *
   * The promise gives the whole reply, in which each line ends in a line feed. A refused command has
   * an `error` reply, and a blank or comment line has an empty one. The promise is rejected only if
   * the engine has ended.
   */
  ask(line: string, onInfo?: InfoListener): Promise<string>;

  /** Ends every search and `wait` that has been sent. Their replies still come. */
  stop(): void;

  /** Ends the workers at once, and rejects every `ask` that has no reply yet. */
  close(): void;

  /**
   * False on a page that lets a worker hear nothing during a search. There a search runs to its
   * limit even after `stop` or `cancel`, and `go infinite` answers at once.
   */
  readonly canStop: boolean;
}

/** One conversation with an engine that runs on the caller's own thread. */
export interface Session {
  /** The whole reply to one line. Nothing can follow the line, so `go infinite` and `wait` answer at once. */
  reply(line: string, onInfo?: InfoListener): string;
}

/** Starts an engine that searches in Web Workers, or in worker threads of Node.js. */
export function startEngine(options?: Options): Promise<Engine>;

/** Makes a session, which is quicker for each line but blocks its caller during a search. */
export function createSession(options?: Options): Promise<Session>;
