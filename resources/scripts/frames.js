// The frames that the page shows: how many, one of them, or where a point inside one is drawn.
function main(question, index, innerX, innerY) {
  if (question === "count") return shownFrames(allElements()).length;
  const frame = state.frames[index];
  if (question === "element") return frame;
  const style = getComputedStyle(frame);
  if (question === "corner") {
    const box = frame.getBoundingClientRect();
    return { x: box.left + frame.clientLeft + parseFloat(style.paddingLeft), y: box.top + frame.clientTop + parseFloat(style.paddingTop) };
  }
  const locate = () => {
    const box = frame.getBoundingClientRect(); // After any scaling, unlike the other measures.
    const x = box.left + ((frame.clientLeft + parseFloat(style.paddingLeft) + innerX) * box.width) / frame.offsetWidth;
    const y = box.top + ((frame.clientTop + parseFloat(style.paddingTop) + innerY) * box.height) / frame.offsetHeight;
    const cover = elementAt(x, y);
    return cover === frame ? { x, y } : coveredBy(cover);
  };
  if (locate().covered) frame.scrollIntoView({ block: "center", behavior: "instant" }); // From under a sticky bar.
  return locate();
}
