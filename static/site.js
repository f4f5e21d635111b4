// Small conveniences for researchers' pages, switched on by data attributes.

const POLL_MS = 1000;

// Reloading would lose what was typed, and cancel a link or a form that is on its way.
let isInUse = false;
for (const type of ["input", "beforeunload"]) addEventListener(type, () => (isInUse = true));

document.addEventListener("change", ({ target }) => {
  target.closest("form[data-auto-submit]")?.requestSubmit();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else isInUse = true;
});

document.addEventListener("click", async ({ target }) => {
  // Safari on phones has no beforeunload.
  if (target.closest("a[href]")) isInUse = true;
  if (target.closest("[data-back]")) history.back();
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = button.previousElementSibling;
  field.select();
  // Pages on plain HTTP have no clipboard API.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  const label = button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
});

async function follow(row) {
  const response = await fetch(row.dataset.job).catch(() => null);
  if (response?.status === 404) return finished(row);
  if (response?.ok) {
    const job = await response.json();
    if (!["queued", "running"].includes(job.state)) return finished(row);
    row.querySelector("[data-message]").textContent = job.message;
    if (job.total) {
      Object.assign(row.querySelector("progress"), { max: job.total, value: job.done });
      row.querySelector("[data-count]").textContent =
        `${job.done.toLocaleString()} of ${job.total.toLocaleString()}`;
    }
  }
  setTimeout(follow, POLL_MS, row);
}

function reload() {
  location.replace(location.pathname + location.search);
}

function finished(row) {
  if (!isInUse) return reload();
  row.querySelector("progress").remove();
  row.querySelector("[data-count]").textContent = "Ended. Reload to see the result.";
}

function stopWaiting(notice) {
  if (!isInUse) return reload();
  for (const line of notice.querySelectorAll("p")) line.hidden = !line.hidden;
}

for (const notice of document.querySelectorAll("[data-waiting]"))
  setTimeout(stopWaiting, POLL_MS, notice);
for (const row of document.querySelectorAll("[data-job]")) setTimeout(follow, POLL_MS, row);
