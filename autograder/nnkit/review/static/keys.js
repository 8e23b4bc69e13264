let isSaving = false;

// Whatever has a data-key is worked by that key. Digits go by their place, for any keyboard's layout.
addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const active = event.target;
  if (active.matches("input:not([type=checkbox], [type=file]), select")) {
    if (event.key === "Escape") active.blur();
    return;
  }
  if (event.key === "Enter" && active.matches("a, button, summary, [type=file]")) return;
  const digit = event.code.match(/^Digit(\d)$/)?.[1];
  const key = digit ? (event.shiftKey ? `Shift+${digit}` : digit) : event.key;
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  // A key that is held down must not settle the next page too.
  if (isSaving || (event.repeat && !target.matches("a"))) return;
  if (target.matches("input:not([type=checkbox]), select, summary")) target.focus();
  if (!target.matches("input:not([type=checkbox], [type=file]), select")) target.click();
});

// The next page is put in place of this one. That is quicker than loading it, and what was typed
// stays if it cannot be saved.
async function visit(place, options) {
  if (isSaving) return;
  isSaving = true;
  let reply, next;
  try {
    reply = await fetch(place, options);
    next = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    reply = null;
  }
  isSaving = false;
  if (!reply?.ok) {
    const problem = document.getElementById("problem");
    problem.textContent = next?.querySelector("p")?.textContent ?? "This may not have been saved: nnkit review has stopped. Start it again, and open its new address.";
    problem.hidden = false;
    return;
  }
  if (options?.draft) sessionStorage.removeItem(options.draft);
  document.title = next.title;
  document.body.replaceWith(next.body);
  scrollTo(0, 0);
  startSearch();
  restoreDraft();
  history.pushState(null, "", reply.url);
}

addEventListener("submit", event => {
  event.preventDefault();
  visit(event.target.action, { method: "POST", body: new FormData(event.target, event.submitter), draft: draftOf(event.target) });
});
addEventListener("click", event => {
  const step = event.target.closest(".steps a"), comment = event.target.closest("[data-comment]");
  if (step && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    visit(step.href);
  }
  if (comment) {
    const box = comment.form.comment;
    box.value = box.value === comment.dataset.comment ? "" : comment.dataset.comment;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", event => event.persisted && location.reload());

addEventListener("input", event => {
  const mark = event.target.closest("#mark"), changed = event.target;
  if (!mark) return;
  const items = [...mark.querySelectorAll("[name=item]")], points = each => Number(each.dataset.points);
  if (changed.name === "none") items.forEach(each => each.checked = false);
  if (changed.name === "item") mark.none.checked = false;
  if (changed.type === "checkbox") mark.score.value = "";
  // An item that is worth the whole question cannot be added to.
  for (const other of items.filter(each => each !== changed && points(each) > 0)) {
    if (points(changed) > 0 && Math.max(points(other), points(changed)) >= mark.dataset.worth) other.checked = false;
  }
  showSum(mark);
  sessionStorage.setItem(draftOf(mark), JSON.stringify([...new FormData(mark)]));
});

function showSum(mark) {
  const picked = [...mark.querySelectorAll("[name=item]:checked")];
  const sum = picked.reduce((total, each) => total + Number(each.dataset.points), Number(mark.dataset.start));
  const score = Math.round(Math.min(Math.max(sum, 0), mark.dataset.worth) * 1e4) / 1e4;
  mark.sum.value = mark.score.value || (picked.length || mark.none.checked ? score : "–");
}

// A mark that is not saved yet outlasts a look at another page.
function draftOf(mark) {
  return [...mark.querySelectorAll("[type=hidden]")].map(each => each.value).join(" ");
}

function restoreDraft() {
  const mark = document.getElementById("mark"), draft = mark && JSON.parse(sessionStorage.getItem(draftOf(mark)));
  if (!draft) return;
  for (const field of mark.querySelectorAll("input:not([type=hidden])")) {
    const values = draft.filter(([name]) => name === field.name).map(([, value]) => value);
    if (field.type === "checkbox") field.checked = values.includes(field.value); else field.value = values[0];
  }
  showSum(mark);
}

function startSearch() {
  const SHOWN = 100, search = document.getElementById("search");
  if (!search) return;
  const rows = [...document.querySelector("tbody").rows];
  const fitting = searcher(rows, row => [row.dataset.also, ...[0, 1, 3].map(n => row.cells[n].textContent)].join(" "));
  const show = () => {
    const found = fitting(search.value), visible = new Set(found.slice(0, SHOWN));
    for (const row of rows) row.hidden = !visible.has(row);
    const rest = found.length > SHOWN ? `And ${found.length - SHOWN} more. Search to find them.` : "";
    document.getElementById("rest").textContent = found.length ? rest : "Nobody fits that search.";
    return found;
  };
  search.addEventListener("input", show);
  search.addEventListener("keydown", event => {
    if (event.key !== "Enter") return;
    const found = show(), link = found[0]?.querySelector("a");
    event.preventDefault();
    if (found.length === 1) link.click(); else link?.focus();
  });
  search.focus();
  show();
}
startSearch();
restoreDraft();
