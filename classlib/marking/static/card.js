// One answer beside its question and rubric, and the draft of its mark.

/** The answers that are being gone through: `answers()`, what to do when `finished()`, and a `kind`. */
let walk = null;
/** The open answer: who else it is `seen` for, its `content`, and its `draft`. */
let card = null;
let showsNames = false;
const undoable = [];
const drafts = new Map(storage.all("draft ").map((left) => [keyOf(left), left]));

const nameOf = (student) => [state.students[student].name, student].filter(Boolean).join(" · ");
const walkGroups = () => groupTwins(walk.answers());
const placeIn = (groups) => groups.findIndex((group) => card && group.some((answer) => keyOf(answer) === keyOf(card)));

function startWalk(next, first) {
  [walk, card] = [next, null];
  const groups = walkGroups();
  const answer = first ?? (upcoming(groups, -1)[0] ?? groups.find(([one]) => markOf(one).waits) ?? groups[0])?.[0];
  if (answer && entryOf(answer)) openAnswer(answer);
  else walk.finished();
}

function openAnswer({ student, cell }, news = "") {
  const { twin } = entryOf({ student, cell });
  const opened = (card = { student, cell, twin, news, content: null, snapshot: state.snapshot });
  const groups = walkGroups();
  const left = drafts.get(keyOf(card));
  if (left?.twin === twin) Object.assign(card, { seen: left.seen, draft: left.draft });
  else {
    const twins = (groups[placeIn(groups)] ?? []).filter((answer) => answer.student !== student);
    Object.assign(card, { seen: [{ student, cell }, ...twins].map(asSeen), draft: draftOf(markOf(card)) });
    dropDraft();
  }
  showView("#card");
  drawDrafts();
  drawGuide(questionOf(cell));
  $("#comment").value = card.draft.comment;
  $("#why").value = card.draft.why;
  $("#together").checked = true;
  $("#fault").textContent = "";
  $("#sheet").scrollTop = 0;
  $("#answer").focus();
  preview();
  loadContent(opened);
  setTimeout(() => {
    if (card !== opened) return;
    exchange();
    for (const [answer] of upcoming(groups, placeIn(groups)).slice(0, 8)) entryOf(answer) && contentOf(answer);
  });
}

function loadContent(opened) {
  function arrived(content) {
    if (card !== opened || content.twin !== opened.twin) return;
    if (content.html !== card.content?.html) insertWork($("#answer"), content.html);
    card.content = content;
    drawCard();
  }
  const content = contentOf(opened);
  if (!(content instanceof Promise)) return arrived(content);
  if (!opened.content) fill($("#answer"), quiet("Loading…"));
  drawCard();
  content.then(arrived, (error) => card === opened && !card.content && fill($("#answer"), quiet(error.message)));
}

/** Follow what has changed in the store. A draft is never replaced, unless its answer is. */
function refreshCard() {
  const entry = entryOf(card);
  if (!entry) return fill($("#notices"), notice("This student has handed in new work, which has yet to be graded."));
  if (entry.twin !== card.twin) return openAnswer(card, "This answer has just changed. Read it again.");
  if (card.content && card.snapshot === state.snapshot) return drawCard();
  card.snapshot = state.snapshot;
  drawGuide(questionOf(card.cell));
  loadContent(card);
}

function draftOf({ standing, hold, comment }, mark = hold?.cause === "two_marks" ? null : standing.at(-1)) {
  const { items = null, adjustment = 0, points = null, extra = null } = mark ?? {};
  return { items, adjustment, points: items ? null : points, extra, comment, why: "", typed: null };
}

function changeDraft(fields) {
  Object.assign(card.draft, fields);
  const { student, cell, twin, seen, draft } = card;
  drafts.set(keyOf(card), { student, cell, twin, seen, draft });
  storage.set(`draft ${keyOf(card)}`, drafts.get(keyOf(card)));
  $("#fault").textContent = "";
  drawCard();
}

/** Say so when a draft has been left behind, since it is not saved. */
function drawDrafts() {
  const left = [...drafts.values()].filter((one) => entryOf(one)?.twin === one.twin && !(card && keyOf(one) === keyOf(card)));
  const [first] = left;
  fill($("#drafts"), `${counted(left.length, "draft")} to save`);
  $("#drafts").hidden = !first;
  $("#drafts").onclick = () => {
    if (!questionOf(first.cell).manual) return go("student", first.student, first.cell);
    go("question", first.cell);
    openAnswer(first);
  };
}

