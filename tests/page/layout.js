// Every text that is under 12 px, cut off, or on top of another, in the page or its open dialog.
(() => {
  const root = document.querySelector(".v-dialog--active") ?? document.querySelector(".page");
  const faults = [], boxes = [], walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  while (walker.nextNode()) {
    const text = walker.currentNode.data.trim(), owner = walker.currentNode.parentElement;
    // A legend only makes the gap for a label, and a menu shortens its choice with dots.
    if (!text || !owner.checkVisibility() || owner.closest("legend, .v-select__selection")) continue;
    const style = getComputedStyle(owner);
    const scale = owner.getScreenCTM?.().a ?? Math.abs(new DOMMatrix(style.transform).a);
    const size = parseFloat(style.fontSize) * scale;
    if (size < 11.99) faults.push(`${size.toFixed(1)} px: ${text}`);
    const range = document.createRange();
    range.selectNodeContents(walker.currentNode);
    const frame = (owner.closest(".half, .form") ?? root).getBoundingClientRect();
    for (const box of range.getClientRects()) {
      if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`cut off: ${text}`);
      // A line's box is taller than its letters. A dialog's foot floats above what scrolls.
      const [x, y] = style.writingMode == "horizontal-tb" ? [1, box.height / 5] : [box.width / 5, 1];
      const own = { text, left: box.left + x, right: box.right - x, top: box.top + y,
        bottom: box.bottom - y, layer: owner.closest(".form-actions, .toolbar") };
      for (const other of boxes)
        if (own.layer == other.layer && own.left < other.right && other.left < own.right
          && own.top < other.bottom && other.top < own.bottom)
          faults.push(`overlap: ${text} / ${other.text}`);
      boxes.push(own);
    }
  }
  for (const field of root.querySelectorAll(".v-text-field__slot, .v-select__selections"))
    if (field.checkVisibility() && field.clientWidth < 50) faults.push("a box has no room for text");
  return boxes.length < 10 ? ["almost no text"] : faults;
})()
