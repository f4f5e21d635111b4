// Shows a paid participant's completion code and address, once the server has sent them.
import { byId } from "../dom.js";

const card = byId("completion");

addEventListener("synced", ({ detail: { completion } }) => {
  card.hidden = !completion;
  if (!completion) return;
  const code = card.querySelector("code");
  // Writing it again would undo a selection that was made to copy it.
  if (code.textContent !== completion.code) code.textContent = completion.code;
  byId("completion-code").hidden = !completion.code;
  Object.assign(byId("completion-link"), { hidden: !completion.url, href: completion.url });
});
