// A key presses the button or link that names it in aria-keyshortcuts, or enters that field. The next page is fetched
// and swapped in, so no key is lost while it loads. The pages work without this file too.

const QUICK = ".actions, [data-quick]";
const FIELD = "input:not([type=checkbox], [type=radio]), textarea, select";
const PATIENCE_MS = 60000;
let loading = false;
let turn = 0; // counts pages, so that a late refresh of an earlier one is dropped
let address; // of the page that is shown
let listScroll = 0; // of a phone's window, when it last showed the list
const ahead = []; // keys pressed while loading

addEventListener("keydown", (event) => {
  const [key, typing] = [shortcutOf(event), event.target.closest?.(FIELD)];
  const isChord = key.startsWith("Control+");
  if (event.defaultPrevented || event.altKey || event.isComposing) return;
  if (typing && !isChord) return key === "Escape" && leaveField();
  if (isChord && key !== "Control+Enter" && (event.metaKey || !typing)) return; // the browser's own
  if (event.key.length > 1 && !["Enter", "Backspace", "Escape"].includes(event.key)) return;
  if (event.repeat && (loading || !"jk".includes(key) || !document.querySelector(".inbox"))) return;
  if (loading && (!isChord || targetOf(key))) {
    ahead.push({ key, text: event.key });
    event.preventDefault();
  } else if (press(key)) event.preventDefault();
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.closest(QUICK) || event.defaultPrevented) return;
  event.preventDefault();
  event.submitter?.classList.add("pressed");
  const fields = new URLSearchParams(new FormData(form, event.submitter));
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  if (form.method === "post") load(action, { method: "POST", body: fields });
  else load(`${action}?${new URLSearchParams([...fields].filter(([, value]) => value))}`);
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [href^='#'])");
  if (!link?.closest(QUICK) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  load(link.href);
});

addEventListener("click", (event) => {
  const menu = event.target.closest(".menu");
  if (!menu) document.querySelector(".menu[open]")?.removeAttribute("open");
  if (!event.target.closest(".menu > summary")) return;
  event.preventDefault();
  menu.open = !menu.open;
  enter([...menu.querySelectorAll("input, button")].find((each) => menu.open && each.offsetParent));
});

addEventListener("change", (event) => event.target.matches("[data-submit]") && event.target.form.requestSubmit());
addEventListener("popstate", () => address !== location.pathname + location.search && load(location.href, undefined, false));
addEventListener("DOMContentLoaded", () => {
  dispatchEvent(new Event("arrived"));
  arrive();
});

function shortcutOf(event) {
  const name = event.key.length > 1 ? event.key : event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) return `Control+${name}`;
  return event.shiftKey && name.length === 1 && name !== name.toUpperCase() ? `Shift+${name}` : name;
}

// An open menu has the keys to itself, so that stray letters answer nothing. An open finding has the first claim.
function targetOf(key) {
  const named = `[aria-keyshortcuts~="${CSS.escape(key)}"]:not(:disabled)`;
  const menu = document.querySelector(".menu[open]");
  const all = menu?.querySelectorAll(named) ?? [`.found > li:has(> [open]) ${named}`, named].flatMap((each) => [...document.querySelectorAll(each)]);
  return [...all].find((each) => !each.closest("details:not([open]) > div"));
}

function press(key) {
  if (key === "Escape") return leaveField();
  const target = targetOf(key);
  if (target?.matches("textarea")) target.focus();
  else if (target?.matches(FIELD)) enter(target);
  else target?.click();
  return target;
}

function enter(field) {
  field?.focus();
  field?.select?.();
}

function leaveField() {
  document.querySelector(".menu[open]")?.removeAttribute("open");
  document.activeElement.blur();
}

// Throws a sentence for the reader, unless the service answered with a page that is no refusal.
async function fetchPage(url, options) {
  const unsure = options ? "It may not have been recorded: try again, as it can't be given twice." : "Try again.";
  let response, page;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    throw new Error(`The service did not answer. ${unsure}`);
  }
  if (response.ok) return [page, response];
  const [title, advice] = ["main h1", "main h1 + p"].map((each) => page.querySelector(each)?.textContent);
  if (response.status === 401) throw new Error("You are signed out. Reload the page to sign in: your draft is kept.");
  throw new Error(title ? `${title}. ${advice}` : `The service answered with status ${response.status}. ${unsure}`);
}

