// Searches the text of the whole site, with no server. A row of searchIndex is a title, its page's
// title, an address and the text there.
(() => {
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const form = add(document.body, "form", { id: "find" });
  const box = add(form, "input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  const results = add(form, "div", { hidden: true });

  // Every word must occur. The exact name counts most, then a title, then the text.
  const score = ([title, page, , text], words) => {
    const name = title.toLowerCase().replace("()", "");
    const all = `${name} ${page} ${text}`.toLowerCase();
    if (!words.every((word) => all.includes(word))) return 0;
    const inTitle = words.filter((word) => name.includes(word)).length;
    const mentions = Math.min(all.split(words[0]).length, 9);
    return (name === words.join(" ") ? 100 : 0) + 10 * inTitle + mentions;
  };

  const excerpt = (text, word) => {
    const start = text.lastIndexOf(" ", Math.max(text.toLowerCase().indexOf(word) - 60, 0)) + 1;
    const end = text.indexOf(" ", start + 140);
    return (start > 1 ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  };

  box.oninput = box.onfocus = () => {
    const words = box.value.toLowerCase().replaceAll("kohort::", "").match(/[^\s()]+/g) ?? [];
    results.hidden = words.length === 0;
    if (results.hidden) return;
    const hits = searchIndex.map((row) => [score(row, words), row]).filter(([points]) => points);
    results.textContent = hits.length === 0 ? "Nothing found." : "";
    for (const [, [title, page, href, text]] of hits.sort((a, b) => b[0] - a[0]).slice(0, 40)) {
      const link = add(results, "a", { href });
      add(link, "b", { textContent: title });
      add(link, "i", { textContent: page });
      add(link, "span", { textContent: excerpt(text, words[0]) });
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    results.querySelector("a")?.click();
  };
  document.addEventListener("click", (event) => {
    if (event.target !== box) results.hidden = true;
  });
})();
