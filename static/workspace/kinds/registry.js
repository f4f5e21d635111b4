// The kinds of criterion, by their names on the server. Each kind's module adds its own.
//
// A kind's `widget({ criterion, name, answer, set, screen, slot, nodes })` is called once for each
// translation on a screen. `name` is for its inputs, `answer` is what it last set, and `nodes` show
// the `source` and the `translation`. It returns its own `nodes`, and calls `set` with the answer's
// field, such as { value: 3 }, or with null. It may also return `press(key)` for shortcuts, `first`
// for the node to focus, `unanswered` for the words that ask for an answer, `problem()` for what
// stops the judge from moving on, and `doubt()` for what they must confirm first. A kind that
// `writes` is asked alone, on the screens that say so, and a kind's `notes(screen)` stand above
// every screen's questions.
import { say } from "../dom.js";

export const KINDS = {};

// A kind may replace any of these.
const DEFAULTS = {
  // The number that stands for an answer in the judge's list and in practice feedback.
  count: (answer) => answer.value,
  // It has no answer until the judge gives one, so a screen that has it cannot be passed unseen.
  needsAction: false,
  // It gets the keyboard's focus on a new screen, even if it has an answer.
  alwaysTakesFocus: false,
  // A key that answers the question before it moves the focus past it.
  isPassedOverByKeys: false,
  keysHint: say("Number keys answer, and Enter moves on. The menu lists every key."),
};

export const kindOf = (criterion) => ({ ...DEFAULTS, ...KINDS[criterion?.kind] });
