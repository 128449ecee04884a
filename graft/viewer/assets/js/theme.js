// Light or dark: the system's choice until the reader makes one.

const THEME_KEY = "graft-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** A sandboxed frame has no storage. */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

let chosenTheme = withStorage((storage) => storage.getItem(THEME_KEY));

function applyTheme() {
  document.documentElement.dataset.theme = chosenTheme ?? (prefersDark.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

export function switchTheme() {
  chosenTheme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, chosenTheme));
  applyTheme();
}

prefersDark.addEventListener("change", applyTheme);
applyTheme();
