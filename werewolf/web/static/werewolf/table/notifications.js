// Turn notifications: the document title, a chime and vibration.

import { preferences } from "./storage.js";

const originalTitle = document.title;
let audio = null;

/** Call this in a user gesture. Safari plays only through an `AudioContext` that was started or resumed in one. */
export function unlockChime() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

function playChime() {
  [660, 880].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.16;
    const gainNode = new GainNode(audio);
    gainNode.gain.setValueAtTime(0.12, start);
    gainNode.gain.exponentialRampToValueAtTime(0.001, start + 0.6);
    const oscillator = new OscillatorNode(audio, { frequency });
    oscillator.connect(gainNode).connect(audio.destination);
    oscillator.start(start);
    oscillator.stop(start + 0.6);
  });
}

export function updateDocumentTitle(hasTurn) {
  document.title = hasTurn ? `🔔 ${gettext("Your turn")} · ${originalTitle}` : originalTitle;
}

/** Browsers block audio and vibration before the first user gesture, which creates `audio`. */
export function playTurnAlert() {
  if (!preferences.chime || !audio) return;
  playChime();
  navigator.vibrate?.(150);
}
