// The views that are lists: what needs attention, the class, and one student.

const STATUSES = { graded: "graded", needs_marking: "to mark", needs_attention: "needs attention", missing: "missing" };
/** Draws the open list again, when the marks change. */
let drawList = null;

const address = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;
const link = (label, ...parts) => el("a", { href: address(...parts) }, label);
const row = (head, ...cells) => el("tr", {}, el("th", { scope: "row" }, head), cells.map((cell) => el("td", {}, cell)));
const table = (heads, body) => el("table", {}, el("thead", {}, el("tr", {}, heads.map((head) => el("th", { scope: "col" }, head)))), body);

function showView(selector) {
  for (const view of ["#card", "#list"]) $(view).hidden = view !== selector;
  if (selector === "#card") drawList = null;
}

function showList(draw, ...children) {
  [walk, card, drawList] = [null, null, draw];
  showView("#list");
  $("#list").replaceChildren(el("div", {}, ...children));
  draw();
  ($("#list input[type=search], #list a") ?? $("#list")).focus({ preventScroll: true });
  $("#list").scrollTop = 0;
}

/** What waits for a decision, as cases by the title of their cause. */
function causes() {
  const found = [];
  for (const [student, { holds = [], marks, group }] of Object.entries(state.students)) {
    // A group's case is listed under those whose work could count.
    const isBystander = !group?.is_rival && group?.members.some((member) => state.students[member].group.is_rival);
    for (const hold of holds) if (!(isBystander && hold.cause === "group_differs")) found.push({ student, hold });
    for (const cell in marks) {
      if (marks[cell].hold && markOf({ student, cell }).hold) found.push({ student, cell, hold: marks[cell].hold });
    }
  }
  return Map.groupBy(found, ({ hold }) => hold.title);
}

function showAttention() {
  const body = el("div");
  function section([title, cases]) {
    const alike = [...Map.groupBy(cases, ({ student, cell, hold }) => (cell && showsNames ? student : "") + cell + hold.html).values()];
    const rows = alike.map((same) => {
      const [{ student, cell, hold }, ...rest] = same;
      const names = () => same.map((one) => el("div", {}, link(nameOf(one.student), "student", one.student)));
      if (!cell) return row(names(), "All their work", el("span", { html: hold.html }));
      const files = [...new Set([hold, ...rest.map((one) => one.hold)].map(({ file }) => file))];
      return row(
        link(showsNames ? nameOf(student) : counted(rest.length + 1, "answer"), "attention", title, student, cell),
        questionOf(cell).title,
        [el("span", { html: hold.html }), files[0] && quiet(` In ${files[0]}${files[1] ? " and others" : ""}.`)],
      );
    });
    const canKeep = cases[0].hold.cause === "points_changed";
    return el("section", {},
      el("div", { className: "strip" }, el("h2", {}, `${title} (${cases.length})`), canKeep && button("Keep all these marks", () => keepAll(title))),
      table(["Who", "Where", "Why"], el("tbody", {}, rows)),
    );
  }
  const draw = () => fill(body, causes().size ? [...causes()].map(section) : el("p", {}, "Nothing needs attention."));
  showList(draw, el("h1", {}, "Needs attention"), body);
}

function walkCause(title, first) {
  const answers = (causes().get(title) ?? []).map(({ student, cell }) => ({ student, cell }));
  startWalk({ kind: "attention", answers: () => answers, finished: () => go("attention") }, first);
}

/** Confirm each mark that the question's new points leave in range. */
async function keepAll(title) {
  for (const { student, cell } of causes().get(title) ?? []) {
    const [seen, draft] = [asSeen({ student, cell }), draftOf(markOf({ student, cell }))];
    const { basis } = await contentOf(seen);
    if (draft.points <= basis.out_of) give([seen], { ...draft, why: "Kept under the new points" }, basis);
  }
  redraw();
}

function showStudents() {
  const [body, rest] = [el("tbody"), el("p", { className: "quiet" })];
  const search = el("input", { type: "search", ariaLabel: "Find a student by name or id", placeholder: "Name or id" });
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  function draw() {
    const words = folded(search.value).split(/[\s,]+/);
    const found = Object.entries(state.students).filter(([id]) => words.every((word) => folded(nameOf(id)).includes(word)));
    found.sort(([a], [b]) => (b === search.value.trim()) - (a === search.value.trim()));
    fill(body, found.slice(0, 100).map(([id, student]) => row(link(student.name || id, "student", id), id, STATUSES[student.status], shown(student.score))));
    fill(rest, found.length > 100 ? `And ${found.length - 100} more.` : found.length ? "" : "No one has that name or id.");
  }
  search.oninput = draw;
  search.onkeydown = (event) => void (event.key === "Enter" && $("a", body)?.click());
  showList(draw, el("h1", {}, "Students"), search, table(["Name", "Id", "Status", "Score"], body), rest);
}

