// Two friends at a small table.

export const KEYS = "size=5x5 homerows=1 lakes=off army=139BF";
export const RED = { a1: "marshal", b1: "colonel", c1: "scout", d1: "bomb", e1: "flag" };
export const BLUE = { a5: "flag", b5: "scout", c5: "colonel", d5: "marshal", e5: "bomb" };

export async function play(player, from, to) {
  await player.sees("#headline-title", "Your move");
  await player.move(from, to);
}

/** Ann opens a table, and Bob comes to its welcome. */
export async function invite(red, arrive) {
  await red.start({ mode: "link", ruleset: "classic", keys: KEYS, name: "Ann" });
  return arrive(await red.page.inputValue("#invite-link"));
}

/** Begins a game between Ann and Bob, and returns Bob. */
export async function seatTwo(red, arrive) {
  const blue = await (await invite(red, arrive)).takeSeat("Bob");
  await Promise.all([red.place(RED), blue.place(BLUE)]);
  for (const player of [red, blue]) await player.press("Ready for battle");
  return blue;
}
