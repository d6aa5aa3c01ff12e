// The dialog in which a rubric is edited.

function editRubric(cell) {
  const [dialog, { most }] = [$("#editing"), questionOf(cell)];
  const ticked = Object.keys(state.students).flatMap((student) => markOf({ student, cell }).standing.at(-1)?.items ?? []);
  const rows = [];

  function addRow(item) {
    const name = item ? `item ${rows.length + 1}` : "a new item";
    const row = {
      item,
      text: el("input", { value: item?.text ?? "", maxLength: 2000, ariaLabel: `Words of ${name}`, placeholder: "Add an item" }),
      points: el("input", { value: item?.points ?? "", inputMode: "decimal", ariaLabel: `Points of ${name}` }),
      remove: el("input", { type: "checkbox", ariaLabel: `Remove ${name}` }),
    };
    row.text.oninput = () => row === rows.at(-1) && addRow();
    rows.push(row);
    const doubt = item?.doubt && el("p", { className: "fault" }, `${item.doubt} Saving keeps it as it is here.`);
    const uses = item && ticked.filter((id) => id === item.id).length;
    const cells = [[row.text, doubt], row.points, uses, item && row.remove];
    $("tbody", dialog).append(el("tr", {}, cells.map((content) => el("td", {}, content))));
  }

  function change({ item, text, points, remove }) {
    const edit = { type: "EditRubric", cell, item: item?.id ?? newId(), settles: Boolean(item?.doubt), was: {} };
    if (remove.checked) return { ...edit, removed: true };
    if (!item && !text.value.trim() && !points.value.trim()) return null;
    if (!text.value.trim()) throw new RangeError("An item has no words. Give it some, or tick Remove.");
    if (!points.value.trim()) throw new RangeError(`Give the points of “${text.value.trim()}”.`);
    const fields = { text: text.value.trim(), points: readNumber(points.value, -most, most) };
    for (const [name, value] of Object.entries(fields).filter(([name, value]) => item?.[name] !== value)) {
      edit[name] = value;
      if (item) edit.was[name] = item[name];
    }
    return "text" in edit || "points" in edit || edit.settles ? edit : null;
  }

  $("tbody", dialog).replaceChildren();
  $("form > .fault", dialog).textContent = "";
  [...rubricOf(cell), null].forEach(addRow);
  onSubmit($("form", dialog), () => {
    act(...rows.map(change).filter(Boolean));
    dialog.close();
    redraw();
  });
  dialog.showModal();
  (rows.find((row) => row.item?.doubt) ?? rows.at(-1)).text.focus();
}