function showStudent(id) {
  const [top, files, marks, past] = [el("div"), el("div"), el("div"), el("ol", { className: "history" })];
  const [form, { holder }] = [rulingForm(id), state.students[id]];
  let [details, asked] = [{ totals: [], remarks: [] }, null];

  function questionRow({ cell, title, most }) {
    const mark = markOf({ student: holder, cell });
    const given = mark.history.length ? el("ol", { className: "history" }, historyLines({ student: holder, cell })) : quiet(mark.points == null ? "not marked" : "the grader");
    return row(link(title, "student", holder, cell), `${shown(mark.points)} / ${shown(most)}`, [mark.hold && holdNotice(mark.hold), given]);
  }

  function draw() {
    const student = state.students[id];
    if (student.holder !== holder) return showStudent(id);
    if (student !== asked) {
      asked = student;
      request("details", { student: id }).then(arrived, () => (asked = null));
    }
    const questions = state.questions.filter(({ cell }) => state.students[holder].marks[cell]);
    const totals = details.totals.map(([title, amount]) => row(title, amount, ""));
    fill(top,
      el("p", { className: "quiet" }, [`Status: ${STATUSES[student.status]}.`, ...details.remarks].join(" ")),
      [...new Set([student, state.students[holder]])].flatMap(({ holds }) => holds.map(holdNotice)),
      student.group && groupLines(id),
    );
    const rows = [el("tbody", {}, questions.map(questionRow)), el("tfoot", {}, totals)];
    fill(marks, questions.length + totals.length > 0 && table(["Question", "Points", "Given by"], rows));
    const waiting = pending.filter((action) => action.type === "GiveRuling" && action.student === id);
    fill(past, [...student.rulings, ...waiting].map((ruling) => {
      const what = [ruling.score != null && `set ${shown(ruling.score)}`, ruling.files.length && `chose ${ruling.files.join(", ")}`];
      const note = when(ruling.at) + (waiting.includes(ruling) ? ", not saved yet" : "");
      return el("li", {}, el("b", {}, ruling.by), `: ${what.filter(Boolean).join(" and ") || "withdrew it"}. ${ruling.why && `“${ruling.why}” `}`, quiet(note));
    }));
  }

  function arrived(found) {
    details = found;
    const isGraded = Object.keys(state.students[holder].marks).length > 0;
    fill(files, fileButtons(holder, found.files, isGraded && button("Read the notebook", () => showNotebooks(holder))));
    const chosen = state.students[id].ruling?.files ?? [];
    const isAsked = found.notebooks.length > 1 || state.students[id].holds.length > 0 || chosen.length > 0;
    const boxes = found.notebooks.map((name) => el("label", {}, el("input", { type: "checkbox", value: name, checked: chosen.includes(name) }), ` ${name}`));
    $("fieldset", form).hidden = !(isAsked && boxes.length && holder === id);
    fill($("fieldset", form), el("legend", {}, "Notebook to grade"), boxes);
    draw();
  }

  showList(draw, el("h1", {}, nameOf(id)), top, files, marks, el("h2", {}, "Set the final score"), form, past);
}

/** Who hands in with a student, and the choice of whose work counts. */
function groupLines(id) {
  const { holder, group } = state.students[id];
  const members = group.members.filter((member) => member !== id).flatMap((member) => [", ", link(nameOf(member), "student", member)]);
  const choose = () => (act({ type: "ChooseWork", student: id }), redraw());
  const isShared = group.members.every((member) => state.students[member].holder === holder);
  return [
    el("p", {}, "In a group with ", members.slice(1), isShared ? ". A question’s mark counts for all of them." : "."),
    el("ol", { className: "history" }, group.choices.map(({ by, at, member }) => (
      el("li", {}, el("b", {}, by), `: chose the work of ${nameOf(member)}. `, quiet(when(at)))
    ))),
    group.is_rival && el("p", {}, button("Count this student’s work for the group", choose, { value: id })),
  ];
}

/** A score for all of a student's work, or a choice among their files. */
function rulingForm(id) {
  const student = state.students[id];
  const most = state.questions.reduce((total, question) => total + question.most, 0);
  const [score, why] = [el("input", { inputMode: "decimal", value: student.ruling?.score ?? "" }), el("input", { maxLength: 1000 })];
  const hasPartners = student.group?.members.some((member) => member !== id && state.students[member].holder === id);
  const reach = hasPartners ? "It counts for the whole group. " : student.group ? "It counts for this member alone. " : "";
  const form = el("form", { className: "ruling", autocomplete: "off" },
    el("p", { className: "quiet" }, reach, "It takes the place of the questions’ points and any late penalty. Leave it empty to go by those."),
    el("fieldset", { hidden: true }),
    el("label", {}, `Score, of ${shown(most)}`, score),
    el("label", {}, "Reason, for staff", why),
    el("button", { className: "primary" }, "Save"),
    el("p", { className: "fault", role: "alert" }),
  );
  let follows = student.rulings.length;
  onSubmit(form, () => {
    const points = score.value.trim() ? readNumber(score.value, 0, most) : null;
    if (!why.value.trim()) throw new RangeError("Give a reason.");
    const files = [...form.querySelectorAll("fieldset :checked")].map((box) => box.value);
    act({ type: "GiveRuling", student: id, content: student.content, follows: follows++, score: points, files, why: why.value.trim() });
    why.value = "";
    redraw();
  });
  return form;
}

function showFinished() {
  const body = el("div");
  function draw() {
    const waiting = manualQuestions().filter((question) => unmarked(question));
    const count = [...causes().values()].flat().length;
    const next = share
      ? ["Press ", button("Save file", saveFile), " and send that file back."]
      : [`Stop the command with Ctrl+C to update grades.csv and the feedback, or go straight on to “classlib export ${assignment}”.`];
    fill(body,
      el("h1", {}, waiting.length ? "You have reached the end of this question" : "No written answer is waiting"),
      waiting.map((question) => el("p", {}, link(question.title, "question", question.cell), `: ${unmarked(question)} to mark`)),
      count > 0 && !share && el("p", {}, link("Needs attention", "attention"), `: ${counted(count, "case")}`),
      !waiting.length && el("p", {}, next),
      undoable.length > 0 && el("p", {}, button("Undo the last mark", undo)),
    );
  }
  showList(draw, body);
}
