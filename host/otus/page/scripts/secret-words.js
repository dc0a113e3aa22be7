// The vocabulary of secrets, which policy/secret_words.py explains and also reads.
import SECRET_WORDS from "../../policy/secret_words.json" with { type: "json" };

/** @param {string[]} lists of phrases */
const anyPhrase = (...lists) => lists.join(", ").replaceAll(", ", "|").replaceAll(" ", "[ _-]?");
/** @param {string} pattern */
const asWholeWords = (pattern) => new RegExp(`(?<![a-z])(?:${pattern})(?![a-z])`);

const SECRET_KINDS = Object.values(SECRET_WORDS.kinds);
const SECRET_PHRASE = asWholeWords(anyPhrase(...SECRET_KINDS));
const ABOUT_A_SECRET = asWholeWords(anyPhrase(SECRET_WORDS.about, SECRET_WORDS.public));
const SECRET_MENTION = new RegExp(
  `(?:${anyPhrase(...SECRET_KINDS, SECRET_WORDS.keys, SECRET_WORDS.links)})s?(?![a-z])`,
  "i",
);
const SECRET_KIND = new RegExp(anyPhrase(...SECRET_KINDS), "i");
const RECOVERY_CODES = new RegExp(anyPhrase(SECRET_WORDS.kinds.recovery), "i");
const SECRET_NAME = new RegExp(
  [
    ...anyPhrase(SECRET_WORDS.kinds.password, SECRET_WORDS.kinds.token)
      .split("|")
      .filter((phrase) => phrase.length > 2),
    ...SECRET_WORDS.inNames.split(", "),
  ].join("|"),
  "i",
);
const SECRET_ASSIGNED = new RegExp(`(?:${SECRET_NAME.source})\\w{0,20}\\\\?["']?\\s?[:=]`, "i");

/** "Token name" and "Password hint" speak of a secret without holding one. @param {string} label */
export function isWordedAsSecret(label) {
  const words = label
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[-_.[\]]/g, " ")
    .toLowerCase();
  if (!SECRET_PHRASE.test(words)) return false;
  // What is said about a secret comes after its name, or takes the name in.
  return (
    !ABOUT_A_SECRET.test(words.slice(words.search(SECRET_PHRASE))) && !/\bsearch\b/.test(words)
  );
}

/** Generous, since the host decides. @param {string} text */
export function mayNameASecret(text) {
  return SECRET_MENTION.test(text);
}

/** As against a bare "key", or a link's wording. @param {string} text */
export function namesAKindOfSecret(text) {
  return SECRET_KIND.test(text);
}

/** @param {string} text */
export function namesRecoveryCodes(text) {
  return RECOVERY_CODES.test(text);
}

/** For names that programs make, whose words may run together. @param {string} name */
export function isSecretName(name) {
  return SECRET_NAME.test(name);
}

/** As in `"token": …`. @param {string} text */
export function assignsASecret(text) {
  return SECRET_ASSIGNED.test(text);
}
