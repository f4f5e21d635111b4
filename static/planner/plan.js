// Keeps the proposal in step with the form.

const PAUSE_MS = 300;
const form = document.getElementById("plan");
let timer;
let latest = 0;

async function refresh() {
  const asked = ++latest;
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(location.href, { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const fresh = page.getElementById("proposal");
  if (fresh && asked === latest)
    document.getElementById("proposal").replaceChildren(...fresh.childNodes);
}

function refreshSoon() {
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
}

form.addEventListener("input", refreshSoon);
form.addEventListener("submit", () => clearTimeout(timer));
