// The links of a table.

import { site } from "../shelf.js";
import { Remote } from "../sitting/remote.js";
import { confirm, fill, find, onClick, typed, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

const LINKS = ["invite", "watch", "seat"];
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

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
      write("copied", isCopied ? "Copied." : "The link is selected: copy it by hand.");
    });
  }
  onClick("invite-anew", () => app.use(inviteAnew));
}

/** @param {Sitting} sitting */
async function inviteAnew(sitting) {
  const detail = "The old link stops working, and whoever took it loses the seat.";
  if (sitting instanceof Remote && (await confirm("Make a new invitation?", "Make it", detail))) sitting.inviteAnew();
}

/** @param {Sitting} sitting */
export function drawInvitation(sitting) {
  const { ticket } = sitting.note;
  const remote = sitting instanceof Remote ? sitting : null;
  find("from-position").hidden = !remote?.beganFromPosition || sitting.isOver;
  const card = typed("invitation", HTMLDetailsElement);
  card.hidden = !ticket || sitting.seat === "public";
  if (!ticket || card.hidden) return;
  const mayInvite = Boolean(ticket.invite && remote?.mayInviteAnew);
  const isWanted = mayInvite && !ticket.isTaken;
  // Links are put together here, since the server's address may have changed since they were made.
  /** @type {Record<string, string | false | undefined>} */
  const links = {
    invite: isWanted && `${site.base}/${ticket.invite}/`,
    watch: ticket.watch && `${site.base}/${ticket.watch}/`,
    seat: site.access === "link" && `${location.origin}${location.pathname}#key=${ticket.key}`,
  };
  for (const name of LINKS) {
    const field = typed(`${name}-link`, HTMLInputElement);
    find(`${name}-row`).hidden = !links[name];
    if (field.value !== links[name]) field.value = links[name] || "";
  }
  find("invite-anew").hidden = !mayInvite;
  find("local-only").hidden = !ticket.watch || !LOOPBACK.test(new URL(site.base).hostname);
  // It opens and closes by itself only at a change, so that it stays as the player has left it.
  fill(find("invitation-title"), [isWanted, ticket.key, ticket.invite], () => {
    card.open = isWanted;
    write("copied", "");
    return [isWanted ? "Invite your friend" : "Links"];
  });
}
