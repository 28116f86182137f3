// The pieces that every control is made of. React keeps all text from pages plain.
import { forPerson, t } from "./words.js";

export const { createElement: h, useEffect, useRef, useState } = React;

export const box = (className, ...children) => h("div", { className }, ...children);
export const span = (className, ...children) => h("span", { className }, ...children);
export const bold = (text) => h("strong", null, text);
export const button = (text, onClick, more) => h("button", { type: "button", onClick, ...more }, text);
export const fold = (title, ...content) => h("details", null, h("summary", { className: "faint" }, title), h("pre", null, ...content));
export const hostOf = (url) => /^\w+:\/\/([^/?#]*)/.exec(url)?.[1] ?? "";

export const failureLine = (told) => (told ? h("div", { className: "red", role: "alert" }, forPerson(told)) : null);

export function link({ url, title }) {
  const href = /^https?:\/\//i.test(url) ? url : undefined;
  return h("a", { href, target: "_blank", rel: "noreferrer noopener" }, title || url);
}

// `options` has a title and an explanation for each value.
export function choice(name, options, chosen, choose) {
  const option = ([value, [title, about]]) => button(t(title), () => choose(value), { "aria-pressed": value === chosen, title: t(about) });
  return h("span", { className: "choice", role: "group", "aria-label": name }, ...Object.entries(options).map(option));
}
