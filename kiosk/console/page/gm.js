// The GM's page: a header, one view, and the dock that never leaves the thumb.
import { Fragment, h, render, tags } from "./dom.js";
import { speak } from "./language.js";
import { Dock, Toast } from "./parts/dock.js";
import { Header, Waiting } from "./parts/header.js";
import { BlackoutButton, Notices } from "./parts/status.js";
import { onChange, page, store } from "./store.js";
import { ignoreDoubleTaps } from "./taps.js";
import { FightView } from "./views/fight.js";
import { MapView } from "./views/map.js";
import { PlayView } from "./views/play.js";
import { PrepareView } from "./views/prepare.js";
import { RigView } from "./views/rig.js";
import { TableView } from "./views/table.js";

const { div, main } = tags;
const VIEWS = { play: PlayView, table: TableView, map: MapView, fight: FightView, prepare: PrepareView, rig: RigView };

function Console() {
  if (!store.state) return Waiting();
  const { sheet, tab } = store;
  return h(
    Fragment,
    null,
    Header(BlackoutButton()),
    div(
      { class: "stage", "aria-busy": store.slow },
      main({ key: tab === "play" ? page().stage : tab, inert: Boolean(sheet) }, Notices(), h(VIEWS[tab])),
      sheet && h(sheet.draw, sheet.props),
      Toast(),
    ),
    Dock({ tabs: Object.keys(VIEWS) }),
  );
}

history.replaceState(null, "", "/"); // the secret is in a cookie now: keep it off the screen
ignoreDoubleTaps();
onChange(() => {
  render(h(Console), document.body);
});
speak();
