// Drops files on an element. It runs in the page's own world, since a zone that takes folders asks
// each item for its entry, and the browser gives none for a file that script made.

/**
 * Says whether the page took them.
 * @param {Element} zone @param {{name: string, type: string, base64: string}[]} uploads
 */
export function dropFiles(zone, uploads) {
  const dataTransfer = new DataTransfer();
  for (const { name, type, base64 } of uploads) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name, { type }));
  }
  /** @param {File} file */
  const entryOf = (file) => ({
    name: file.name,
    fullPath: `/${file.name}`,
    isFile: true,
    isDirectory: false,
    file: (/** @type {FileCallback} */ give) => queueMicrotask(() => give(file)),
  });
  /** @param {File} file */
  const handleOf = async (file) => ({ kind: "file", name: file.name, getFile: async () => file });
  const items = DataTransferItem.prototype;
  const browsers = Object.getOwnPropertyDescriptors(items);
  const stand = { webkitGetAsEntry: entryOf, getAsFileSystemHandle: handleOf };
  for (const [name, make] of Object.entries(stand).filter(([name]) => name in items)) {
    /** @this {DataTransferItem} */
    function standIn() {
      const file = this.getAsFile();
      return file && make(file);
    }
    Reflect.set(items, name, standIn);
  }
  const { x, y, width, height } = zone.getBoundingClientRect();
  const place = { clientX: x + width / 2, clientY: y + height / 2 };
  const init = { dataTransfer, bubbles: true, cancelable: true, composed: true, ...place };
  const taken = (/** @type {string} */ type) => !zone.dispatchEvent(new DragEvent(type, init));
  try {
    taken("dragenter");
    return taken("dragover") && taken("drop");
  } finally {
    // Handlers that await something first still get their turn.
    setTimeout(() => Object.defineProperties(items, browsers));
  }
}
