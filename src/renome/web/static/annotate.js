"use strict";
const byId = (id) => document.getElementById(id);
const { task, pageSize } = document.querySelector(".desk").dataset;
const labelButtons = [...document.querySelectorAll("[data-label]")];
const IDLE_MS = 60000;

let state = null; // the server's latest reply
let spans = []; // [start, end, kind], in code points
let busy = false;
const undoStack = []; // answers as they were before each save

// Active time: the clock stops while the page is hidden, and a minute after the last sign of life.
let activeMs = 0;
let lastSign = performance.now();
let wasVisible = !document.hidden;
function tick() {
  const now = performance.now();
  if (wasVisible) activeMs += Math.min(now - lastSign, IDLE_MS);
  [lastSign, wasVisible] = [now, !document.hidden];
}
for (const sign of ["keydown", "pointermove", "pointerdown", "scroll", "visibilitychange"]) {
  document.addEventListener(sign, tick, true);
}

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

// One request at a time. If it fails, the item stays as it is, and the failure is shown.
async function ask(address, answer) {
  if (busy) return null;
  busy = true;
  const sending = answer && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(answer) };
  try {
    const reply = await fetch(address, { ...sending, signal: AbortSignal.timeout(45000) });
    if (!reply.ok) throw new RangeError(await reply.text());
    const result = await reply.json();
    byId("failure").hidden = true;
    return result;
  } catch (error) {
    const cause = error instanceof RangeError ? error.message : "The server did not answer. Try again when it is back.";
    Object.assign(byId("failure"), { hidden: false, textContent: (answer ? "Not saved. " : "") + cause });
    return null;
  } finally {
    busy = false;
  }
}

const plainText = () => state.texts[0].map(([text]) => text).join("");

function show(reply) {
  if (!reply) return false;
  state = reply;
  const { answer, done, left, postponed, calibrating } = state;
  tick();
  activeMs = 0;
  const rest = calibrating ? ", calibration round" : answer ? `, about ${left.toLocaleString("en")} left` : "";
  byId("counts").textContent = `${done.toLocaleString("en")} done${rest}`;
  byId("progress").value = done / (done + (answer || calibrating ? left : postponed) || 1);
  byId("item").hidden = byId("postpone").hidden = !answer;
  byId("overview").hidden = true;
  byId("undo").disabled = !undoStack.length;
  Object.assign(byId("show-postponed"), { hidden: !postponed, textContent: `${postponed} postponed` });
  const ending = calibrating ? "The calibration round is done. Reload when the coordinator opens the main round." : "Nothing new is left.";
  Object.assign(byId("end"), { hidden: Boolean(answer), textContent: ending });
  if (!answer) return true;
  byId("place").textContent = `Item ${answer.number}${answer.postponed ? ", postponed" : ""}`;
  byId("note").value = answer.note;
  byId("corrected").value = answer.corrected;
  spans = task === "spans" ? JSON.parse(answer.label ?? "[]") : [];
  for (const button of labelButtons) button.setAttribute("aria-pressed", button.dataset.label === answer.label);
  drawTexts();
  byId("texts").scrollTop = 0;
  document.activeElement.blur();
  return true;
}

function drawTexts() {
  const texts = task === "spans" ? [markedParts()] : state.texts;
  const paragraphs = texts.map((parts) => {
    const paragraph = element("p", "", { className: "text" });
    paragraph.append(...parts.map(([text, mark]) => (mark ? element("mark", text, { className: mark }) : text)));
    return paragraph;
  });
  byId("texts").replaceChildren(...paragraphs);
  const letters = [...plainText()];
  const chips = spans.map((span) => {
    const remove = () => {
      spans = spans.filter((other) => other !== span);
      drawTexts();
    };
    return element("button", `${span[2]} ${letters.slice(span[0], span[1]).join("")} ×`, { onclick: remove, title: "Remove" });
  });
  byId("spans").replaceChildren(...chips);
}

function markedParts() {
  const letters = [...plainText()];
  const edges = [...new Set([0, letters.length, ...spans.flatMap(([start, end]) => [start, end])])].sort((a, b) => a - b);
  return edges.slice(1).map((end, i) => {
    const covering = spans.findLast((span) => span[0] <= edges[i] && end <= span[1]);
    return [letters.slice(edges[i], end).join(""), covering?.[2]];
  });
}

