// Draws a picture of how a game ended, and offers it to the player's other apps.

import { saveFile } from "./device.js";

/** @typedef {{ path: string, fill: string, stroke: string }[]} Face */
/** @typedef {{ face: Face, label: string, text: string }} Row */
/** @typedef {{ game: string, winner?: Face, lines: string[], awards: Row[], placings: Row[] }} Story */

const [WIDTH, MARGIN, ROW] = [1080, 70, 104];
const [INK, SOFT, GOLD] = ["#f7f2e4", "#c2d3c6", "#f6c445"];
const PROSE = "38px system-ui, sans-serif";

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} sentence
 */
function wrap(pen, sentence) {
  const [first, ...words] = sentence.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (pen.measureText(longer).width > WIDTH - 2 * MARGIN) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

/** @param {Story} story */
function draw({ game, winner, lines: [headline, ...sentences], awards, placings }) {
  const canvas = document.createElement("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.font = PROSE;
  const lines = sentences.flatMap((sentence) => wrap(pen, sentence));
  canvas.width = WIDTH;
  canvas.height = 400 + (winner ? 240 : 0) + 56 * lines.length + ROW * (awards.length + placings.length);
  /** @type {(text: string, font: string, colour: string, x: number, y: number) => void} */
  const write = (text, font, colour, x, y) => {
    const isCentred = x === WIDTH / 2;
    Object.assign(pen, { font, fillStyle: colour, textAlign: isCentred ? "center" : "left" });
    const room = WIDTH - MARGIN - (isCentred ? MARGIN : x);
    // A line may be squeezed a little before it is cut.
    for (const letters = [...text]; pen.measureText(text).width > room * 1.3; letters.pop()) {
      text = `${letters.join("")}…`;
    }
    pen.fillText(text, x, y, room);
  };
  /** @type {(face: Face, x: number, y: number, size: number) => void} */
  const paint = (face, x, y, size) => {
    pen.setTransform(size / 32, 0, 0, size / 32, x, y);
    for (const { path, fill, stroke } of face) {
      Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: 1.6, lineCap: "round", lineJoin: "round" });
      if (fill !== "none") pen.fill(new Path2D(path));
      if (stroke !== "none") pen.stroke(new Path2D(path));
    }
    pen.resetTransform();
  };

  const felt = pen.createRadialGradient(WIDTH / 2, 300, 0, WIDTH / 2, 300, canvas.height);
  felt.addColorStop(0, "#217253");
  felt.addColorStop(1, "#0e3526");
  Object.assign(pen, { fillStyle: felt, strokeStyle: "#6b4422", lineWidth: 40 });
  pen.fillRect(0, 0, WIDTH, canvas.height);
  pen.strokeRect(0, 0, WIDTH, canvas.height);

  let y = 110;
  write(game, "italic 44px Georgia, serif", SOFT, WIDTH / 2, y);
  if (winner) paint(winner, WIDTH / 2 - 110, (y += 240) - 210, 220);
  write(headline, "bold 76px Georgia, serif", GOLD, WIDTH / 2, (y += 110));
  lines.forEach((line) => write(line, PROSE, INK, WIDTH / 2, (y += 56)));
  for (const rows of [awards, placings]) {
    y += 44;
    for (const { face, label, text } of rows) {
      pen.fillStyle = "#0004";
      pen.fillRect(MARGIN - 15, y, WIDTH - 2 * MARGIN + 30, ROW - 8);
      paint(face, MARGIN, y + 10, 76);
      write(label, "bold 34px system-ui, sans-serif", rows === awards ? GOLD : INK, MARGIN + 100, y + 41);
      write(text, "32px system-ui, sans-serif", SOFT, MARGIN + 100, y + 80);
      y += ROW;
    }
  }
  return canvas;
}

// A browser shares only in the moment of a tap, so nothing here waits. One that cannot share saves.
/** @param {string} story */
export function sharePicture(story) {
  const encoded = draw(JSON.parse(story)).toDataURL("image/png").split(",")[1];
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  const files = [new File([bytes], "liars-dice.png", { type: "image/png" })];
  const save = () => saveFile(files[0].name, bytes);
  if (!navigator.canShare?.({ files })) return save();
  navigator.share({ files }).catch((error) => error.name === "AbortError" || save());
}
