// The cells on show in JupyterLab, whether more are to come on this slide, and what is wrong.
async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const cells = [...document.querySelectorAll(".jp-Deck .jp-Cell")];
  const onShow = cells.filter((cell) => cell.matches(".jp-deck-mod-visible:not(.jp-deck-mod-layer)"));
  const faults = [];

  const seen = (cell) => cell.offsetHeight > 0 && getComputedStyle(cell).opacity > 0;
  if (cells.some((cell) => seen(cell) && cell.textContent.includes("Speaker note"))) faults.push("shows a speaker note");

  const folded = onShow.flatMap((cell) => [...cell.querySelectorAll(".jp-MarkdownOutput details:not([open])")]);
  folded.forEach((answer) => (answer.open = true));
  const excess = onShow.at(-1).getBoundingClientRect().bottom - onShow[0].getBoundingClientRect().top + 24 - innerHeight;
  if (excess > 0) faults.push(`overflows the bottom by ${Math.round(excess)} px`);
  folded.forEach((answer) => (answer.open = false));

  for (const cell of onShow) {
    const hidden = cell.dataset.jpfCellTags?.includes("hide-input");
    if (hidden && cell.querySelector(".jp-Cell-inputWrapper").offsetHeight) faults.push("shows hidden code");
    for (const box of cell.querySelectorAll(hidden ? ".jp-OutputArea-output" : ".cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output")) {
      if (box.scrollWidth > box.clientWidth + 1) faults.push("overflows the right");
    }
    for (const text of cell.querySelectorAll("p, td, pre, .cm-line")) {
      if (parseFloat(getComputedStyle(text).fontSize) < 18) faults.push("text is too small");
    }
  }
  return {
    indexes: onShow.map((cell) => cells.indexOf(cell)),
    folded: folded.length,
    unfinished: folded.length > 0 || cells.some((cell) => cell.matches(".jp-deck-mod-onscreen:not(.jp-deck-mod-visible)")),
    faults: [...new Set(faults)],
  };
}
