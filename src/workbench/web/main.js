// Starts the page, once it has a way to reach the jobs.

import "./account.js";
import { ask, attempt, core } from "./asking.js";
import "./assisting.js";
import "./backup.js";
import { offerToCompare } from "./catalogue.js";
import "./checking.js";
import "./designing.js";
import { keywords } from "./editor.js";
import { catalogueGroup, draft, keepRules, openFirst } from "./keeping.js";
import { openLink } from "./links.js";
import { migrate } from "./migration.js";
import { option, part } from "./parts.js";
import "./record.js";
import { accounts, records } from "./shelves.js";
import "./simulating.js";
import { showTab } from "./tabs.js";

/**
 * @param {import("./asking.js").Reach} reach
 * @returns {void}
 */
export function connect(reach) {
  core.reach = reach;
  migrate();
}

/**
 * @param {string | null} [asked] the game to open, unless the address names one
 * @param {Record<string, string>} [options] for it
 * @returns {Promise<void>}
 */
export function begin(asked = null, options = {}) {
  const notice = part("#notice");
  return attempt(notice, async () => {
    /** @type {{keywords: string[], notations: string[][], games: string[], largest: number}} */
    const about = await ask("about", {});
    core.largest = about.largest;
    about.keywords.forEach((it) => keywords.add(it));
    for (const [name, title] of about.notations) {
      part("[name=notation]").append(Object.assign(option(name), { title }));
    }
    part("#games").append(catalogueGroup(about.games));
    offerToCompare(about.games);
    const { hash } = location;
    await attempt(notice, () => openLink(hash));
    if (!draft.id && (await openFirst(about.games, asked)) && Object.keys(options).length) {
      Object.assign(draft.options, options);
      keepRules();
    }
    [accounts, records].forEach((it) => it.openFirst(draft.id));
    showTab(history.state?.tab ?? "play");
    addEventListener("hashchange", ({ newURL }) =>
      attempt(notice, async () => {
        if (await openLink(new URL(newURL).hash)) showTab("play");
        else await openFirst(about.games, null);
      }),
    );
  });
}
