// Saves the outbox as a file, which `annotation/offline/answer_files.py` reads.
import { config, el, say, toast } from "./dom.js";
import { sign } from "./signing.js";
import { consent, outgoing, token } from "./sync.js";
import { entries } from "./work.js";

/** The answers stay in the outbox, since only a receipt shows that they have arrived. */
export function saveAnswerFile() {
  const judgements = entries().map((entry) => outgoing(entry.judgement));
  const { campaign, pseudonym } = config;
  const body = JSON.stringify({ campaign, judge: pseudonym, ...consent(), judgements });
  // Phones refuse to send an unknown type of file by Bluetooth.
  const file = new Blob([`Daing answers ${sign(token, body)}\n${body}`], { type: "text/plain" });
  const name = `${pseudonym}.txt`;
  el("a", { href: URL.createObjectURL(file), download: name }).click();
  // A page is not told when its download is ignored.
  toast(say("Look for {name} in your downloads. Some chat apps cannot save files.", { name }));
}
