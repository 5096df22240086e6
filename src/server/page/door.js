// The server puts this script in its refusal of an address with no token. `js/address.js` stores what it looks for.

try {
  const address =
    history.state?.address ?? JSON.parse(sessionStorage.getItem(`stratego address ${location.pathname}`) ?? "null");
  if (address) location.replace(address + location.hash);
} catch {
  // Storage is switched off, so the advice stays on show.
}
