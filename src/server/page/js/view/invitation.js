// The links of a table.

import { ROOT } from "../address.js";
import { t } from "../messages.js";
import { site } from "../shelf.js";
import { Remote } from "../sitting/remote.js";
import { preferences } from "../storage.js";
import { clockOf } from "../words.js";
import { confirm, fill, find, onClick, typed, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

const LINKS = ["invite", "watch", "seat"];
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const nameField = typed("own-name", HTMLInputElement);

/** @param {App} app */
export function listenToInvitation(app) {
  for (const name of LINKS) {
    onClick(`copy-${name}`, async () => {
      const field = typed(`${name}-link`, HTMLInputElement);
      field.select();
      // A page on plain http has no clipboard, unless it is this machine's.
      const isCopied = navigator.clipboard
        ? await navigator.clipboard.writeText(field.value).then(
            () => true,
            () => false,
          )
        : document.execCommand("copy");
      write("copied", t(isCopied ? "links.copied" : "links.selected"));
    });
  }
  onClick("invite-anew", () => app.use(inviteAnew));
  find("rename").addEventListener("submit", (event) => {
    event.preventDefault();
    const name = nameField.value.trim();
    preferences.change({ name });
    app.use((it) => it instanceof Remote && it.rename(name));
  });
}

/** @param {Sitting} sitting */
async function inviteAnew(sitting) {
  if (!(sitting instanceof Remote)) return;
  if (await confirm(t("links.anew-question"), t("links.anew-yes"), t("links.anew-detail"))) sitting.inviteAnew();
}

/** @param {Sitting} sitting */
export function drawInvitation(sitting) {
  const { ticket } = sitting.note;
  const card = typed("invitation", HTMLDetailsElement);
  find("from-position").hidden = !(sitting instanceof Remote && sitting.beganFromPosition) || sitting.isOver;
  card.hidden = !(sitting instanceof Remote) || sitting.seat === "public";
  if (!ticket || !(sitting instanceof Remote) || sitting.seat === "public" || !sitting.opponent) return;
  const { table, clocks, seat, opponent, isInvitationOpen, isOver, mayInviteAnew } = sitting;
  const isFree = table[opponent].free;
  const isWanted = isFree && !isOver && Boolean(ticket.invite);
  // Links are put together here, since the server's address may have changed since they were made.
  /** @type {Record<string, string | false | undefined>} */
  const links = {
    invite: ticket.invite && (!isFree || (isWanted && isInvitationOpen)) && `${site.base}/${ticket.invite}/`,
    watch: ticket.watch && `${site.base}/${ticket.watch}/`,
    seat: site.access === "link" && `${ROOT}#key=${ticket.key}`,
  };
  write("invite-label", isFree ? t("links.invite") : t("links.taken", { who: sitting.who(opponent) }));
  card.classList.toggle("wanted", isWanted);
  find("invite-cancelled").hidden = !isWanted || isInvitationOpen;
  const patience = t(clocks?.control ? "terms.patience-clock" : "terms.patience", { time: table.patience });
  write("terms", `${clockOf(clocks?.control ?? null)}. ${patience}`);
  const name = table[seat].name ?? "";
  if (nameField.defaultValue !== name) nameField.value = nameField.defaultValue = name;
  for (const name of LINKS) {
    const field = typed(`${name}-link`, HTMLInputElement);
    find(`${name}-row`).hidden = !links[name];
    if (field.value !== links[name]) field.value = links[name] || "";
  }
  find("invite-anew").hidden = !mayInviteAnew;
  find("local-only").hidden = !ticket.watch || !LOOPBACK.test(new URL(site.base).hostname);
  // It opens and closes by itself only at a change, so that it stays as the player has left it.
  fill(find("invitation-title"), [isWanted, ticket.key, ticket.invite], () => {
    card.open = isWanted;
    write("copied", "");
    return [t(isWanted ? "links.invite-title" : "links.title")];
  });
}
