// The inbox's opened issue: the reply and its draft, findings that open in place, images, completion and the selection.
// It builds on keys.js, which swaps pages in and then says "arrived".

const DRAFT_DAYS = 30;
const MAX_OPTIONS = 8;
const selections = new Map(); // by the path of each repository's inbox
let selection = new Map(); // this repository's: from an issue's number to its row's `data-row`, which says how it was seen

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  }, true);
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

async function fill(part, url, options) {
  part.replaceChildren(element("p", { className: "muted small", textContent: "Loading…" }));
  try {
    part.replaceChildren(...(await fetchPage(url, options))[0].body.childNodes);
    return true;
  } catch (error) {
    part.firstChild.textContent = error.message;
  }
}

// The bar of answers may wrap, and the reply box and the findings must stay clear of it.
const barWatcher = new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty("--bar", `${target.offsetHeight}px`));
addEventListener("arrived", () => {
  barWatcher.disconnect();
  document.querySelectorAll(".inbox .actions").forEach((bar) => barWatcher.observe(bar));
});

// The reply. Each issue has its own draft, and so has each selection. A draft that was sent is kept too, and comes back
// if its answer is undone or refused.

const replyBox = () => document.querySelector("#words");

const draftKey = () => (selection.size ? selection.draft : replyBox().dataset.draft);
const selectionDrafts = () => replyBox().dataset.draft.replace(/\d+$/, "selection "); // how their keys begin
const isUnsent = (draft) => !replyBox().dataset.sent.split(" ").includes(draft.sent);

function keepDraft(text, sent, key = draftKey(), rows = [...selection.values()]) {
  if (text) localStorage.setItem(key, JSON.stringify({ text, sent, rows, at: Date.now() }));
  else localStorage.removeItem(key);
}

function showDraft() {
  const draft = JSON.parse(localStorage.getItem(draftKey()));
  replyBox().value = draft && isUnsent(draft) ? draft.text : "";
  showPreview(false);
}

function forgetDrafts(before) {
  for (const [key, draft] of Object.entries(localStorage)) {
    if (key.startsWith("draft ") && JSON.parse(draft).at < before) localStorage.removeItem(key);
  }
}

addEventListener("DOMContentLoaded", () => forgetDrafts(Date.now() - DRAFT_DAYS * 864e5));
on("submit", "[action='/review/logout']", () => forgetDrafts(Infinity));
on("input", "#words", (box) => {
  showPreview(false);
  keepDraft(box.value);
});

addEventListener("answered", ({ detail: { given, fields } }) => {
  if (!fields?.has("selected")) return fields?.get("text") && keepDraft(fields.get("text"), given, replyBox().dataset.draft, []);
  if (/label|assign/.test(fields.get("answer"))) return;
  keepDraft(fields.get("text") ?? replyBox().value, given, selection.draft, fields.get("selected").split(" "));
  selection.clear();
});

// A menu may cover the reply box, so the one that sends the reply quotes it.
on("click", ".menu > summary", ({ parentElement }) => parentElement.querySelector("blockquote.with-reply")?.replaceChildren(replyBox().value));

on("click", "#to-reply", (_, event) => {
  event.preventDefault();
  leaveField();
  replyBox().focus();
});

