// Addresses, tabs and keys.

const manualQuestions = () => state.questions.filter((question) => question.order.length);
const answersTo = (cell) => (questionOf(cell)?.order ?? []).map((student) => ({ student, cell }));
const unmarked = ({ cell }) => answersTo(cell).filter((answer) => markOf(answer).waits).length;
const route = () => location.hash.slice(1).split("/").map(decodeURIComponent);
let hasStarted = false;

function go(...parts) {
  if (location.hash !== address(...parts)) history.pushState(null, "", address(...parts));
  showRoute();
}

function showRoute() {
  const [view, first, second, third] = route();
  if (view === "question" && questionOf(first)) {
    startWalk({ kind: "question", answers: () => answersTo(first), finished: () => go("finished") });
  } else if (view === "finished") showFinished();
  else if (view === "attention" && first) walkCause(first, { student: second, cell: third });
  else if (view === "attention") showAttention();
  else if (view === "students") showStudents();
  else if (view === "student" && state.students[first] && second) {
    const answers = () => state.questions.map(({ cell }) => ({ student: first, cell }));
    startWalk({ kind: "student", answers, finished: () => go("student", first) }, { student: first, cell: second });
  } else if (view === "student" && state.students[first]) showStudent(first);
  else {
    const question = manualQuestions().find(unmarked);
    const start = question ? ["question", question.cell] : [causes().size ? "attention" : "finished"];
    history.replaceState(null, "", address(...start));
    return showRoute();
  }
  drawTabs();
}

function drawTabs() {
  const [view, first] = route();
  function tab(label, count, isOpen, ...parts) {
    const made = link([label, count > 0 && el("span", { className: "badge" }, count)], ...parts);
    if (isOpen) made.ariaCurrent = "page";
    return made;
  }
  const tabs = manualQuestions().map((q) => tab(q.title.split(":")[0], unmarked(q), view === "question" && first === q.cell, "question", q.cell));
  if (!share) {
    tabs.push(tab("Needs attention", [...causes().values()].flat().length, view === "attention", "attention"));
    tabs.push(tab("Students", 0, view.startsWith("student"), "students"));
  }
  fill($("#tabs"), tabs);
  drawDrafts();
  fill($("#marker"), marker || "Your name");
}

function redraw() {
  drawSaving();
  if (!state.snapshot) return;
  if (!hasStarted) {
    hasStarted = true;
    showRoute();
    if (!marker) askName();
  } else if (card) refreshCard();
  else drawList?.();
  drawTabs();
}

function askName() {
  $("#name").value = marker;
  $("#naming").showModal();
}

function turnQuestion(by) {
  const questions = manualQuestions();
  const next = questions.at((questions.findIndex(({ cell }) => cell === route()[1]) + by) % questions.length);
  if (next) go("question", next.cell);
}

function pressNumber(number) {
  if (rubricOf(card.cell).length) return number ? toggle(number) : tick([], 0);
  $("#points").focus();
  typePoints(String(number));
}

const KEYS = {
  u: undo,
  "?": () => $("#keys").showModal(),
  "[": () => turnQuestion(-1),
  "]": () => turnQuestion(1),
  i: () => ((showsNames = !showsNames), redraw()),
  ...(!share && { t: () => go("attention"), s: () => go("students") }),
};
const CARD_KEYS = {
  0: () => pressNumber(0),
  a: () => rubricOf(card.cell).length && tick(rubricOf(card.cell).filter((item) => item.points > 0).map((item) => item.id), 0),
  n: goOn,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  c: () => $("#comment").focus(),
  p: () => $("#points").select() ?? $("#points").focus(),
  r: () => $("#why").focus(),
  e: () => editRubric(card.cell),
  ...(!share && { w: () => showNotebooks(card.student, card.cell) }),
};
const command = (key) => (card && CARD_KEYS[key]) || KEYS[key];

/** What a key does on the open answer, wherever the focus is. */
function cardCommand(event, isTyping) {
  const { key, target } = event;
  const choices = [$("#comment"), ...$("#reusable").children];
  const [place, isAtEnd] = [choices.indexOf(target), target.selectionStart >= target.value?.length];
  if (key === "Escape") return () => $("#answer").focus();
  if (key === "Enter" && !event.shiftKey && !target.matches("button, a, summary")) return () => event.repeat || $("#marks").requestSubmit();
  if (key === "ArrowDown" && (place > 0 || (place === 0 && isAtEnd))) return () => choices[place + 1]?.focus();
  if (key === "ArrowUp" && place > 0) return () => choices[place - 1].focus();
  // By the key's place too, since some keyboards need Shift for a digit.
  const digit = /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(event.code)?.[1];
  if (!digit || isTyping) return null;
  return () => event.repeat || pressNumber(Number(digit) + (event.shiftKey && digit !== key && digit > 0 ? 9 : 0));
}

addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (!hasStarted || $("dialog[open]") || event.isComposing || (isShortcut && event.key !== "Enter")) return;
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])");
  const key = event.key.length > 1 ? event.key : event.key.toLowerCase();
  let action = (card && cardCommand(event, isTyping)) || (!isTyping && command(key));
  if (key === "Escape" && !card) action = () => $("#list").focus();
  if (!action) return;
  event.preventDefault();
  action();
});

addEventListener("click", (event) => {
  const { target } = event;
  const key = target.closest("button[data-key]")?.dataset.key;
  const hash = target.closest("a[href^='#']")?.hash;
  if (key && card && event.detail) $("#answer").focus(); // so that Enter saves, and does not press it again
  if (key) command(key)?.();
  if (hash === location.hash) showRoute();
  if (target.closest("[data-close]")) target.closest("dialog").close();
  if (target.closest("#reusable button")) reuse(target.closest("button").value);
});

addEventListener("hashchange", () => hasStarted && showRoute());
addEventListener("storage", () => share && (readOtherTabs(), redraw()));
addEventListener("beforeunload", (event) => {
  if (share ? !storage.works && log.length > inFile : pending.length) event.preventDefault();
});

onSubmit($("#marks"), submit);
$("#clear").onclick = () => attempt($("#marks"), () => submit(true));
$("#items").onchange = (event) => toggle(Number(event.target.value));
$("#points").oninput = (event) => typePoints(event.target.value);
$("#why").oninput = (event) => changeDraft({ why: event.target.value });
$("#comment").oninput = (event) => (changeDraft({ comment: event.target.value }), preview());
$("#save-file").onclick = saveFile;
$("#marker").onclick = askName;
$("#marker").disabled = Boolean(share);
$("#naming").onclose = () => (marker ? card && $("#answer").focus() : askName());
onSubmit($("#naming form"), () => {
  const name = $("#name").value.trim();
  if (!/^[^./\\:*?"<>|][^/\\:*?"<>|]*$/.test(name) || /^(formgrader|overrides\.csv)$/i.test(name)) throw new RangeError("Type a name, in letters, digits and spaces.");
  storage.set("marker", (marker = name));
  $("#naming").close();
  redraw();
});

document.body.classList.toggle("alone", Boolean(share));
forgetMarks();
if (share) {
  takeState(share.state);
  storage.set("opened", true); // to learn at once whether this browser keeps anything
  redraw();
} else {
  exchange();
  setInterval(exchange, 2000);
}
