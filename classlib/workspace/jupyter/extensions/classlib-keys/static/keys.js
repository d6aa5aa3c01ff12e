// A JupyterLab extension that needs no build: arrow keys for sliders, and a presenter's keys.
// jupyterlab-deck moves one cell at a time, and leaves Lab's editing keys live on a slide.
(() => {
  const onShow = (notebook) => notebook.widgets.filter((cell) => cell.node.matches(".jp-deck-mod-visible:not(.jp-deck-mod-layer)"));
  const answers = (cells) => cells.flatMap((cell) => [...cell.node.querySelectorAll(".jp-MarkdownOutput details")]);

  // Moves until something else is on show, or the deck ends.
  async function turn(app, notebook, direction) {
    const last = onShow(notebook).at(-1);
    let before;
    do {
      before = notebook.activeCellIndex;
      await app.commands.execute(`deck:${direction}`);
    } while (notebook.activeCellIndex !== before && onShow(notebook).at(-1) === last);
  }

  // As in the published decks, a folded answer is a step.
  function forward(app, notebook) {
    const answer = answers(onShow(notebook)).find((each) => !each.open);
    return answer ? (answer.open = true) : turn(app, notebook, "forward");
  }

  // Lab's own Shift+Enter selects the next cell, which may be on the next slide.
  function run(app, notebook) {
    app.commands.execute("notebook:run-cell");
    const next = onShow(notebook).find((cell) => notebook.widgets.indexOf(cell) > notebook.activeCellIndex);
    if (next) notebook.activeCellIndex = notebook.widgets.indexOf(next);
  }

  const back = (app, notebook) => turn(app, notebook, "back");
  const blank = (app, notebook) => (notebook.node.style.opacity = notebook.node.style.opacity ? "" : "0");
  const ignore = () => {};
  const ACTIONS = {
    ArrowRight: forward,
    PageDown: forward,
    " ": forward,
    ArrowLeft: back,
    PageUp: back,
    "Shift  ": back,
    ArrowDown: (app) => app.commands.execute("deck:forward"),
    ArrowUp: (app) => app.commands.execute("deck:back"),
    Home: (app, notebook) => (notebook.activeCellIndex = 0),
    Escape: ignore,
    "Shift Enter": run,
    b: blank,
    B: blank,
    "Shift B": blank,
    ".": blank,
  };

  function actionFor(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
    const action = ACTIONS[(event.shiftKey ? "Shift " : "") + event.key];
    if (event.target.matches(":read-write, select")) return action === run && event.target.closest(".cm-editor") ? run : undefined;
    // Any other letter would add, delete or retype a cell.
    return action ?? (event.key.length === 1 ? ignore : undefined);
  }

  async function act(app, notebook, action) {
    if (action !== blank) notebook.node.style.opacity = "";
    await action(app, notebook);
    notebook.activeCell.node.focus({ preventScroll: true });
  }

  // However a slide is reached, it starts at its top with its answers folded.
  const watched = new WeakSet();
  function watch(notebook) {
    if (watched.has(notebook)) return;
    watched.add(notebook);
    let shown = onShow(notebook);
    notebook.activeCellChanged.connect(() =>
      queueMicrotask(() => {
        const now = onShow(notebook);
        if (now[0] !== shown[0]) {
          answers([...shown, ...now]).forEach((answer) => (answer.open = false));
          notebook.outerNode.scrollTop = 0;
        }
        shown = now;
      }),
    );
  }

  function activate(app) {
    const presented = () => (app.shell.currentWidget?.hasClass("jp-Deck") ? app.shell.currentWidget.content : undefined);
    let queue = Promise.resolve();
    const onKey = (event) => {
      // Stopped here, the key moves the slider and Lab never hears of it.
      if (event.target.matches(".vega-bind input") && event.key.startsWith("Arrow")) return event.stopPropagation();
      const notebook = presented();
      const action = notebook?.widgets && !document.querySelector(".jp-Dialog, .lm-Menu") && actionFor(event);
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      watch(notebook);
      queue = queue.then(() => act(app, notebook, action)).catch(console.error);
    };
    addEventListener("keydown", onKey, true);
    addEventListener("pointerdown", () => presented()?.widgets && watch(presented()), true);
  }

  const plugin = { id: "classlib-keys:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["classlib-keys"] = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();