on("click", "[data-cite]", ({ dataset: { cite } }) => {
  const box = replyBox();
  const before = box.value.slice(0, box.selectionStart);
  const gap = cite.includes("\n") ? /(^|\n\n)$/.test(before) ? "" : "\n\n" : /(^|[\s(])$/.test(before) ? "" : " ";
  box.focus();
  document.execCommand("insertText", false, gap + cite); // unlike setting the value, this can be undone
});

on("click", "#previewing", (button) => showPreview(button.ariaPressed !== "true"));

function showPreview(isShown) {
  const [preview, { form }] = [document.querySelector("#preview"), replyBox()];
  document.querySelector("#previewing").ariaPressed = isShown;
  preview.hidden = !isShown;
  if (isShown) fill(preview, preview.dataset.source, { method: "POST", body: new URLSearchParams(new FormData(form)) });
}

// Findings and images.

on("toggle", ".found > li > details", async (finding, event) => {
  if (event.target !== finding || !finding.open) return;
  const peek = finding.querySelector(".peek");
  if (!document.activeElement.matches(FIELD)) peek.focus({ preventScroll: true });
  finding.dataset.filled ||= (await fill(peek, finding.dataset.source)) ?? "";
  if (finding.open) finding.parentElement.scrollIntoView({ block: "nearest" });
});

on("click", "#open-next", () => {
  const findings = [...document.querySelectorAll(".found > li > details")];
  const place = findings.findIndex((each) => each.open);
  findings.forEach((each, index) => (each.open = index === place + 1));
});

// The frame has a content policy of its own, so this page's need not allow any outside host.
on("click", ".markdown a.image[href]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link.className = "";
  const source = `/review/image?${new URLSearchParams({ src: link.href })}`;
  const frame = element("iframe", { src: source, title: link.textContent, sandbox: "allow-same-origin" });
  frame.addEventListener("load", () => {
    const image = frame.contentDocument?.querySelector("img");
    if (image?.naturalWidth) frame.height = image.height;
    else frame.replaceWith(element("span", { className: "muted", textContent: " did not load here. Click again for a new tab." }));
  });
  link.after(frame);
});

// Completion of labels and logins. What the issue has already is taken off, as is a name typed after a minus.

on("focusin", "[data-choices]", async (field) => {
  if (field.choices) return;
  field.removeAttribute("list");
  field.choices = fetch(field.dataset.choices).then((response) => response.json()).catch(() => null);
  field.form.append(element("div", { id: `${field.ariaLabel}-options`, role: "listbox", ariaLabel: field.ariaLabel }));
  Object.assign(field, { role: "combobox", ariaExpanded: true }).setAttribute("aria-controls", field.form.lastChild.id);
  complete(field);
});
on("input", "[data-choices]", complete);

async function complete(field) {
  const names = await field.choices;
  const isRemoving = field.value.startsWith("-");
  const typed = field.value.replace(/^[-@]/, "").trim().toLowerCase();
  const present = JSON.parse(field.dataset.present);
  const rank = (name) => (name.toLowerCase() === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2);
  const [first, ...others] = JSON.parse(field.dataset.also); // the maintainer, and the rest of the thread
  const all = [...new Set([first ?? [], present, names ?? [], others].flat())];
  const matches = all.filter((name) => name.toLowerCase().includes(typed)).sort((one, other) => rank(one) - rank(other));
  const options = matches.slice(0, MAX_OPTIONS).map((name, place) => {
    const removes = isRemoving || (present.includes(name) && !selection.size);
    const option = element("div", { id: `${field.ariaLabel}-${place}`, role: "option", textContent: `${removes ? "Remove" : "Add"} ${name}` });
    return Object.assign(option, { choice: name, removes });
  });
  const none = names ? `No ${field.ariaLabel.toLowerCase()} here matches that.` : "GitHub did not list the choices. Type the whole name.";
  const shown = options.length ? options : [element("div", { role: "option", ariaDisabled: true, textContent: none })];
  field.form.lastChild.replaceChildren(...shown);
  highlight(field, typed || (first && !options[0].removes) ? options[0] : undefined);
  return names;
}

function highlight(field, option) {
  for (const each of field.form.lastChild.children) each.ariaSelected = each === option;
  field.setAttribute("aria-activedescendant", option?.id ?? "");
  field.option = option;
}

function choose(field, option, button) {
  field.value = option?.choice ?? field.value;
  button ??= field.form.querySelectorAll("button")[option?.removes ? 1 : 0];
  field.form.requestSubmit(button);
}

on("keydown", "[data-choices]", (field, event) => {
  const step = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
  if (!step) return;
  event.preventDefault();
  highlight(field, field.option?.[step] ?? field.option ?? field.form.querySelector("[role=option][id]"));
});

