// Finds the panel's parts. Each is looked up afresh, because every redraw replaces the panel.

import { parseHtml } from "../shared/http.js";

export const panel = () => document.getElementById("panel");
export const diceBox = () => document.getElementById("dice");

/** The game's version when the panel was drawn: the one on the page, or the one in an answer from the server. */
export const panelVersion = () => Number(panel().dataset.version);
export const versionIn = (html) => Number(parseHtml(html).getElementById("panel")?.dataset.version);
