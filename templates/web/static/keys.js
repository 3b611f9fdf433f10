// A key presses the button or link that names it in aria-keyshortcuts. The pages work without this file too.

let leaving = false; // a second press would answer a suggestion that has not been seen yet

addEventListener("keydown", (event) => {
  const typing = event.target.closest?.("input, textarea, select");
  if (typing || leaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`);
  if (target) {
    event.preventDefault();
    target.click();
  }
});

addEventListener("submit", (event) => {
  if (leaving) return event.preventDefault();
  leaving = true;
  event.submitter?.classList.add("pressed");
  setTimeout(stay, 5000); // the person may have stopped the page from loading
});

addEventListener("pageshow", stay);

function stay() {
  leaving = false;
  document.querySelector(".pressed")?.classList.remove("pressed");
}
