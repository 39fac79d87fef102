// Version 0.1.0 kept an account and a record among the fields of each game.

import * as drafts from "./drafts.js";
import { accounts, records } from "./shelves.js";
import * as storage from "./storage.js";

/**
 * Moves them to their shelves. They leave the old place only once the browser holds them in the new.
 * @returns {void}
 */
export function migrate() {
  for (const draft of drafts.all()) {
    const {
      account = "",
      claims = "",
      record = "",
      notation = "",
      play_on,
      ...rest
    } = draft.fields;
    const [game, name] = [draft.id, drafts.label(draft)];
    if (account || claims)
      accounts.add({ name: `Account of ${name}`, text: account, claims, game });
    if (record) {
      records.add({
        name: `Record of ${name}`,
        text: record,
        notation,
        play_on: play_on === "true",
        game,
      });
    }
    if ((account || claims || record) && storage.isAllStored()) {
      draft.fields = rest;
      drafts.store(draft);
    }
  }
}
