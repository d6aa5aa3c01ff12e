// Actions are kept in the browser until the server has them, or for good in a page with no server.

const PAGE = newId();
const token = new URLSearchParams(location.search).get("token");

/** The browser's storage, with a key for each value so that two tabs cannot overwrite each other. */
const storage = {
  prefix: `classlib ${identity} ${JSON.stringify(share?.marker ?? "")} `,
  works: true,
  set(name, value) {
    try {
      if (value === undefined) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      this.works = false;
    }
  },
  all(kind) {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix + kind));
      return keys.sort().map((key) => JSON.parse(localStorage[key]));
    } catch {
      this.works = false;
      return [];
    }
  },
};

let marker = share?.marker ?? storage.all("marker")[0] ?? "";
const merged = new Set(share?.merged);
const log = storage.all("action "); // all that this page has done, or found left over
let pending = log.filter((action) => !merged.has(action.id)); // what the store is not known to have
let refusals = storage.all("refusal ");
let outage = ""; // why the server cannot save
let inFile = storage.all("in file")[0] ?? 0; // how much of the log the last saved file had

const storageName = (action) => `action ${action.at} ${action.id}`;

function act(...actions) {
  for (const action of actions) {
    // Times only go forward, since they are the order in which actions are read back.
    const time = Math.max(Date.now(), Date.parse(log.at(-1)?.at ?? 0) + 1);
    Object.assign(action, { id: newId(), by: marker, at: new Date(time).toISOString() });
    storage.set(storageName(action), action);
    log.push(action);
    pending.push(action);
  }
  forgetMarks();
  queueMicrotask(exchange);
  return actions;
}

/** Take up what another tab of this one-file page has done. */
function readOtherTabs() {
  const known = new Set(log.map((action) => action.id));
  const news = storage.all("action ").filter((action) => !known.has(action.id));
  log.push(...news);
  pending.push(...news);
  forgetMarks();
}

function saveFile() {
  if (share) readOtherTabs();
  const actions = share ? log : pending;
  const content = { format: "classlib marks 1", assignment, identity, actions };
  download(`${assignment}-${marker}-marks.json`, JSON.stringify(content));
  if (share) storage.set("in file", (inFile = log.length));
  redraw();
}

async function request(path, { body, ...query }) {
  const options = { headers: { Authorization: `token ${token}` }, signal: AbortSignal.timeout(90_000) };
  if (body !== undefined) Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  const reply = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Error(`The server does not answer. Run “classlib mark ${assignment}” again, and this page carries on.`);
  });
  if (!reply.ok) throw new Error(await reply.text());
  return path === "file" ? reply.blob() : reply.json();
}

let isExchanging = false;
let mustRepeat = false;

/** Send what is pending, and fetch what has changed. Nothing counts as saved before the reply. */
async function exchange() {
  mustRepeat = isExchanging;
  if (share || isExchanging) return;
  isExchanging = true;
  const actions = pending.slice(0, 500);
  const place = { page: PAGE, by: marker, cell: card?.cell ?? "", student: card?.student ?? "" };
  const body = { place, snapshot: state.snapshot, seen: state.seen, actions };
  const reply = await request("exchange", { body }).catch((error) => void (outage = error.message));
  isExchanging = false;
  if (reply) {
    outage = "";
    for (const action of actions) {
      const why = reply.refused[action.id];
      if (why) refusals.push({ action, why });
      if (why) storage.set(`refusal ${action.id}`, { action, why });
      storage.set(storageName(action), undefined);
    }
    pending = pending.slice(actions.length);
    others = reply.others;
    takeState(reply.state);
  }
  redraw();
  if (reply && (mustRepeat || pending.length)) exchange();
}

function drawSaving() {
  const unfiled = share && log.length - inFile;
  let words = "All saved";
  if (share && !storage.works) words = unfiled > 0 ? `${unfiled} not saved` : "Saved to a file";
  else if (share) words = unfiled > 0 ? `Kept in this browser; ${unfiled} not yet in a file` : log.length ? "Saved to a file" : "";
  else if (refusals.length || (outage && pending.length)) words = `${pending.length + refusals.length} not saved`;
  else if (pending.length) words = "Saving…";
  else if (outage) words = "Waiting for the server";
  fill($("#saved"), words);
  $("#saved").classList.toggle("bad", words.endsWith("not saved"));
  $("#save-file").hidden = !(share || (outage && pending.length));

  const problems = refusals.slice(0, 3).map(({ action, why }) => {
    const what = { GiveMark: "A mark", UndoMark: "An undo", EditRubric: "A change to the rubric", GiveRuling: "A decision", ChooseWork: "A choice of work" };
    const whose = action.student ? ` for ${action.student}` : "";
    const comment = action.comment ? ` Its comment was: ${action.comment}` : "";
    return el("p", {}, `${what[action.type]}${whose} was not saved. ${why}${comment} `, button("Dismiss", () => {
      refusals = refusals.filter((refusal) => refusal.action.id !== action.id);
      storage.set(`refusal ${action.id}`, undefined);
      redraw();
    }));
  });
  if (outage) problems.push(el("p", {}, pending.length ? `Not saved yet. ${outage}` : outage));
  if (!storage.works && (share || outage)) {
    problems.push(el("p", {}, "This browser keeps nothing for this page. Press Save file before you close it."));
  }
  fill($("#trouble"), problems);
}