on("click", ".menu [role=option]", (option) => option.choice && choose(option.closest("form").elements.value, option));

// Enter clicks the first button. The choices may still be on their way then.
on("click", "form:has([data-choices]) button", async (button, event) => {
  event.preventDefault();
  const field = button.form.elements.value;
  const isEnter = document.activeElement === field && !event.detail;
  const names = field.option ? await field.choices : await complete(field);
  if (names ? field.option : field.value) choose(field, names && field.option, isEnter ? null : button);
});

// The selection. It lasts from page to page, and the bar's answers and its own reply then go to all of it.

const numberOf = (row) => row.split(":")[0];

addEventListener("arrived", () => {
  const path = location.pathname.toLowerCase();
  selection = selections.get(path) ?? new Map();
  selections.set(path, selection);
  if (!replyBox()) return;
  if (!selection.size) restoreSelection();
  for (const row of document.querySelectorAll(".waiting > a:not(.more)")) {
    const [value, number] = [row.dataset.row, new URLSearchParams(row.search).get("issue")];
    const checked = selections.get(row.pathname.toLowerCase())?.has(number);
    if (!value && !checked) continue;
    const tick = element("input", { type: "checkbox", value, checked, ariaLabel: `Select #${number}` });
    if (!value) Object.assign(tick, { disabled: true, ariaLabel: null, title: `#${number} stays selected in its own repository` });
    if (row.ariaCurrent) tick.setAttribute("aria-keyshortcuts", "x");
    row.before(tick);
  }
  showSelection();
  showDraft();
});

// A selection's draft comes back when one of its issues is opened, with those of them that did not get it.
function restoreSelection() {
  const { form, dataset } = replyBox();
  const drafts = Object.keys(localStorage).filter((key) => key.startsWith(selectionDrafts())).sort().reverse();
  for (const key of drafts) {
    const draft = JSON.parse(localStorage.getItem(key));
    if (!isUnsent(draft) || !draft.rows.map(numberOf).includes(form.elements.issue.value)) continue;
    const replied = dataset.replied?.split(" ") ?? [];
    for (const [number, reply, state] of draft.rows.map((row) => row.split(":"))) {
      // The reply that stopped the answer has been told of, and must not stop it again.
      const latest = document.querySelector(`.waiting [data-row^="${number}:"]`)?.dataset.row.split(":")[1] ?? reply;
      if (!replied.includes(`${draft.sent}:${number}`)) selection.set(number, `${number}:${latest}:${state}`);
    }
    selection.draft = key;
    return keepDraft(draft.text, undefined, key);
  }
}

function changeSelection(change) {
  if (!selection.size) selection.draft = selectionDrafts() + Date.now();
  const text = selection.size ? replyBox().value : "";
  change();
  keepDraft(selection.size ? text : "", undefined, selection.draft);
  showSelection();
  showDraft();
}

on("change", ".waiting > input", ({ checked, value }) => {
  changeSelection(() => (checked ? selection.set(numberOf(value), value) : selection.delete(numberOf(value))));
});

on("click", "#unselect", () => {
  changeSelection(() => selection.clear());
  for (const tick of document.querySelectorAll(".waiting > input:enabled")) tick.checked = false;
});

on("formdata", "[data-for-selection]", (_, { formData }) => {
  if (selection.size) formData.set("selected", [...selection.values()].join(" "));
  if (showsListAlone()) formData.set("list", "1");
});

function showSelection() {
  const count = selection.size;
  document.querySelector(".inbox")?.classList.toggle("selecting", count > 0);
  document.querySelector("#unselect")?.toggleAttribute("hidden", !count);
  for (const each of document.querySelectorAll("[data-selection-count]")) each.textContent = count ? `${each.dataset.selectionCount}${count} selected` : "";
  for (const guess of document.querySelectorAll(".beside form button")) guess.disabled = count > 0; // it is about one issue
  for (const each of document.querySelectorAll(".for-many")) each.disabled = !count;
}