function addSpan(kind) {
  let [start, end] = [0, 0];
  if (!kind.startsWith("EXTERN")) {
    const [selection, paragraph] = [getSelection(), byId("texts").firstChild];
    const range = selection.rangeCount && selection.getRangeAt(0);
    if (!range || !paragraph.contains(range.startContainer)) return;
    // The browser counts in UTF-16, so the offsets are counted again from the text before each edge.
    const letters = [...plainText()];
    const before = (node, offset) => {
      const head = document.createRange();
      head.selectNodeContents(paragraph);
      head.setEnd(node, offset);
      return Math.min([...head.toString()].length, letters.length);
    };
    [start, end] = [before(range.startContainer, range.startOffset), before(range.endContainer, range.endOffset)];
    while (start < end && !letters[start].trim()) start++;
    while (start < end && !letters[end - 1].trim()) end--;
    if (start === end) return;
  }
  spans = [...spans.filter((span) => String(span) !== String([start, end, kind])), [start, end, kind]];
  drawTexts();
}

function written() {
  tick();
  return { note: byId("note").value, corrected: byId("corrected").value, seconds: activeMs / 1000 };
}

async function save(label, postponed = false) {
  const before = state?.answer;
  const reply = before && (await ask("answer", { number: before.number, label, postponed, ...written() }));
  if (reply) undoStack.push({ ...before, ...written(), seconds: 0 });
  show(reply);
}

const unsavedWriting = () => state?.answer && ["note", "corrected"].some((id) => byId(id).value !== state.answer[id]);
const unsavedMarks = () => task === "spans" && state?.answer && String(spans) !== String(JSON.parse(state.answer.label ?? "[]"));
const mayDropMarks = () => !unsavedMarks() || confirm("Your marks are not saved until you press Enter. Drop them?");

async function keepWriting() {
  return mayDropMarks() && (!unsavedWriting() || Boolean(await ask("answer?stay=true", { ...state.answer, ...written() })));
}

async function undo() {
  const reply = undoStack.length && (await keepWriting()) && (await ask("answer?stay=true", undoStack.at(-1)));
  if (reply) undoStack.pop();
  show(reply);
}

async function overview(postponed, page = 0) {
  const entries = await ask(`overview?postponed=${postponed}&page=${page}`);
  if (!entries) return;
  const buttons = entries.map(({ number, label, postponed, noted }) => {
    const name = label === null ? (postponed ? "?" : "open") : task === "spans" ? `${JSON.parse(label).length} marks` : label;
    const open = async () => (await keepWriting()) && show(await ask(`item?number=${number}`));
    return element("button", `${number}: ${name}${noted ? " ✎" : ""}`, { onclick: open, className: postponed ? "postponed" : "" });
  });
  byId("entries")[page ? "append" : "replaceChildren"](...buttons);
  Object.assign(byId("more"), { hidden: entries.length < pageSize, onclick: () => overview(postponed, page + 1) });
  byId("overview").hidden = false;
  byId("overview").scrollIntoView({ block: "nearest" });
}

for (const button of labelButtons) {
  button.onmousedown = (event) => event.preventDefault(); // a click must not clear the selection
  button.onclick = () => (task === "spans" ? addSpan : save)(button.dataset.label);
}
if (task === "spans") byId("finish").onclick = () => save(JSON.stringify(spans));
byId("postpone").onclick = () => mayDropMarks() && save(null, true);
byId("undo").onclick = undo;
byId("show-overview").onclick = () => overview(false);
byId("show-postponed").onclick = () => overview(true);
byId("corrected").onfocus = (event) => (event.target.value ||= plainText());
addEventListener("beforeunload", (event) => (unsavedWriting() || unsavedMarks()) && event.preventDefault());

document.addEventListener("keydown", (event) => {
  if (event.target.matches("textarea")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key === "Enter" && event.target.matches("button")) return;
  // By its place, a key works on Czech and Cyrillic keyboards too, whose digits and letters differ.
  const placed = /^(?:Digit|Numpad|Key)(.)$/.exec(event.code)?.[1];
  const key = (/^([a-z]|enter)$/i.test(event.key) ? event.key : event.key === "?" ? "p" : (placed ?? "")).toLowerCase();
  const target = [...document.querySelectorAll("[data-key]")].find((own) => own.dataset.key === key && own.offsetParent);
  if (!target) return;
  event.preventDefault();
  if (target.matches("textarea")) target.focus();
  else target.click();
});

ask("item").then(show);
