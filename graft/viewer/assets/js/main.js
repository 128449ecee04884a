// Starts the page, and draws whatever the state asks for.

import { architectureScene } from "./architecture.js";
import { Canvas } from "./canvas.js";
import { changeScene } from "./change.js";
import { renderControls } from "./controls.js";
import { byId } from "./dom.js";
import { startKeyboard } from "./keyboard.js";
import { followServer } from "./live.js";
import { data } from "./model.js";
import { neighbourhoodScene } from "./neighbourhood.js";
import { renderOutline } from "./outline.js";
import { renderPanel } from "./panel.js";
import { hubsOf } from "./relations.js";
import { renderReport } from "./report.js";
import { startSearch } from "./search.js";
import { state, update, watchState } from "./state.js";
import { switchTheme } from "./theme.js";

const SCENES = {
  architecture: architectureScene,
  neighbourhood: neighbourhoodScene,
  change: changeScene,
};
let drawnScene = "";

const stage = new Canvas(byId("canvas"), (card) => {
  if (card && !card.node) return card.open?.();
  stage.selected = card;
  update({ selected: card?.node ?? null });
});

/** The whole repository has no neighbours, so its most used symbol stands in. */
function currentPlace() {
  const needsSymbol = state.view === "neighbourhood" && !state.at.parent;
  return (needsSymbol && hubsOf(state.at, 1)[0]?.node) || state.at;
}

function render() {
  const { view, selected, hidden, tests, more } = state;
  const place = currentPlace();
  byId("report").hidden = view !== "report";
  byId("explorer").hidden = view === "report";
  byId("outline").hidden = view !== "outline";
  byId("canvas").hidden = byId("zoom").hidden = view === "outline";
  renderControls(view === "outline" ? (selected ?? place) : place);
  if (view === "report") return renderReport();
  if (view === "outline") renderOutline();
  else {
    const wanted = JSON.stringify([view, place.id, hidden, tests, more]);
    if (wanted !== drawnScene) stage.draw(SCENES[view](place, stage.room));
    drawnScene = wanted;
    stage.select(selected);
  }
  byId("note").textContent =
    view === "outline" ? "The arrow keys move, open and close." : stage.scene.note;
  renderPanel(selected ?? place);
}

byId("subtitle").textContent = data.subtitle;
byId("theme").addEventListener("click", switchTheme);
byId("help").addEventListener("click", () => byId("shortcuts").showModal());
byId("zoom").addEventListener(
  "click",
  ({ target }) => target.dataset.zoom && stage.zoom(target.dataset.zoom),
);
startSearch();
startKeyboard(stage);
watchState(render);
if (data.version) followServer();