function dropDraft() {
  if (drafts.delete(keyOf(card))) storage.set(`draft ${keyOf(card)}`, undefined);
}

function tick(items, adjustment = card.draft.adjustment) {
  changeDraft({ items, adjustment, points: null, typed: null });
}

function toggle(number) {
  const [item, items] = [rubricOf(card.cell)[number - 1], card.draft.items ?? []];
  if (item) tick(items.includes(item.id) ? items.filter((id) => id !== item.id) : [...items, item.id]);
}

/** With items ticked, typed points are an adjustment, so that the mark still follows the rubric. */
function typePoints(typed) {
  const { items } = card.draft;
  try {
    const points = readNumber(typed, 0, questionOf(card.cell).most);
    const adjustment = items ? tidy(points - pointsOf({ items, adjustment: 0 }, card.cell)) : 0;
    changeDraft({ typed, adjustment, points: items ? null : points });
  } catch {
    changeDraft({ typed });
  }
}

function submit(isClearing = false) {
  const [{ draft, cell }, mark, { most, manual }] = [card, markOf(card), questionOf(card.cell)];
  if (!card.content) throw new RangeError("The answer has not loaded yet.");
  if (!isClearing && !drafts.has(keyOf(card)) && !mark.waits) return goOn();
  if (isClearing) Object.assign(draft, { items: null, adjustment: 0, points: null, extra: null, typed: null });
  if (draft.typed?.trim() === "") throw new RangeError("Type the points.");
  const typed = draft.typed ?? draft.points?.toString();
  if (typed != null) readNumber(typed, 0, most);
  if (!isClearing && mark.waits && pointsOf(draft, cell) == null) {
    throw new RangeError(rubricOf(cell).length ? "Tick the items that apply, or press 0 for none." : "Type the points.");
  }
  const isAdjustment = walk.kind === "student" || !(manual || mark.hold || mark.history.length);
  if (isAdjustment && !draft.why.trim()) {
    $("#why").focus();
    throw new RangeError("Give a reason for the change.");
  }
  if (mark.hold?.cause === "rubric_in_doubt" && !drafts.has(keyOf(card))) return editRubric(cell);
  const seen = $("#together").checked ? card.seen : card.seen.slice(0, 1);
  const marks = give(seen, { ...draft, comment: draft.comment.trim(), why: draft.why.trim() }, card.content.basis);
  undoable.push({ marks, walk, hash: location.hash });
  dropDraft();
  if (isClearing && walk.kind !== "student") openAnswer(card);
  else goOn();
  redraw();
}

function goOn() {
  const groups = walkGroups();
  const [next] = walk.kind === "student" ? [] : upcoming(groups, placeIn(groups));
  if (next) openAnswer(next[0]);
  else if (walk.kind === "student" || !markOf(card).waits) walk.finished();
}

function step(by) {
  const groups = walkGroups();
  const next = groups[placeIn(groups) + by];
  if (next) openAnswer(next[0]);
}

/** Drop the open draft, or else take the last mark back and open its answer. */
function undo() {
  if (card && drafts.has(keyOf(card))) return dropDraft(), openAnswer(card);
  const last = undoable.pop();
  if (!last) return;
  undoMarks(last.marks);
  history.replaceState(null, "", last.hash || location.href);
  walk = last.walk;
  const [mark] = last.marks;
  if (entryOf(mark)) openAnswer(mark, `Undone. It was ${describe(mark, mark.cell)}.`);
  redraw();
}

function describe(mark, cell) {
  const numbers = rubricOf(cell).flatMap((item, place) => (mark.items?.includes(item.id) ? [place + 1] : []));
  const details = [
    mark.items && (numbers.length ? `${numbers.length > 1 ? "items" : "item"} ${numbers.join(", ")}` : "no item"),
    mark.adjustment && `adjusted by ${signed(mark.adjustment)}`,
    mark.extra && `${shown(mark.extra)} of extra credit`,
  ].filter(Boolean);
  const points = pointsOf(mark, cell);
  return (points == null ? "no mark" : counted(tidy(points), "point")) + (details.length ? ` (${details.join("; ")})` : "");
}

