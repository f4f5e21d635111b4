// On a wide screen, the segments of a passage are rated as the rows of one page.
import { el, say } from "../dom.js";
import { layout } from "../questions.js";
import { queue } from "../work.js";

/** A segment is on a page only once, or a control or a repeat would stand beside its twin. */
layout.pageOf = (item) => {
  const { page } = item.screen;
  if (page == null || item.judgement || !matchMedia("(min-width: 58rem)").matches) return [item];
  const rows = new Map([[item.screen.row, item]]);
  for (const other of queue()) {
    const isOnPage = other.passage === item.passage && other.screen.page === page;
    if (isOnPage && !other.judgement && !rows.has(other.screen.row))
      rows.set(other.screen.row, other);
  }
  return [...rows.values()].sort((a, b) => a.screen.row - b.screen.row);
};

/** Each row has its own comment and Skip. `onEnter` is called whenever the judge works in it. */
layout.addTools = (row, commentBox, hasComment, onEnter) => {
  const summary = el("summary", {}, say("Add a comment"));
  const skip = { type: "button", class: "button quiet", "data-action": "skip" };
  const comment = el("details", { open: hasComment }, summary, commentBox);
  row.firstChild.append(el("div", { class: "extras" }, comment, el("button", skip, say("Skip"))));
  row.classList.add("of-page");
  for (const type of ["focusin", "pointerdown", "click"]) row.addEventListener(type, onEnter, true);
};
