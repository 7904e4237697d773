// Small helpers for the page. Text only ever goes in as text.

/** @param {string} id @returns {any} */
export const part = (id) => document.getElementById(id);

/** @param {string} id */
export const isOn = (id) => part(id).ariaPressed === "true";

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Partial<HTMLElementTagNameMap[T]>} properties @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => void} onclick @param {string} [className] */
export const button = (text, onclick, className = "") =>
  make("button", { type: "button", onclick, className }, text);

/** @param {HTMLSelectElement} select @param {string[]} names @param {number} chosen */
export function fill(select, names, chosen) {
  select.replaceChildren(...names.map((name) => new Option(name)));
  select.selectedIndex = Math.max(chosen, 0);
}

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

const TOAST_MS = 5000;
let toastTimer = 0;

/** Says something over the stage, briefly. @param {string} message */
export function toast(message) {
  part("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => part("toast").replaceChildren(), TOAST_MS);
}
