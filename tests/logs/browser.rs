//! The replay page in a real browser.

use std::{fs, process::Command};

use serde_json::Value;

use crate::{log, run, support};

/// Loads `game.html` in frames of a phone's and a desktop's width, and reports what each shows.
const PROBE: &str = r#"<iframe src="game.html" width="320"></iframe>
<iframe src="game.html" width="1280"></iframe>
<script>
onload = () => {
  const seen = [...document.querySelectorAll("iframe")].map(({ contentDocument: page }) => {
    const all = (selector) => [...page.querySelectorAll(selector)];
    const width = page.documentElement.clientWidth;
    return {
      text: page.body.textContent,
      foreign: all("script, img, iframe, #owned").length,
      fetched: page.defaultView.performance.getEntriesByType("resource").length,
      spilled: all("main *, h1").filter((e) => e.getBoundingClientRect().right > width).length,
      rounds: all(".round").length,
      blank_dice: all(".die use").filter((die) => die.getBoundingClientRect().width < 10).length,
      dice: all(".cup .die").length,
      traces: all(".chart polyline").length,
    };
  });
  const bytes = new TextEncoder().encode(JSON.stringify(seen));
  document.body.textContent = "SEEN " + bytes.join(",") + " SEEN";
};
</script>"#;

fn in_chromium(vector: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("game.html");
    assert_eq!(run(&["replay", &log(vector), "--html", page.to_str().unwrap()]).0, 0);
    fs::write(folder.path().join("probe.html"), PROBE).unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--dump-dom", "--allow-file-access-from-files", "--disable-gpu"]);
    chromium.args(["--no-first-run", "--disable-background-networking", "--disable-sync"]);
    chromium.args(["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    // Chromium will not start its sandbox as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let output = chromium.arg(folder.path().join("probe.html")).output().expect("chromium on PATH");
    let dom = String::from_utf8(output.stdout).unwrap();
    let bytes =
        dom.split("SEEN").nth(1).unwrap().split(',').map(|n| n.trim().parse::<u8>().unwrap());
    serde_json::from_slice(&bytes.collect::<Vec<u8>>()).unwrap()
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_page_fits_a_phone_fetches_nothing_and_keeps_text_as_text() {
    let cases = [
        ("hostile-text", 3, &["<script>alert(1)</script>", "\"'><b id=owned>", "&amp;", "🦜"][..]),
        ("every-option", 8, &["liars-dice verify every-option.jsonl", "The log is valid"]),
        ("rules-common-hand", 2, &["Hands won", "loses the hand"]),
    ];
    for (vector, players, texts) in cases {
        let frames = in_chromium(vector);
        assert_eq!(frames.len(), 2);
        for seen in frames {
            for count in ["foreign", "fetched", "spilled", "blank_dice"] {
                assert_eq!(seen[count], 0, "{count} in {vector}");
            }
            assert_eq!(seen["rounds"], support::verify(log(vector))["rounds"]);
            assert!(seen["traces"] == players && seen["dice"].as_u64() > Some(0));
            for text in texts {
                assert!(seen["text"].as_str().unwrap().contains(text), "{text} in {vector}");
            }
        }
    }
}
