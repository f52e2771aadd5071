// The scripts of a page are joined into one module, and this one comes first.
// Words reach the page only as text nodes and property values, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child));
  return node;
}

/** The form in which words are compared: no case, and one spelling for variant letters. */
const fold = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[\u0307\u200c]/g, "")
    .replaceAll("ي", "ی").replaceAll("ك", "ک").replaceAll("’", "'");

const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
