// Numbers as people read them.

const withMinus = (text) => text.replace("-", "−");

export const number = (value) => withMinus(value.toLocaleString("en"));

export const brief = (value) =>
  withMinus(value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 }));

export const percent = (part, whole) => `${whole ? Math.floor((100 * part) / whole) : 0}%`;

export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
