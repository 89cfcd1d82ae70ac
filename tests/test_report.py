import shutil

import pandas as pd
import pytest
from playwright.sync_api import Error, expect, sync_playwright

import toplabel_torch as tl
from toplabel_torch.cli import DEMO_REVIEWS
from toplabel_torch.report import page

ATTACK = "<script>document.title='run'</script><img src=http://localhost:9/x>"


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")


def test_the_page_opens_topics_searches_and_keeps_users_text_as_text(browser, tmp_path):
    table = pd.read_csv(DEMO_REVIEWS).replace({"product": {"Sport": ATTACK}})
    result = tl.analyze(table, progress=False).rename(0, ATTACK)
    # Cleaning removes real tags, so put one where the page must cope with it alone.
    result.sentences.loc[result.evidence(0, 1)["id"][0], "text"] = f"Great sound {ATTACK}"
    result.save(tmp_path)
    tab, requests = browser.new_page(viewport={"width": 360, "height": 740}), []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto((tmp_path / "report.html").as_uri())

    quote = tab.locator("#topic-0 .quote").first
    expect(quote).to_be_hidden()
    tab.click("#topic-0 > summary")
    quote.locator("summary").click()
    expect(quote.locator("mark")).to_have_text(f"Great sound {ATTACK}")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    tab.fill("#search", "HINGE")
    shown = tab.locator(".quote > summary:visible").all_inner_texts()
    assert len(shown) > 5 and all("hinge" in text.lower() for text in shown)
    assert 0 < tab.locator(".topic:visible").count() < len(result.topics)
    tab.fill("#search", "")
    assert tab.locator(".topic:visible").count() == len(result.topics)

    assert (tab.title(), tab.locator("img").count()) == ("What customers love and hate", 0)
    assert requests == [(tmp_path / "report.html").as_uri()]
    assert "<script>" not in result._repr_html_()


def test_a_page_past_its_size_limit_gives_up_quotes_not_topics(demo, monkeypatch):
    whole = page.report_html(demo)
    monkeypatch.setattr(page, "MAX_BYTES", len(whole) // 2)
    small = page.report_html(demo)
    assert len(small.encode()) <= page.MAX_BYTES
    assert small.count('class="topic"') == whole.count('class="topic"') == len(demo.topics)
