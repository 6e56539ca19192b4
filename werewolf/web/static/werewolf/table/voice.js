// Speech synthesis and recognition through the Web Speech API.

import { format } from "../../site/dom.js";

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
const LANGUAGE_TAGS = { en: "en-US", zh: "zh-CN" };
const getLanguageTag = (language) => LANGUAGE_TAGS[language.slice(0, 2)];

const SPOKEN_MS_PER_CHARACTER = 65;
const SPOKEN_MS_PER_HAN_CHARACTER = 220;
// Chrome's Google voices stop after about 15 s of one utterance, with no `end` event.
const MAX_UTTERANCE_MS = 10_000;
// An utterance is cancelled after this multiple of its estimated duration, plus the margin.
const TIMEOUT_FACTOR = 1.5;
const TIMEOUT_MARGIN_MS = 2000;

const NO_PERMISSION_MESSAGE = isSecureContext
  ? gettext("Dictation is not allowed. Let the browser use the microphone.")
  : gettext("Dictation needs an HTTPS address. Use the microphone key of your keyboard instead.");
const DICTATION_ERROR_MESSAGES = {
  "no-speech": gettext("No speech was heard. Tap the microphone and speak."),
  "audio-capture": gettext("No microphone was found."),
  "network": gettext("Dictation cannot reach the browser's speech service. Check the network, or type instead."),
  "language-not-supported": gettext("This browser cannot take dictation in the table's language."),
  "not-allowed": NO_PERMISSION_MESSAGE,
  "service-not-allowed": gettext("The speech service is switched off in the settings of this browser or device."),
};

export const canNarrate = "speechSynthesis" in window;
export const canDictate = Boolean(Recognition);

let pendingUtterances = [];
let currentUtterance = null;
let timeoutId = 0;
let isUnlocked = false;

export function estimateDurationMs(text, msPerCharacter, msPerHanCharacter) {
  const hanCount = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  return hanCount * msPerHanCharacter + (text.length - hanCount) * msPerCharacter;
}

export const estimateSpokenMs = (text) =>
  estimateDurationMs(text, SPOKEN_MS_PER_CHARACTER, SPOKEN_MS_PER_HAN_CHARACTER);

/** Splits `text` into sentences, and those that exceed MAX_UTTERANCE_MS at `rate` at a comma or space. */
function splitUtterances(text, rate) {
  const splitSentence = (sentence) => {
    const maxLength = Math.ceil((sentence.length * MAX_UTTERANCE_MS * rate) / estimateSpokenMs(sentence));
    return sentence.match(new RegExp(`.{1,${maxLength}}(?:$|[\\s,，、])|.{1,${maxLength}}`, "gsu"));
  };
  return text
    .split(/(?<=[。！？；\n])|(?<=[.!?;])\s/)
    .filter((sentence) => sentence.trim())
    .flatMap(splitSentence);
}

function speakNextUtterance() {
  clearTimeout(timeoutId);
  const utterance = (currentUtterance = pendingUtterances.shift());
  if (!utterance) return;
  utterance.onend = utterance.onerror = () => utterance === currentUtterance && speakNextUtterance();
  timeoutId = setTimeout(
    () => {
      currentUtterance = null;
      speechSynthesis.cancel();
      speakNextUtterance();
    },
    (TIMEOUT_FACTOR * estimateSpokenMs(utterance.text)) / utterance.rate + TIMEOUT_MARGIN_MS,
  );
  speechSynthesis.speak(utterance);
}

/** The pitch is derived from `seat`, so that speakers are distinguishable. */
export function narrateText(text, { language, seat = 5, speed = 1 }) {
  const rate = Math.min(2, speed);
  const pitch = 0.75 + ((seat * 5) % 13) / 21; // 13 is prime and exceeds the largest seat, so pitches differ.
  for (const part of splitUtterances(text, rate))
    pendingUtterances.push(
      Object.assign(new SpeechSynthesisUtterance(part), { lang: getLanguageTag(language), pitch, rate }),
    );
  if (!currentUtterance) speakNextUtterance();
}

/** `speechSynthesis.speaking` is not used, because it can stay true indefinitely. */
export const isNarrating = () => Boolean(currentUtterance);

export function stopNarration() {
  if (!currentUtterance) return;
  pendingUtterances = [];
  speakNextUtterance();
  speechSynthesis.cancel();
}

/** Call this in a user gesture: on iOS, a page's first utterance must start in one. */
export function unlockNarration() {
  if (isUnlocked || !canNarrate) return;
  isUnlocked = true;
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(" "), { volume: 0 }));
}

/** Recognizes one phrase, or with `continuous` until stopped. Returns a function that stops recognition. */
export function startDictation(language, { continuous, onText, onError, onEnd }) {
  const recognition = Object.assign(new Recognition(), { lang: getLanguageTag(language), continuous });
  recognition.onresult = ({ results }) => onText(results[results.length - 1][0].transcript.trim());
  recognition.onerror = ({ error }) => {
    if (error === "aborted") return;
    onError(DICTATION_ERROR_MESSAGES[error] ?? format(gettext("Dictation failed: %(error)s."), { error }));
  };
  recognition.onend = onEnd;
  stopNarration();
  recognition.start();
  return () => recognition.stop();
}