function historyLines(answer) {
  const { history: marks, standing } = markOf(answer);
  return marks.map((mark) => {
    const notes = [when(mark.at), mark.undone && "undone", mark.isPending && !share && "not saved yet"];
    const what = `: ${describe(mark, answer.cell)}. ${mark.why && `“${mark.why}” `}`;
    const className = standing.includes(mark) ? "" : "past";
    return el("li", { className }, el("b", {}, mark.by || "Staff"), what, quiet(notes.filter(Boolean).join(", ")));
  });
}

const notice = (...parts) => el("p", { className: "notice" }, ...parts);
const holdNotice = ({ html, file }) => notice(el("span", { html }), file && quiet(` In ${file}.`));

let drawnGuide;

function drawGuide(question) {
  if (question === drawnGuide) return;
  drawnGuide = question;
  $("#title").textContent = question.title;
  for (const part of ["prompt", "model", "note"]) insertWork($(`#${part}`), question.html[part]);
  $("#model-title").hidden = !question.html.model;
  $("#guide").scrollTop = 0;
}

function drawCard() {
  const [groups, mark] = [walkGroups(), markOf(card)];
  const answers = groups.flat();
  const done = answers.filter((answer) => !markOf(answer).waits && (share || !markOf(answer).isPending)).length;
  const unsaved = answers.filter((answer) => !markOf(answer).waits).length - done;
  fill($("#position"), `${walk.kind === "student" ? "Question" : "Answer"} ${placeIn(groups) + 1} of ${groups.length}`);
  fill($("#words"), card.content?.words ? counted(card.content.words, "word") : "");
  fill($("#who"), el("kbd", {}, "I"), " ", showsNames || walk.kind === "student" ? nameOf(card.student) : "Show name");
  fill($("#count"), `${done} of ${answers.length} marked`, outage && unsaved ? `, ${unsaved} not saved` : "");
  Object.assign($("#progress"), { max: answers.length || 1, value: done });
  $("#undo").disabled = !undoable.length && !drafts.has(keyOf(card));
  fill($("#history"), historyLines(card).slice(-6));
  drawNotices(mark);
  drawSheet(mark);
}

function drawNotices({ hold, history: marks, standing }) {
  const lines = [card.news && notice(card.news), hold && holdNotice(hold)];
  const mine = new Set(log.map((action) => action.id));
  const unseen = marks.slice(card.seen[0].follows).findLast((mark) => !mine.has(mark.id) && !mark.undone);
  const beside = others.find((place) => keyOf(place) === keyOf(card));
  if (unseen) lines.push(notice(`${unseen.by} has just marked this. If you give another mark, both wait for a decision.`));
  else if (beside) lines.push(notice(`${beside.by || "Someone"} has this answer open too.`));
  if (hold?.cause === "two_marks") {
    const take = (mark) => () => changeDraft({ ...draftOf(markOf(card), mark), comment: card.draft.comment }) ?? $("#answer").focus();
    lines.push(el("p", { className: "strip" }, standing.map((mark) => button(`Take ${mark.by}’s ${describe(mark, card.cell)}`, take(mark), { value: mark.id }))));
  }
  if (card.content?.verdict) lines.push(el("p", { className: "verdict", html: card.content.verdict }));
  fill($("#notices"), lines);
}

