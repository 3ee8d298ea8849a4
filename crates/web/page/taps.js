// A double tap counts once, so that its second half never reaches what has appeared under the finger.

const QUICK = 400;
const NEAR = 32;
// Controls that people do tap again and again.
const REPEATS = ".setting button, .chips button, input, summary";

let last = { time: -Infinity, x: 0, y: 0, control: /** @type {Element | null} */ (null) };
let isFinger = false;

addEventListener("pointerup", (event) => (isFinger = event.pointerType !== "mouse"), true);

addEventListener(
  "click",
  (event) => {
    // A key and a screen reader make clicks that have no count, and a label passes its own on.
    if (event.detail === 0 || event.timeStamp === last.time) return;
    const { timeStamp: time, clientX: x, clientY: y } = event;
    const control = /** @type {Element} */ (event.target).closest(REPEATS);
    const isClose = time - last.time < QUICK && Math.hypot(x - last.x, y - last.y) < NEAR;
    if ((isFinger ? isClose : event.detail > 1) && !(control && last.control)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { time, x, y, control };
    }
  },
  true,
);
