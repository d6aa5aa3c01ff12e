// The class as the store last had it, with this page's pending actions laid over it.

const state = { snapshot: "", seen: 0, questions: [], students: {}, rubrics: {}, comments: {} };
let others = []; // where the other open pages are
let rubricCache, markCache, pendingByAnswer;
const answerCache = new Map();
const storedMarkCache = new WeakMap(); // by entry, for answers with nothing pending, so it outlasts a save
const NO_ENTRY = { points: null, excused: true };

const questionOf = (cell) => state.questions.find((question) => question.cell === cell);
const entryOf = ({ student, cell }) => state.students[student]?.marks[cell];
const keyOf = ({ student, cell }) => `${cell}\n${student}`;

function takeState({ students, ...rest }) {
  if (rest.questions) {
    state.students = {};
    answerCache.clear();
  }
  Object.assign(state.students, students);
  Object.assign(state, rest);
  if (students) forgetMarks();
}

function forgetMarks() {
  [rubricCache, markCache, pendingByAnswer] = [new Map(), new Map(), Map.groupBy(pending, keyOf)];
}

function rubricOf(cell) {
  if (rubricCache.has(cell)) return rubricCache.get(cell);
  const items = new Map((state.rubrics[cell] ?? []).map((item) => [item.id, item]));
  for (const edit of pending.filter((action) => action.type === "EditRubric" && action.cell === cell)) {
    const { text, html, points } = items.get(edit.item) ?? {};
    const words = edit.text == null ? { text, html } : { text: edit.text };
    if (edit.removed) items.delete(edit.item);
    else if (words.text) items.set(edit.item, { id: edit.item, ...words, points: edit.points ?? points });
  }
  return rubricCache.set(cell, [...items.values()]).get(cell);
}

/** A mark's points, by the same rule as `rubric_points` in Python. */
function pointsOf(mark, cell) {
  if (!mark.items) return mark.points;
  const [rubric, { most }] = [rubricOf(cell), questionOf(cell)];
  const sum = (items) => items.reduce((total, item) => total + item.points, 0);
  const within = (points) => Math.min(Math.max(points, 0), most);
  const countsDown = rubric.find((item) => item.points)?.points < 0 && sum(rubric.filter((i) => i.points > 0)) < most;
  const earned = within((countsDown ? most : 0) + sum(rubric.filter((item) => mark.items.includes(item.id))));
  return tidy(within(earned + mark.adjustment));
}

/** Where an answer stands: its `standing` marks, its `history`, and whether it `waits` for a person. */
function markOf(answer) {
  const entry = entryOf(answer) ?? NO_ENTRY;
  const own = (pending.length && pendingByAnswer.get(keyOf(answer))) || [];
  const [cache, key] = own.length ? [markCache, own] : [storedMarkCache, entry];
  if (cache.has(key)) return cache.get(key);
  const undone = new Set(own.map((action) => action.mark));
  const given = own.filter((action) => action.type === "GiveMark");
  const history = [...(entry.history ?? []), ...given].map((mark) => ({
    ...mark,
    undone: mark.undone || undone.has(mark.id),
    isPending: given.includes(mark),
  }));
  const mine = history.findLast((mark) => mark.isPending && !mark.undone);
  const stored = (entry.standing ?? []).map((place) => history[place]);
  const standing = mine ? [mine] : stored.filter((mark) => !mark.undone);
  let points = standing.length < stored.length ? null : entry.points;
  if (mine) points = pointsOf(mine, answer.cell) == null ? null : pointsOf(mine, answer.cell) + (mine.extra ?? 0);
  const found = {
    history,
    standing,
    points,
    hold: mine ? null : entry.hold,
    comment: own.at(-1)?.comment ?? entry.comment ?? "",
    waits: points == null && !entry.excused,
    isPending: own.length > 0,
  };
  const marks = standing.map((mark) => [mark.items ?? mark.points, mark.adjustment, mark.extra]);
  found.likeness = JSON.stringify([answer.cell, entry.twin, marks, found.comment, found.hold?.cause]);
  return cache.set(key, found).get(key);
}

/** The answers in groups of identical ones that stand alike, in their order. */
function groupTwins(answers) {
  return [...Map.groupBy(answers.filter(entryOf), (answer) => markOf(answer).likeness).values()];
}

/** An answer's content, or a promise of it. Identical answers share one. */
function contentOf(answer) {
  const key = `${answer.cell} ${entryOf(answer).twin}`;
  if (share) return share.answers[key];
  if (!answerCache.has(key)) {
    if (answerCache.size > 200) answerCache.delete(answerCache.keys().next().value);
    const coming = request("answer", { student: answer.student, cell: answer.cell });
    answerCache.set(key, coming);
    coming.then(
      (content) => answerCache.set(`${answer.cell} ${content.twin}`, content),
      () => {},
    ).finally(() => answerCache.get(key) === coming && answerCache.delete(key));
  }
  return answerCache.get(key);
}

/**
 * The groups that wait, in the order in which this page should take them after the group `from`.
 * Markers on one question take turns, so that they seldom meet and each gets the same mix.
 */
function upcoming(groups, from) {
  const beside = others.filter((place) => place.cell === groups[0]?.[0].cell);
  const lane = beside.filter((place) => place.page < PAGE).length;
  const taken = new Set(beside.map(keyOf));
  const places = groups.map((_, step) => (from + 1 + step) % groups.length);
  const open = places.filter((place) => place !== from && markOf(groups[place][0]).waits);
  const free = open.filter((place) => !groups[place].some((answer) => taken.has(keyOf(answer))));
  const own = free.filter((place) => place % (beside.length + 1) === lane);
  // With its own lane done, a page works towards the others from the far end.
  return (own.length ? own : free.sort((a, b) => b - a)).map((place) => groups[place]);
}

/** Give one mark to each of these answers. `seen` has what the marker knew of each on opening it. */
function give(seen, { items, adjustment, points, extra, why, comment }, basis) {
  const actions = seen.map(({ student, cell, follows, work, commentWas }) => ({
    type: "GiveMark",
    student,
    cell,
    basis: { ...basis, work },
    follows,
    revises: log.filter((old) => old.type === "GiveMark" && keyOf(old) === keyOf({ student, cell })).map((old) => old.id),
    ...{ items, adjustment, points, extra, why, comment },
    comment_was: commentWas,
  }));
  return act(...actions);
}

function asSeen(answer) {
  const follows = entryOf(answer).history?.length ?? 0;
  return { ...answer, follows, work: state.students[answer.student].work, commentWas: markOf(answer).comment };
}

function undoMarks(marks) {
  act(...marks.map(({ id, student, cell, comment, comment_was }) => (
    { type: "UndoMark", student, cell, mark: id, comment: comment_was, comment_was: comment }
  )));
}
