// The status page fetches itself again and again. A reload would end at the first moment that the service is down.

function watch() {
  const seconds = document.querySelector("[data-refresh]")?.dataset.refresh;
  if (seconds) setTimeout(() => refresh().finally(watch), seconds * 1000);
}

async function refresh() {
  const text = document.hidden ? "" : await fetch(location.href).then((answer) => answer.text()).catch(() => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  const [shown, fresh] = [document, page].map((each) => each.querySelector("#main"));
  if (!fresh || fresh.isEqualNode(shown)) return;
  document.title = page.title;
  shown.replaceWith(fresh);
}

watch();
