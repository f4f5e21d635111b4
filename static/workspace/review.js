// Looking back: the list of answers, practice feedback, work done, and reporting a reference.
import { button, byId, config, el, fill, say, sentence, toast } from "./dom.js";
import { localTime } from "./dates.js";
import { kindOf } from "./kinds/registry.js";
import { layout } from "./questions.js";
import { fetchWorkDone, link, request, sync } from "./sync.js";
import { textBox } from "./typing.js";
import {
  answer,
  discard,
  distressingSources,
  history,
  latest,
  refusalWords,
  unsafe,
  work,
} from "./work.js";

const STATUSES = { sent: say("Sent"), unsent: say("Not sent yet"), refused: say("Refused") };

const criterionOf = (key) => config.criteria.find((criterion) => criterion.key === key);
const textOf = ({ screen, judgement }) =>
  (screen.writes && judgement.answers[0]?.text) || screen.slots[0].text;
const countOf = (given) => kindOf(criterionOf(given.criterion)).count(given);

const shownSlots = (screen) => [...new Set(layout.slotsOf(screen))].filter((slot) => slot !== null);
const prefixOf = (screen, slot) =>
  screen.slots.length > 1 ? `${layout.labelOf(screen, slot)}: ` : "";

function summary({ screen, judgement: { skip_reason, answers } }) {
  if (skip_reason) return say("Skipped");
  const inWords = (given) => {
    const value = given.not_applicable ? say("N/A") : countOf(given);
    return value == null ? given.text : `${criterionOf(given.criterion)?.name ?? ""} ${value}`;
  };
  const lines = shownSlots(screen).map((slot) => {
    const own = answers.filter((given) => given.slot === slot);
    return prefixOf(screen, slot) + own.map(inWords).join(" · ");
  });
  return lines.join("\n");
}

export function drawAnswers(onOpen) {
  const entries = new Map([...work.outbox.values()].map((entry) => [entry.judgement.item, entry]));
  const urgency = (item) => (entries.get(item.key)?.refusal ? 0 : 1);
  const hidden = distressingSources();
  const rows = history()
    .reverse()
    .sort((a, b) => urgency(a) - urgency(b))
    .map((item) => {
      const entry = entries.get(item.key);
      const status = entry ? (entry.refusal ? "refused" : "unsent") : "sent";
      const isLost = entry?.refusal === "unknown-item";
      const isShown = !hidden.has(item.screen.source);
      const dismiss = () =>
        discard(entry)
          .then(() => drawAnswers(onOpen))
          .then(link.onChange);
      return el(
        "li",
        { class: "card", "data-item": item.key },
        el("p", { class: `label ${status}` }, STATUSES[status]),
        entry?.refusal && el("p", { class: "problem" }, refusalWords(entry.refusal)),
        isShown && [
          sentence(item.screen.source, "source", "neighbour"),
          !config.side_by_side && sentence(textOf(item), "target", ""),
        ],
        el(
          "p",
          { class: "hint prose" },
          isShown ? summary(item) : say("Hidden, because you found it distressing."),
        ),
        el(
          "div",
          { class: "actions" },
          isLost ? button(say("Remove"), dismiss) : button(say("Change"), () => onOpen(item)),
          isShown &&
            canReport(item) &&
            button(say("Check the reference"), () => showReferences(item), {
              class: "button quiet",
            }),
        ),
      );
    });
  const list = byId("answer-list");
  // A list that is drawn again under a finger would lose the tap.
  if (rows.map((row) => row.outerHTML).join("") !== list.innerHTML) {
    const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
    fill(list, rows).querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  }
  byId("no-answers").hidden = rows.length > 0;
}

export const canReport = (item) =>
  config.shows_references && Boolean(item.judgement) && !item.screen.practice;

export async function showReferences(item) {
  await sync();
  let references;
  try {
    references = await request(`items/${item.key}/references/`);
  } catch (error) {
    return toast(
      error.status === 409
        ? say("Rate the other translations of this sentence first.")
        : say("This needs a connection."),
    );
  }
  if (!references.length) return toast(say("This sentence has no reference."));
  const shown = latest(item);
  const { judgement } = shown;
  let { comment } = judgement;
  const attributes = { id: "reference-comment", maxlength: config.longest_comment };
  fill(
    byId("reference-texts"),
    sentence(item.screen.source, "source", "neighbour"),
    references.map(({ text }) => sentence(text, "target")),
  );
  fill(
    byId("reference-box"),
    textBox(attributes, comment, (text) => (comment = text)),
  );
  const report = byId("report");
  report.textContent = judgement.reports_reference
    ? say("Withdraw my report")
    : say("Report it as wrong");
  const dialog = byId("references");
  let isReported = judgement.reports_reference;
  const save = async () => {
    dialog.onclose = document.onvisibilitychange = null;
    dialog.close();
    if (comment === judgement.comment && isReported === judgement.reports_reference) return;
    await answer(shown, { ...judgement, comment, reports_reference: isReported });
    if (unsafe().length) await sync();
    link.onChange();
    if (unsafe().length) scrollTo(0, 0);
    else toast(say("Saved. Thank you."));
    sync();
  };
  report.onclick = () => {
    isReported = !isReported;
    save();
  };
  // The comment is saved however the judge leaves: by Close, Escape, or hiding the page.
  dialog.onclose = document.onvisibilitychange = save;
  dialog.showModal();
}

export function drawFeedback({ screen, judgement }) {
  const { expected, text, text_my } = screen.practice;
  const rows = judgement.answers
    .filter((given) => expected[given.criterion])
    .map((given) => {
      const [low, high] = expected[given.criterion];
      const value = countOf(given);
      const scores = {
        given: value ?? say("N/A"),
        expected: low === high ? low : `${low}–${high}`,
      };
      const agrees = low <= value && value <= high;
      return el(
        "li",
        { class: agrees ? "notice good" : "notice warning" },
        prefixOf(screen, given.slot),
        el("strong", {}, `${criterionOf(given.criterion).name}: `),
        agrees
          ? say("You gave {given}, which agrees with the researcher.", scores)
          : say("You gave {given}. The researcher would give {expected}.", scores),
      );
    });
  const explanation = document.documentElement.lang === "my" ? text_my || text : text || text_my;
  fill(
    byId("feedback-body"),
    el(
      "div",
      { class: "card" },
      sentence(screen.source, "source", "neighbour"),
      shownSlots(screen).flatMap((slot) => [
        prefixOf(screen, slot),
        sentence(screen.slots[slot].text, "target"),
      ]),
    ),
    el("ul", { class: "plain" }, rows),
    explanation && el("p", { class: "prose" }, explanation),
  );
  return rows.length > 0 || Boolean(explanation);
}

export async function drawWorkDone() {
  const done = await fetchWorkDone();
  byId("receipt").hidden = !done;
  if (!done) return;
  byId("done-rated").textContent = done.rated;
  byId("done-skipped").textContent = done.skipped;
  byId("done-time").textContent = say("{count} min", {
    count: Math.ceil(done.active_seconds / 60),
  });
  byId("done-last").textContent = done.last_received_at ? localTime(done.last_received_at) : "–";
}
