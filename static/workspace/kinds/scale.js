import { points } from "../widgets/points.js";
import { slider } from "../widgets/slider.js";
import { KINDS } from "./registry.js";

const MOST_BUTTONS = 11;

function widget(question) {
  const { minimum, maximum } = question.criterion;
  return maximum - minimum < MOST_BUTTONS ? points(question) : slider(question);
}

KINDS.scale = { widget, needsAction: true };
