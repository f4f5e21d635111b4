// Remembers who joined from this device, so that opening the link again takes no second place.
import { localTime } from "./dates.js";
import { preference, setPreference } from "./preferences.js";

const name = `joined-${location.pathname}`;
const { join, back } = document.forms;
const joined = preference(name)?.split(",") ?? [];

// Each person is known by the time at which they joined, since several may share a phone.
for (const entry of back ? joined : []) {
  const [visitor, time] = entry.split(" ");
  const button = back.querySelector("template").content.firstElementChild.cloneNode(true);
  button.value = visitor;
  button.querySelector("small").append(time ? localTime(+time) : "");
  button.querySelector("small").hidden = !time;
  back.querySelector(".stack").append(button);
  back.hidden = false;
}

join?.addEventListener("submit", () => {
  // A participant is known by their id. This device's secret only keeps their link the same.
  if (join.participant && joined.length && !join.shared.checked)
    [join.visitor.value] = joined.at(-1).split(" ");
  const { value } = join.visitor;
  const others = joined.filter((entry) => !entry.startsWith(value));
  if (!join.shared.checked) setPreference(name, [...others, `${value} ${Date.now()}`].join());
});

// A page that Back brings from memory would give the next person the same secret, and so the work.
addEventListener("pageshow", (event) => event.persisted && location.reload());
