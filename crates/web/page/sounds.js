// The game's sounds, made from notes and noise, and its buzzes on a phone that can.

/** @type {AudioContext | undefined} */
let audio;
/** @type {AudioBuffer | undefined} */
let hiss;

// A browser lets a page make sound only once it has been touched.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= window.AudioContext && new AudioContext();
    if (audio?.state !== "running") audio?.resume();
  });
}

/**
 * Plays `source` from `delay` seconds on, fading over `length`.
 * @param {AudioScheduledSourceNode} source
 * @param {number} delay
 * @param {number} length
 * @param {number} loudness
 * @param {AudioNode} [filter]
 */
function fade(source, delay, length, loudness, filter) {
  const speaker = source.context;
  const [start, volume] = [speaker.currentTime + delay, new GainNode(speaker)];
  volume.gain.setValueAtTime(loudness, start).exponentialRampToValueAtTime(0.001, start + length);
  (filter ? source.connect(filter) : source).connect(volume).connect(speaker.destination);
  source.start(start);
  source.stop(start + length);
}

/**
 * A note, which may slide to another pitch.
 * @param {number} frequency
 * @param {{ delay?: number, length?: number, to?: number, type?: OscillatorType, loudness?: number }} shape
 */
function note(frequency, { delay = 0, length = 0.35, to = frequency, type = "sine", loudness = 0.25 } = {}) {
  if (audio?.state !== "running") return;
  const [source, start] = [new OscillatorNode(audio, { type }), audio.currentTime + delay];
  source.frequency.setValueAtTime(frequency, start).exponentialRampToValueAtTime(to, start + length);
  fade(source, delay, length, loudness);
}

// A burst of noise round one pitch: high for dice, and low for a cup.
function knock(frequency = 2500, delay = 0, length = 0.04, loudness = 0.7) {
  if (audio?.state !== "running") return;
  if (!hiss) {
    hiss = new AudioBuffer({ length: audio.sampleRate / 2, sampleRate: audio.sampleRate });
    hiss.copyToChannel(Float32Array.from({ length: hiss.length }, () => Math.random() * 2 - 1), 0);
  }
  const filter = new BiquadFilterNode(audio, { type: "bandpass", frequency, Q: 3 });
  fade(new AudioBufferSourceNode(audio, { buffer: hiss }), delay, length, loudness, filter);
}

/** @param {number[]} pattern */
const buzz = (...pattern) => audio && navigator.vibrate?.(pattern);

/** @type {Record<string, (amount: number) => unknown>} */
const SOUNDS = {
  turn() {
    [660, 880].forEach((pitch, step) => note(pitch, { delay: step * 0.13 }));
    buzz(70, 50, 70);
  },
  // The slam comes when the cups in `show.css` land.
  roll() {
    for (let step = 0; step < 12; step++) knock(1800 + Math.random() * 2200, step * 0.04 + Math.random() * 0.02);
    knock(400, 0.55, 0.15, 2);
    note(170, { delay: 0.55, length: 0.2, to: 60, loudness: 0.6 });
    buzz(0, 550, 40);
  },
  bid: (bids) => note(330 + 25 * Math.min(bids, 12), { length: 0.09, type: "triangle", loudness: 0.15 }),
  challenge() {
    knock(300, 0, 0.2, 2);
    [233, 330].forEach((pitch) => note(pitch, { length: 0.7, type: "sawtooth", loudness: 0.13 }));
    buzz(160);
  },
  // The pitch climbs with the count.
  lift(count) {
    knock(900);
    note(262 * 2 ** (Math.min(count, 12) / 6), { delay: 0.05, type: "triangle" });
    buzz(15);
  },
  verdict: () => [392, 494, 587].forEach((pitch) => note(pitch, { length: 0.8, type: "triangle", loudness: 0.15 })),
  loss(isOwn) {
    note(700, { length: 0.5, to: 140, loudness: 0.2 });
    [0.5, 0.65, 0.74].forEach((delay) => knock(2400, delay));
    if (isOwn) buzz(250, 80, 250);
  },
  end() {
    [392, 523, 659, 784].forEach((pitch, step) => note(pitch, { delay: step * 0.14, length: 0.6, type: "triangle" }));
  },
  reaction: () => note(500, { length: 0.12, to: 950, loudness: 0.12 }),
};

// Setting up a sound takes a while, so it waits until the screen has been drawn.
/**
 * @param {string} name
 * @param {number} amount
 */
export function play(name, amount) {
  setTimeout(SOUNDS[name], 30, amount);
}