function drawSheet(mark) {
  const [{ draft, cell }, rubric, { most, manual }] = [card, rubricOf(card.cell), questionOf(card.cell)];
  const rivals = mark.hold?.cause === "two_marks" ? mark.standing : [];
  const rows = rubric.map((item, place) => el(
    "label",
    { className: "item" },
    el("input", { type: "checkbox", value: place + 1 }),
    el("kbd", { ariaHidden: "true" }, place < 9 ? place + 1 : place < 18 ? `⇧${place - 8}` : "·"),
    el("span", {},
      item.html ? el("span", { html: item.html }) : item.text,
      rivals.filter((rival) => rival.items?.includes(item.id)).map((rival) => el("span", { className: "badge" }, rival.by)),
      item.doubt && el("span", { className: "badge" }, "in doubt: press E"),
    ),
    el("b", {}, signed(item.points)),
  ));
  const full = tidy(rubric.reduce((total, item) => total + Math.max(item.points, 0), 0));
  const isOdd = rubric[0]?.points > 0 && full !== most;
  const hint = rubric.length ? isOdd && `The items add up to ${shown(full)}, and the question has ${shown(most)}.` : "There is no rubric. Type the points, or press E to write one.";
  fill($("#items"), rows, hint && el("p", { className: "quiet" }, hint));
  $("#items").querySelectorAll("input").forEach((box, place) => (box.checked = Boolean(draft.items?.includes(rubric[place].id))));
  $("#quick").hidden = !rubric.length;
  $("#quick button").ariaPressed = String(draft.items?.length === 0);
  $("#reason").hidden = walk.kind === "question" && !mark.hold;
  $("#twins").hidden = card.seen.length < 2;
  fill($("#twins span"), `Also mark ${counted(card.seen.length - 1, "identical answer")}`);
  const [points, isDraft] = [pointsOf(draft, cell), drafts.has(keyOf(card))];
  const text = draft.typed ?? (points == null ? "" : String(tidy(points)));
  if ($("#points").value !== text) $("#points").value = text;
  $("#points").placeholder = mark.points == null ? "" : shown(mark.points);
  fill($("#most"), `/ ${shown(most)}`, draft.extra ? ` + ${shown(draft.extra)} extra` : "", isDraft && el("span", { className: "badge" }, "draft"));
  $("#clear").hidden = !mark.standing.length;
  $("#clear").title = manual ? "Leave it unmarked" : "Go back to the grader’s score";
  const verb = isDraft || (mark.waits && points == null) ? "Save" : mark.waits ? "Confirm" : "Next";
  fill($("#give"), `${verb} `, el("kbd", {}, "Enter"));
  drawReusable();
}

/** The comments already given on this question that have the words being typed. */
function drawReusable() {
  const own = pending.filter((action) => action.cell === card.cell && action.type === "GiveMark").reverse();
  const all = new Map((state.comments[card.cell] ?? []).map((comment) => [comment.text, comment]));
  for (const text of own.flatMap((action) => paragraphs(action.comment))) all.has(text) || all.set(text, { text });
  const written = paragraphs(card.draft.comment);
  const begun = all.has(written.at(-1)) ? "" : (written.at(-1) ?? "");
  const words = begun.toLowerCase().split(/\s+/);
  const fitting = [...all.values()].filter(({ text }) => !written.includes(text) && words.every((word) => text.toLowerCase().includes(word)));
  fill($("#reusable"), fitting.slice(0, 5).map(({ text, html }) => (
    el("button", { type: "button", value: text, html: html?.replace(/<\/?(a|p)\b[^>]*>/g, " ") }, !html && text)
  )));
}

function reuse(text) {
  const written = paragraphs(card.draft.comment);
  const last = written.at(-1)?.toLowerCase();
  if (last?.split(/\s+/).every((word) => text.toLowerCase().includes(word))) written.pop();
  $("#comment").value = [...written, text].join("\n\n");
  changeDraft({ comment: $("#comment").value });
  preview();
  $("#comment").focus();
}

let previewing;

function preview() {
  const text = $("#comment").value;
  clearTimeout(previewing);
  if (share || !/[$*_`[\\]/.test(text)) return $("#preview").replaceChildren();
  previewing = setTimeout(async () => {
    const reply = await request("preview", { body: text }).catch(() => ({ html: "" }));
    if ($("#comment").value === text) insertWork($("#preview"), reply.html);
  }, 200);
}

async function showNotebooks(student, near) {
  const [dialog, body] = [$("#reading"), $("#reading section")];
  fill(body, quiet("Loading…"));
  dialog.showModal();
  try {
    const [{ html }, { files }] = await Promise.all(["notebooks", "details"].map((path) => request(path, { student })));
    insertWork(body, html);
    body.prepend(fileButtons(student, files));
    [...body.querySelectorAll("[data-cell]")].find((cell) => near?.endsWith(`/${cell.dataset.cell}`))?.scrollIntoView({ block: "end" });
  } catch (error) {
    fill(body, quiet(error.message));
  }
}

function fileButtons(student, files, first) {
  const fetchFile = (name) => async () => download(name.split("/").at(-1), await request("file", { student, name }));
  return el("p", { className: "strip" }, first, files.length > 0 && "Download:", files.map((name) => button(name, fetchFile(name))));
}
