// Copy, paste, Enter: the keyboard loop for collecting translations from another site.

let toCopy = null;

// Unlike the clipboard API, this finishes before the page is left and works on plain HTTP.
function copy(text) {
  toCopy = text;
  document.execCommand("copy");
  toCopy = null;
}

function putOnClipboard(event, text) {
  event.clipboardData.setData("text/plain", text);
  event.preventDefault();
}

document.addEventListener("copy", (event) => {
  if (toCopy !== null) putOnClipboard(event, toCopy);
});

// Every move copies the source that it leads to, or another segment's would be translated.
for (const link of document.querySelectorAll("a[data-source]")) {
  link.addEventListener("click", () => link.dataset.source && copy(link.dataset.source));
}

function enhance(form) {
  const box = form.elements.translation;
  const source = document.getElementById("source").textContent;
  const status = document.getElementById("status");
  let doubted = null;

  document.addEventListener("copy", (event) => {
    const hasSelection = String(getSelection()) || box.selectionStart !== box.selectionEnd;
    if (toCopy === null && !hasSelection) putOnClipboard(event, source);
    if (event.defaultPrevented) status.textContent = "Copied.";
  });

  document.getElementById("copy").addEventListener("click", () => {
    copy(source);
    box.focus();
  });

  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const link = event.altKey && { ArrowDown: "skip", ArrowUp: "back" }[event.key];
    if (link) document.getElementById(link)?.click();
    else if (event.key === "Enter" && !event.shiftKey) form.requestSubmit();
    else return;
    event.preventDefault();
  });

  function copyFollowing() {
    const following = document.getElementById("skip").dataset.source;
    if (following) copy(following);
  }

  // A copy that failed on either side leaves one of these two to be pasted.
  function doubtAbout(text) {
    if (text === source.trim()) return "This is the source itself.";
    if (text === form.dataset.previous) return "This is the previous segment's translation.";
    return null;
  }

  form.addEventListener("submit", (event) => {
    const text = box.value.trim();
    if (event.submitter?.name === "nothing") return copyFollowing();
    if (!text) return;
    const doubt = text !== doubted && text !== box.defaultValue && doubtAbout(text);
    if (!doubt) return copyFollowing();
    event.preventDefault();
    doubted = text;
    status.textContent = `${doubt} If that is right, save again.`;
    box.select();
  });
}

const form = document.getElementById("step");
if (form) enhance(form);
