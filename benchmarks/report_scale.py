"""The cost of a report on twice GQA's test-dev slice: python benchmarks/report_scale.py ROOT ANSWERS OUT

ANSWERS is a model's file in LLaVA's format. The other side is `photo` + `rules`, whose steps make the report large.
"""

import json
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import neuro_sym_vqa as vqa

root, answers, out = (Path(name).resolve() for name in sys.argv[1:])
asked = json.loads((root / "testdev_balanced_questions.json").read_bytes())
replies = [json.loads(line) for line in answers.read_text().splitlines()]
(out / "images").mkdir(parents=True)
for image in {entry["imageId"] for entry in asked.values()}:
    for copy in "ab":
        (out / f"images/{copy}{image}.jpg").symlink_to(root / f"images/{image}.jpg")
doubled = {copy + key: entry | {"imageId": copy + entry["imageId"]} for copy in "ab" for key, entry in asked.items()}
(out / "testdev_balanced_questions.json").write_text(json.dumps(doubled))
(out / "answers.json").write_text(
    json.dumps({c + reply["question_id"]: reply["text"] for c in "ab" for reply in replies})
)
data = vqa.Dataset(out, "testdev")
vqa.write_report(
    vqa.compare(data, ["photo"], [f"answers={out / 'answers.json'}", "rules"]), report := out / "report.html"
)
print(f"{len(doubled):,} questions about {len(data.images)} pictures: {report.stat().st_size / 1e6:.1f} MB")

FILTER = """async (word) => {
  const start = performance.now(), box = document.querySelector("[name=search]");
  box.value = word;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return Math.round(performance.now() - start);
}"""
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    page.goto(f"{report.as_uri()}#failures")
    print(page.locator("#shown").text_content(), "with nothing left out" * (not page.locator("#left-out").count()))
    print("Filtering and drawing, in ms:", *(page.evaluate(FILTER, w) for w in ("man", "color", "table", "left", "")))
