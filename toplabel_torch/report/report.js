const search = document.getElementById("search");
const topics = [...document.querySelectorAll(".topic")];

search.addEventListener("input", () => {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = (text) => terms.every((term) => text.toLowerCase().includes(term));
  let quotesFound = 0;
  for (const topic of topics) {
    const quotes = [...topic.querySelectorAll(".quote")];
    const hits = quotes.filter((quote) => holds(quote.firstElementChild.textContent));
    const named = holds(topic.firstElementChild.textContent + topic.querySelector(".words").textContent);
    for (const quote of quotes) quote.hidden = hits.length > 0 && !hits.includes(quote);
    topic.hidden = !named && hits.length === 0;
    topic.open = terms.length > 0 && hits.length > 0;
    quotesFound += hits.length;
  }
  const shown = topics.filter((topic) => !topic.hidden).length;
  document.getElementById("found").textContent = terms.length
    ? `Topics that match: ${shown}. Quotes that match, of those on this page: ${quotesFound}.`
    : "";
});

function openLinkedTopic() {
  const topic = topics.find((each) => `#${each.id}` === location.hash);
  if (topic) Object.assign(topic, { hidden: false, open: true });
}
addEventListener("hashchange", openLinkedTopic);
openLinkedTopic();
