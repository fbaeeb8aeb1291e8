const reels = [...document.querySelectorAll(".reel")];
const [choice, back, next, place] = ["reel", "back", "next", "place"].map(
  (id) => document.getElementById(id));
let at = 0;

function show(move) {
  const steps = [...reels[choice.selectedIndex].children];
  at = Math.max(0, Math.min(at + move, steps.length - 1));
  for (const step of document.querySelectorAll(".step")) step.hidden = step !== steps[at];
  back.disabled = at === 0;
  next.disabled = at === steps.length - 1;
  place.textContent = `Step ${at + 1} of ${steps.length}`;
}

choice.onchange = () => show(0);
back.onclick = () => show(-1);
next.onclick = () => show(1);
document.querySelector(".controls").hidden = false;
// Coming back to the page, a browser may restore the menu after this script has run.
addEventListener("pageshow", () => show(0));
show(0);
