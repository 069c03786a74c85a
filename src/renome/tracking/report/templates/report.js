"use strict";
// Opens the sentences behind a number. Users' text is only ever added as text nodes.
const PAGE = 40;
const byId = (id) => document.getElementById(id);
const correctAt = document.currentScript.dataset.correct; // only in the dashboard
let evidence = null;
let waiting = [];

function load() {
  const data = JSON.parse(byId("evidence").textContent);
  data.sentences = data.sentences.map(
    ([article, person, verdict, label, confidence, match, inTitle, before, name, after]) => {
      const [date, outlet, url, title, id] = data.articles[article];
      return { article, id, date, outlet, url, title, person, verdict, label, confidence, match, inTitle, before, name, after };
    },
  );
  return data;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className || "";
  made.append(...children);
  return made;
}

function select(query) {
  if ("list" in query) return [...evidence.lists[query.list]].sort((a, b) => a - b).map((i) => evidence.sentences[i]);
  return evidence.sentences.filter(
    (s) =>
      s.verdict &&
      s.person === query.person &&
      (!query.label || s.verdict === query.label) &&
      (!query.outlet || s.outlet === query.outlet) &&
      (!query.days || (s.date && s.date >= query.days[0] && s.date <= query.days[1])),
  );
}

function byArticle(sentences) {
  const groups = new Map();
  for (const s of sentences) {
    const key = `${s.article} ${s.person}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(s);
  }
  return [...groups.values()];
}

function card(sentences) {
  const { id, date, outlet, url, title, verdict, person } = sentences[0];
  const linked = /^https?:\/\//i.test(url);
  const heading = element(linked ? "a" : "span", "", title || (linked ? "Open the article" : ""));
  if (linked) Object.assign(heading, { href: url, target: "_blank", rel: "noopener" });
  const source = [date || "undated", outlet, verdict && `${verdict} for ${evidence.people[person]}`, !linked && url];
  const items = sentences.map((s) => {
    const notes = [s.label && `${s.label} ${s.confidence}%`, s.inTitle && "headline", s.match];
    const about = element("small", "", ` ${notes.filter(Boolean).join(" · ")}`);
    return element("li", s.label, s.before, element("mark", "", s.name), s.after, about);
  });
  const byline = element("small", "", source.filter(Boolean).join(" · "));
  if (correctAt && verdict) {
    byline.append(" · ", Object.assign(element("a", "", "correct"), { href: correctAt + encodeURIComponent(id) }));
  }
  return element("article", "", element("h3", "", heading), byline, element("ul", "", ...items));
}

function showMore() {
  byId("sentences-list").append(...waiting.splice(0, PAGE).map(card));
  byId("sentences-more").hidden = !waiting.length;
}

function show(query) {
  evidence ??= load();
  const sentences = select(query);
  waiting = byArticle(sentences);
  const [held, noun] = "list" in query ? [sentences.length, "mention"] : [waiting.length, "article"];
  const total = `${query.count.toLocaleString("en")} ${noun}${query.count === 1 ? "" : "s"}`;
  const part = held < query.count ? `A sample: ${held.toLocaleString("en")} of ${total}.` : `${total}.`;
  const cut = evidence.sampled ? " Some sentences are only in the table of mentions beside this report." : "";
  byId("sentences-title").textContent = query.title;
  byId("sentences-count").textContent = part + cut;
  byId("sentences-list").replaceChildren();
  showMore();
  byId("sentences").showModal();
  byId("sentences").scrollTop = 0;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-query]");
  if (link) {
    event.preventDefault();
    show(JSON.parse(link.dataset.query));
  }
});
byId("sentences-more").addEventListener("click", showMore);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
