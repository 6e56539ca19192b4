// SHA-256 (FIPS 180-4). Browsers offer `crypto.subtle` only over HTTPS, which local networks often lack.

const primes = [];
for (let candidate = 2; primes.length < 64; candidate++) {
  if (primes.every((prime) => candidate % prime)) primes.push(candidate);
}
const getFractionBits = (root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL_STATE = primes.slice(0, 8).map((prime) => getFractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = primes.map((prime) => getFractionBits(Math.cbrt(prime)));

const rotateRight = (word, bits) => (word >>> bits) | (word << (32 - bits));

function padMessage(bytes) {
  const blocks = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  blocks.set(bytes);
  blocks[bytes.length] = 0x80;
  const view = new DataView(blocks.buffer);
  view.setUint32(blocks.length - 8, Math.floor(bytes.length / 2 ** 29));
  view.setUint32(blocks.length - 4, bytes.length * 8);
  return view;
}

function buildSchedule(message, offset) {
  const words = new Int32Array(64);
  for (let i = 0; i < 16; i++) words[i] = message.getInt32(offset + 4 * i);
  for (let i = 16; i < 64; i++) {
    const [w15, w2] = [words[i - 15], words[i - 2]];
    words[i] =
      words[i - 16] +
      words[i - 7] +
      (rotateRight(w15, 7) ^ rotateRight(w15, 18) ^ (w15 >>> 3)) +
      (rotateRight(w2, 17) ^ rotateRight(w2, 19) ^ (w2 >>> 10));
  }
  return words;
}

function compressBlock(state, words) {
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    const sigma1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
    const temp1 = h + sigma1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + words[i];
    const temp2 = (rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    [a, b, c, d, e, f, g, h] = [(temp1 + temp2) | 0, a, b, c, (d + temp1) | 0, e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((word, i) => (word + state[i]) | 0);
}

/** The digest of `text` as UTF-8, in 64 lowercase hex digits. Synchronous. */
export function sha256Hex(text) {
  const message = padMessage(new TextEncoder().encode(text));
  let state = INITIAL_STATE;
  for (let offset = 0; offset < message.byteLength; offset += 64) {
    state = compressBlock(state, buildSchedule(message, offset));
  }
  return state.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}
