// Steps through recorded games. src/pages/replay.rs has drawn every picture, in numbered parts.

/**
 * @typedef {{parts: number[], told: string[]}} Picture
 * @typedef {{name: string, heading: string, picture: Picture, laps: Picture[], all_laps: number,
 *   position: string, standing: string}} Step
 * @typedef {"first" | "back" | "on" | "last"} Stride
 */

/** @type {Record<string, Stride | undefined>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "on", End: "last" };

/**
 * An element that the page is known to have.
 * @template {Element} [E=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {E}
 */
export function find(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page lacks ${selector}.`);
  return /** @type {E} */ (found);
}

/**
 * Strings among the children are text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A sentence in which the names between backquotes are set as code.
 * @param {string} sentence
 * @returns {(Node | string)[]}
 */
export function words(sentence) {
  return sentence.split(/`([^`]*)`/).map((part, at) => (at % 2 ? make("code", {}, part) : part));
}

/**
 * Scrolls a board that is wider than its box to the pit that was played.
 * @param {HTMLElement} box
 * @returns {void}
 */
export function follow(box) {
  const pit = box.querySelector(".origin, .last")?.getBoundingClientRect();
  const { left, right, width } = box.getBoundingClientRect();
  if (pit && (pit.left < left || pit.right > right)) box.scrollLeft += pit.left - left - width / 2;
}

/**
 * Brings a gallery to life.
 * @param {HTMLElement} gallery
 * @param {GlobalEventHandlers} keyboard where keys are listened for
 * @returns {void}
 */
export function view(gallery, keyboard) {
  /** @type {HTMLTemplateElement} */
  const drawn = find(gallery, "template.parts");
  const parts = [...find(drawn.content, "svg").children];
  /** @type {NodeListOf<HTMLTemplateElement>} */
  const games = gallery.querySelectorAll("template.game");
  /** @type {HTMLSelectElement | null} */
  const chooser = gallery.querySelector("select.games");
  const shown = find(gallery, ".shown");
  const open = () => {
    shown.replaceChildren(games[chooser?.selectedIndex ?? 0]?.content.cloneNode(true) ?? "");
    const go = shown.querySelector(".viewer") ? stepper(shown, parts) : null;
    keyboard.onkeydown = (event) => {
      const stride = KEYS[event.key];
      const target = event.target instanceof Element ? event.target : gallery;
      const scrolls = target.matches(".scrolling") && target.scrollWidth > target.clientWidth;
      const isTaken = scrolls || target.matches("select");
      if (!go || !stride || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      go(stride);
    };
  };
  chooser?.addEventListener("change", open);
  open();
}

/**
 * Shows one game, at its disagreement if it has one.
 * @param {HTMLElement} root
 * @param {Element[]} parts
 * @returns {(stride: Stride) => void}
 */
function stepper(root, parts) {
  const data = find(root, "script.steps");
  /** @type {Step[]} */
  const steps = JSON.parse(data.textContent ?? "");
  const end = steps.length - 1;
  const plotted = Math.max(Number(data.dataset.plotted) - 1, 1);
  /** @type {HTMLInputElement} */
  const byLap = find(root, ".by-lap");
  /** @type {HTMLElement | null} */
  const fault = root.querySelector(".fault");
  /** @type {SVGSVGElement} */
  const plot = find(root, ".plot");
  const cursor = find(plot, ".cursor");
  const [left, right] = [Number(cursor.dataset.left), Number(cursor.dataset.right)];
  const list = find(root, ".moves");
  const buttons = steps.map((step, at) => {
    const isFault = fault && at === end;
    const properties = { className: isFault ? "wrong" : "", tabIndex: -1, onclick: () => show(at) };
    return list.appendChild(make("button", properties, (isFault ? "✗ " : "") + step.name));
  });
  let ply = 0;
  // One past a ply's last lap is the ply as a whole.
  let lap = 0;

  /**
   * @param {number} toPly
   * @param {number} [toLap]
   */
  function show(toPly, toLap = steps[toPly].laps.length) {
    const hadFocus = document.activeElement === buttons[ply];
    Object.assign(buttons[ply], { ariaCurrent: null, tabIndex: -1 });
    [ply, lap] = [toPly, toLap];
    const [step, button] = [steps[ply], buttons[ply]];
    const isWhole = lap === step.laps.length;
    const picture = isWhole ? step.picture : step.laps[lap];
    find(root, ".scene").replaceChildren(...picture.parts.map((it) => parts[it].cloneNode(true)));
    follow(find(root, ".scrolling"));
    const moment = isWhole ? "" : `: lap ${lap + 1} of ${step.all_laps}`;
    find(root, ".board").ariaLabel = `The board: ${isWhole ? step.position : "in mid-move"}`;
    find(root, ".story h2").textContent = step.heading + moment;
    find(root, ".story ul").replaceChildren(
      ...picture.told.map((it) => make("li", {}, ...words(it))),
    );
    const isLastDrawn = lap + 1 === step.laps.length && step.all_laps > lap + 1;
    const later = isLastDrawn ? "The later laps are not drawn." : "";
    find(root, ".standing").textContent = isWhole ? `${step.standing}.` : later;
    find(root, ".position").textContent = isWhole ? step.position : "in mid-move";
    if (fault) fault.hidden = ply < end || !isWhole;
    const x = left + ((right - left) * Math.min(ply, plotted)) / plotted;
    cursor.setAttribute("transform", `translate(${x})`);
    Object.assign(button, { ariaCurrent: "step", tabIndex: 0 });
    list.scrollTop = button.offsetTop - list.clientHeight / 2;
    if (hadFocus) button.focus({ preventScroll: true });
  }

  /** @param {Stride} stride */
  function go(stride) {
    const laps = steps[ply].laps.length;
    if (stride === "first") show(0);
    else if (stride === "last") show(end);
    else if (stride === "back" && byLap.checked && lap > 0) show(ply, lap - 1);
    else if (stride === "back") show(Math.max(ply - 1, 0));
    else if (lap < laps) show(ply, byLap.checked ? lap + 1 : laps);
    else if (ply < end) show(ply + 1, byLap.checked ? 0 : undefined);
  }

  for (const button of root.querySelectorAll("button")) {
    const stride = /** @type {Stride | undefined} */ (button.dataset.go);
    if (stride) button.onclick = () => go(stride);
  }
  plot.onclick = (event) => {
    const box = plot.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * plot.viewBox.baseVal.width;
    show(Math.max(0, Math.min(end, Math.round(((x - left) / (right - left)) * plotted))));
  };
  show(fault ? end : 0);
  return go;
}
