//! Tests of the HTML pages: which charts they contain, and how they look and behave in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, in_project, shipped_scenarios};

const MARKUP: &str = "game = 'equilibrium'\nabout = '<img src=\"x.png\">'\n[sides.'<i>x</i>']\nteam = '4/1/1'\n[sides.b]\nteam = '5/1/0'\n[sides.c]\nteam = '3/1/2'";

fn sections(page: &str) -> Vec<&str> {
    page.split("<section id=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn only_the_charts_that_apply_are_drawn() {
    let desk = Desk::with(MARKUP);
    desk.ok("run s.toml is-psyche-overpowered light-vs-dark --games 200 --out o");
    let page = |name: &str| desk.read(&format!("o/{name}/report.html"));
    assert_eq!(
        sections(&page("s")),
        ["scores", "matchups", "lengths", "events", "lines", "rules", "command"]
    );
    assert_eq!(
        sections(&page("light-vs-dark")),
        ["scores", "lengths", "cards", "events", "lines", "rules", "command"]
    );
    assert_eq!(
        sections(&page("is-psyche-overpowered"))[..5],
        ["scores", "matchups", "lengths", "sweep", "cards"]
    );
    let events =
        page("s").split_once("For each side").unwrap().1.split("</section>").next().unwrap().to_owned();
    assert_eq!(events.matches("<div class=\"label\">c</div>").count(), events.matches("<h3>").count());
    assert!(events.contains("<h3>knockout</h3>"));
    assert!(
        page("s").contains("&lt;i&gt;x&lt;/i&gt;")
            && !page("s").contains("<i>")
            && !page("s").contains("<img")
    );
}

#[test]
fn a_verdicts_colour_is_used_for_that_verdict_alone() {
    let desk = Desk::with(
        "game = 'equilibrium'\n[sides.giant]\nteam = '9/2/2'\n[sides.man]\nteam = '4/1/1'\n[sides.imp]\nteam = '2/1/0'",
    );
    desk.ok("run s.toml --games 400 --out o");
    let page = desk.read("o/report.html");
    let (win_rates, other_charts) = page.split_once("<section id=\"matchups\"").unwrap();
    for (side, verdict) in [("giant", "overpowered"), ("imp", "underpowered")] {
        let row = win_rates.split("<div class=\"label\">").find(|row| row.starts_with(side)).unwrap();
        assert!(
            row.contains(&format!("<path class=\"series-{verdict}\""))
                && row.contains(&format!(">{verdict}<"))
        );
    }
    for verdict in ["overpowered", "underpowered", "balanced", "unclear"] {
        assert!(!other_charts.contains(&format!("series-{verdict}")), "{verdict}");
    }
}

/// Opens each page in a frame of a phone's width, and returns what `measure.html` finds there.
fn measure(desk: &Desk, pages: &[String]) -> Vec<Value> {
    let frames: String =
        pages.iter().map(|page| format!("<iframe width=340 src='o/{page}/report.html'></iframe>")).collect();
    desk.write(
        "measure.html",
        std::fs::read_to_string(in_project("tests/data/measure.html")).unwrap() + &frames,
    );
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args([
        "--disable-component-update",
        "--disable-sync",
        "--allow-file-access-from-files",
        "--dump-dom",
    ]);
    if Ran::of(Command::new("id").arg("-u")).out.trim() == "0" {
        browser.arg("--no-sandbox");
    }
    let ran = Ran::of(
        browser
            .arg(format!("--user-data-dir={}", desk.path("profile").display()))
            .arg(desk.path("measure.html")),
    );
    let found =
        ran.out.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>")).expect(&ran.err).0;
    serde_json::from_str(found).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_the_charts_are_drawn_and_fit_a_phone() {
    let desk = Desk::with(MARKUP);
    let long_name = "W".repeat(150);
    desk.write("many.toml", format!("game = 'equilibrium'\n[sides.'{{a}}/{{r}} {long_name}']\neach = {{ a = '3..12', r = '0..6' }}\nteam = '{{a}}/1/{{r}}'"));
    let mut pages = shipped_scenarios();
    desk.ok(&format!("run s.toml many.toml {} --games 200 --out o", pages.join(" ")));
    desk.ok("run s.toml --games 200 --set 'edits.b=defense +1' --out changed");
    desk.ok("diff o/s changed --out changed");
    desk.write("o/diff/report.html", desk.read("changed/diff.html"));
    pages.extend(["many".into(), "s".into(), "diff".into()]);
    let measured = measure(&desk, &pages);
    assert_eq!(measured.len(), pages.len());
    for (page, found) in pages.iter().zip(measured) {
        assert!(found["charts"].as_u64().unwrap() >= if page == "diff" { 1 } else { 4 }, "{page}: {found}");
        for fault in ["blankCharts", "overflowing", "overlapping", "fetching"] {
            assert_eq!(found[fault], json!([]), "{page}: {fault}");
        }
        assert_eq!(found["showsMarkupAsText"], page == "s" || page == "diff");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_the_pages_of_cross_check_and_feel_fit_a_phone() {
    let desk = Desk::with(MARKUP);
    let mut pages = Vec::new();
    for (command, charts) in [("cross-check", 2), ("feel", 3)] {
        for source in ["s.toml", "does-pause-abuse-pay", "light-vs-dark"] {
            desk.ok(&format!("{command} {source} --games 200 --practice 20 --out made"));
            let page = format!("{command}-{source}");
            desk.write(&format!("o/{page}/report.html"), desk.read(&format!("made/{command}.html")));
            pages.push((page, charts));
        }
    }
    let measured = measure(&desk, &pages.iter().map(|(page, _)| page.clone()).collect::<Vec<_>>());
    assert_eq!(measured.len(), pages.len());
    for ((page, charts), found) in pages.iter().zip(measured) {
        assert_eq!(found["charts"], *charts, "{page}");
        for fault in ["blankCharts", "overflowing", "overlapping", "fetching"] {
            assert_eq!(found[fault], json!([]), "{page}: {fault}");
        }
        assert_eq!(found["showsMarkupAsText"], page.ends_with("s.toml"), "{page}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_the_page_of_rate_leads_with_the_fix_and_its_table_sorts_and_filters() {
    let (desk, giant) = (Desk::new(), "W".repeat(150));
    let plain = (1..=4).map(|it| format!("Sun {it},4,1,2,\nMoon {it},4,1,-2,\n")).collect::<String>();
    desk.write("old.csv", format!("name,attack,defense,morale,Card text\n{plain}Imp,3,1,-2,\n"));
    desk.write(
        "new.csv",
        format!("name,attack,defense,morale,Rules\n{giant},6,2,2,A mighty <i>x</i> giant.</script>"),
    );
    desk.ok("rate old.csv --with new.csv --set strategy=greedy --games 8k --out o/rate");
    assert_eq!(sections(&desk.read("o/rate/report.html"))[..4], ["expansion", "fix", "edges", "cards"]);
    let found = measure(&desk, &["rate".into()]).remove(0);
    for fault in ["blankCharts", "overflowing", "overlapping", "fetching"] {
        assert_eq!(found[fault], json!([]), "{fault}");
    }
    assert_eq!(found["showsMarkupAsText"], true);
    let [opened, falling, rising, dark, searched]: [Vec<String>; 5] =
        serde_json::from_value(found["table"].clone()).unwrap();
    assert_eq!([&opened[0], &opened[1], &falling[0], &falling[9]], [&giant, "Imp", &giant, "Imp"]);
    assert_eq!((&*rising[0], &*dark[0], dark.len(), searched), ("Imp", "Imp", 5, vec![giant]));
}
