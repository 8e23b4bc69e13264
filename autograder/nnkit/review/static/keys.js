const problem = document.getElementById("problem");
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

addEventListener("submit", async event => {
  event.preventDefault();
  if (isSaving) return;
  isSaving = true;
  const form = event.target;
  let reply;
  try {
    const sent = { method: "POST", body: new FormData(form, event.submitter), headers: { Accept: "application/json" } };
    reply = await (await fetch(form.action, sent)).json();
  } catch {
    reply = { error: "This may not have been saved: nnkit review has stopped. Start it again, and open its new address." };
  }
  if (reply.place) return location.assign(reply.place);
  problem.textContent = reply.error;
  problem.hidden = isSaving = false;
});
addEventListener("pageshow", event => event.persisted && location.reload());

const mark = document.getElementById("mark");
mark?.addEventListener("input", event => {
  const items = [...mark.querySelectorAll("[name=item]")];
  if (event.target.name === "none") items.forEach(each => each.checked = false);
  if (event.target.name === "item") mark.none.checked = false;
  const picked = items.filter(each => each.checked);
  const sum = picked.reduce((total, each) => total + Number(each.dataset.points), Number(mark.dataset.start));
  const score = Math.round(Math.min(Math.max(sum, 0), mark.dataset.worth) * 1e4) / 1e4;
  mark.sum.value = mark.score.value || (picked.length || mark.none.checked ? score : "–");
});
mark?.addEventListener("click", event => {
  const comment = event.target.closest("[data-comment]")?.dataset.comment;
  if (comment) mark.comment.value = mark.comment.value === comment ? "" : comment;
});

const search = document.getElementById("search");
if (search) {
  const SHOWN = 100;
  const rows = [...document.querySelector("tbody").rows];
  const fitting = searcher(rows, row => [row.dataset.also, row.cells[0].textContent, row.cells[1].textContent, row.cells[3].textContent].join(" "));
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
  addEventListener("pageshow", show);
}