async function load(url, options, isNew = true) {
  if (loading) return;
  loading = true;
  turn += 1;
  const [subject, undo, list] = [subjectShown(), undoShown(), document.querySelector(".waiting")?.scrollTop];
  const [field, hadList] = [document.activeElement, showsListAlone()];
  if (hadList) listScroll = scrollY;
  field.blur(); // what is typed from now on is meant for the next page
  try {
    const [page, response] = await fetchPage(url, options);
    const arrived = new URL(response.url);
    const given = arrived.searchParams.get("given");
    arrived.searchParams.delete("given");
    if (given) dispatchEvent(new CustomEvent("answered", { detail: { given, fields: options?.body } }));
    if (isNew && (!options || response.redirected)) history.pushState({}, "", arrived);
    document.title = page.title;
    document.body.replaceWith(page.body);
  } catch (error) {
    document.querySelector(".pressed")?.classList.remove("pressed");
    field.focus();
    watch(turn, 1500);
    return dropKeys(error.message);
  } finally {
    loading = false;
  }
  dispatchEvent(new Event("arrived")); // before anything is measured, so that the page is laid out once
  document.querySelector(".waiting")?.scrollTo(0, list ?? 0);
  if (showsListAlone()) scrollTo(0, listScroll);
  else if (hadList || subjectShown() !== subject || document.querySelector("#changed")) scrollTo(0, 0);
  arrive();
  // An answer that was not taken ends the run, or an undo would hit the one before it.
  if (options && undoShown() === undo) dropKeys();
  replay(subjectShown() === subject);
}

// A key never answers an issue that has not been seen yet.
function replay(wasSeen) {
  while (ahead.length && !loading) {
    const [{ key, text }, field] = [ahead[0], document.activeElement.closest(FIELD)];
    const isText = field && key !== "Escape" && !key.startsWith("Control+");
    const submits = isText ? key === "Enter" && !field.matches("textarea") : targetOf(key)?.matches("form button, [form]");
    if (submits && !wasSeen && key !== "u" && !field?.closest("[role=search]")) return dropKeys();
    ahead.shift();
    if (!isText) press(key);
    else if (submits) field.form.querySelector("button").click();
    else if (key === "Backspace") document.execCommand("delete");
    else document.execCommand("insertText", false, key === "Enter" ? "\n" : text);
  }
}

function dropKeys(cause = "") {
  const keys = ahead.splice(0).map(({ text }) => (text.length > 1 ? ` [${text}] ` : text)).join("");
  warn(`${cause} ${keys && `What you typed while the page loaded was not carried out: ${keys}`}`.trim());
}

function warn(words) {
  const notice = document.querySelector("#offline");
  if (notice && words) Object.assign(notice, { hidden: false, textContent: words });
}

function showsListAlone() {
  return document.querySelector(".waiting")?.offsetParent && document.querySelector("article.opened-issue")?.offsetParent === null;
}

function subjectShown() {
  return document.querySelector("[data-subject]")?.dataset.subject;
}

function undoShown() {
  return document.querySelector("[aria-keyshortcuts=u]")?.form.querySelector("[name=decision], [name=issue]").value;
}

function arrive() {
  address = location.pathname + location.search;
  const row = document.querySelector(".waiting [aria-current]");
  if (!showsListAlone()) row?.scrollIntoView({ block: "nearest", container: "nearest" });
  else if (new URLSearchParams(location.search).has("list")) row?.scrollIntoView({ block: "center" });
  watch(turn, 1500);
}

// GitHub hears of an answer a few seconds later. Until then the page asks, ever less often, what became of it.
function watch(shown, wait) {
  if (!document.querySelector("[data-unsettled]")) return;
  setTimeout(async () => {
    const [page] = shown === turn ? await fetchPage(location.href).catch(() => []) : [];
    if (shown !== turn) return;
    const parts = page?.querySelector("[data-subject]")?.dataset.subject === subjectShown() ? "[data-live]" : "#last, #refusals";
    for (const part of page?.querySelectorAll(parts) ?? []) {
      const old = document.getElementById(part.id);
      if (old && !old.isEqualNode(part)) old.replaceWith(part);
    }
    watch(shown, wait * 1.5);
  }, wait);
}
