import { say } from "../dom.js";
import { points } from "../widgets/points.js";
import { KINDS } from "./registry.js";

function widget(question) {
  const maximum = question.screen.slots.length;
  const labels = [{ value: 1, label: say("Best") }];
  if (maximum > 1) labels.push({ value: maximum, label: say("Worst") });
  return points({ ...question, criterion: { ...question.criterion, minimum: 1, maximum, labels } });
}

KINDS.rank = { widget, needsAction: true };
