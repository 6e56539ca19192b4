// State persisted in localStorage: preferences and, for recent tables, drafts, notes, guesses and the playback
// position.

const MAX_STORED_TABLES = 20;

function readStoredJson(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

/**
 * Returns an object whose assignments are saved under `entryKey` in the JSON object at `localStorage[key]`. If
 * localStorage is disabled or full, values last until the page unloads.
 */
function createPersistentObject(key, entryKey, defaults) {
  return new Proxy(
    { ...defaults, ...readStoredJson(key)[entryKey] },
    {
      set(values, name, value) {
        values[name] = value;
        const { [entryKey]: stored, ...otherEntries } = readStoredJson(key);
        const entries = [...Object.entries(otherEntries), [entryKey, { ...stored, [name]: value }]];
        try {
          localStorage.setItem(key, JSON.stringify(Object.fromEntries(entries.slice(-MAX_STORED_TABLES))));
        } catch {}
        return true;
      },
    },
  );
}

export const preferences = createPersistentObject("moontable", "preferences", {
  speed: "1",
  narrate: false,
  chime: true,
  hints: true,
  concealed: false,
  stepsTaken: [],
});

/**
 * Keyed by game and player, so that accounts sharing a browser have separate notes. `shown` is the last displayed
 * event number.
 */
export const createTableStorage = (game, player) =>
  createPersistentObject("moontable-tables", `${game}/${player}`, {
    viewer: null,
    shown: null,
    drafts: {},
    claimEdits: null,
    notes: "",
    marks: {},
  });
