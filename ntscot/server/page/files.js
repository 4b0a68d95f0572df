// The files that a person has chosen or dropped, folders included.

export function fileChooser(picker, dropZone, list) {
  const chosen = new Map();

  function add(path, file) {
    // Two files may share a name. The same file twice is one.
    chosen.set([path, file.size, file.lastModified].join("\n"), { path, file });
  }

  function draw() {
    list.replaceChildren(...[...chosen].map(([key, { path }]) => {
      const [item, remove] = [document.createElement("li"), document.createElement("button")];
      Object.assign(remove, { type: "button", textContent: path, title: "Remove" });
      remove.onclick = () => { chosen.delete(key); draw(); };
      item.append(remove);
      return item;
    }));
  }

  async function addEntry(entry) {
    if (entry.isFile) {
      add(entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends)));
      return;
    }
    const reader = entry.createReader();
    const next = () => new Promise((...ends) => reader.readEntries(...ends));
    for (let entries = await next(); entries.length; entries = await next()) {
      for (const inner of entries) if (!inner.name.startsWith(".")) await addEntry(inner);
    }
  }

  picker.onchange = () => {
    for (const file of picker.files) add(file.name, file);
    picker.value = "";
    draw();
  };
  // On the whole page, or a near miss would replace it with the file.
  document.ondragover = (event) => { event.preventDefault(); dropZone.classList.add("over"); };
  document.ondragleave = () => dropZone.classList.remove("over");
  document.ondrop = async (event) => {
    event.preventDefault();
    dropZone.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
      if (entry?.isDirectory) await addEntry(entry);
      else add(file.name, file);
    }
    draw();
  };
  return () => [...chosen.values()];
}
