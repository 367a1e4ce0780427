//! `run --html`.

use super::Folder;

cases![
    a_page_has_prose_results_and_folded_code,
    a_page_has_headings_lists_and_saved_pictures,
    a_page_ends_with_the_error_of_its_run,
    a_page_is_written_when_time_runs_out,
    a_page_fetches_nothing_and_keeps_text_as_text,
    a_page_never_replaces_a_script,
];

/// The status, and the page from its heading on.
fn page(script: &str, flags: &[&str]) -> (Option<i32>, String) {
    let folder = Folder::with(&[("x.game", script)]);
    let run = folder.run(&[&["run", "--html", "new/x.html", "x.game"], flags].concat());
    assert_eq!(folder.names_in("new"), ["x.html"]);
    (
        run.status,
        folder.read("new/x.html").split_once("<main>\n").unwrap().1.split_once("</main>").unwrap().0.into(),
    )
}

fn a_page_has_prose_results_and_folded_code() {
    let script = "#!/usr/bin/env croupier\r\n# Two dice\r\n\r\n# The `mean` of\r\n# one.\r\n# ----\r\n# Twice.\r\nlet a = 7 # beside\r\n\r\n\
        for n in 1..2 {\r\n  # inside\r\n  show a * n\r\n}; show 0\r\n# The end.";
    let expected = r#"<h1>Two dice</h1>
<p>The <code>mean</code> of one.</p>
<p>Twice.</p>
<details><summary>Code</summary><pre>let a = 7 # beside

for n in 1..2 {
  # inside
  show a * n
}; show 0</pre></details>
<div class="result">
<p>7</p>
</div>
<div class="result">
<p>14</p>
</div>
<div class="result">
<p>0</p>
</div>
<p>The end.</p>
<details><summary>Code</summary><pre>a + 1</pre></details>
<div class="result">
<p>8</p>
</div>
"#;
    assert_eq!(page(script, &["-e", "a + 1"]), (Some(0), expected.into()));
    assert_eq!(page("# Dice\n# Why?", &[]).1, "<h1>Dice</h1>\n<p>Why?</p>\n");
    assert_eq!(page("# Dice\n# roll.", &[]).1, "<h1>x</h1>\n<p>Dice roll.</p>\n");
    assert_eq!(page("", &[]), (Some(0), "<h1>x</h1>\n".into()));
}

fn a_page_has_headings_lists_and_saved_pictures() {
    let script = "## Dice\n# Two:\n# - a <d4>,\n#   fair\n# - a d6\n\n# ## Chart\nsave d4 to \"a.svg\"\n# After.\nsave d4 to \"a.csv\"";
    let (_, page) = page(script, &[]);
    let start = "<h1>Dice</h1>\n<p>Two:</p>\n<ul>\n<li>a &lt;d4&gt;, fair</li>\n<li>a d6</li>\n</ul>\n<h2>Chart</h2>\n<details>";
    assert!(page.starts_with(start), "{page}");
    let pictures = page.split("<p>After.</p>").map(|part| part.matches("<svg").count());
    assert_eq!(Vec::from_iter(pictures), [1, 0]);
    assert_eq!(Folder::with(&[("x.game", script)]).run(&["run", "--html", "x.html", "x.game"]).success(), "");
}

fn a_page_ends_with_the_error_of_its_run() {
    let (status, html) = page("let f(n) = 1 / n\nshow f(1)\n# Before\nshow f(0)\n# After\nshow 3", &[]);
    let at = |part: &str| html.find(part).unwrap_or_else(|| panic!("no {part} in {html}"));
    assert!(at("<p>1</p>") < at("Before") && at("Before") < at("eval::division_by_zero"), "{html}");
    assert!(status == Some(1) && html.contains("1 / <mark>n</mark>") && !html.contains("After"), "{html}");
    let (status, html) = page("show 1\nshow (", &[]);
    assert!(status == Some(1) && html.contains("syntax::") && html.contains("x.game, line 2"), "{html}");
}

fn a_page_is_written_when_time_runs_out() {
    let (status, html) = page("for a in 1..10^6 { for b in 1..10^6 { } }", &["--timeout", "50ms"]);
    assert!(status == Some(1) && html.contains("limit::time"), "{html}");
}

fn a_page_fetches_nothing_and_keeps_text_as_text() {
    let script = "# </title><x>\nboard b { last: 9 }\nshow b, \"<x>\" # </pre><x>\nshow \"<x>\" * 1";
    let folder = Folder::with(&[("x.game", script)]);
    folder.run(&["x.game", "--html", "x.html"]).fails(1, &["eval::type"]);
    let html = folder.read("x.html");
    assert!(
        html.contains("<title>&lt;/title&gt;&lt;x&gt;</title>") && html.contains("default-src 'none'"),
        "{html}"
    );
    for banned in ["<x>", "<script", "src=", "href=\"http", "@import", "url(http"] {
        assert!(!html.contains(banned), "{banned} in {html}");
    }
}

fn a_page_never_replaces_a_script() {
    let folder =
        Folder::with(&[("x.game", "show 1"), ("y.game", "show 2"), ("plain", "show 3"), ("old/x", "")]);
    for arguments in
        [&["run", "--html", "x.game", "y.game"][..], &["--html", "./plain", "plain"], &["--html", "x.html"]]
    {
        folder.run(arguments).fails(2, &["`--html` takes the file to write"]);
    }
    assert_eq!([folder.read("x.game"), folder.read("plain")], ["show 1", "show 3"]);
    assert_eq!(folder.run(&["--html", "old", "x.game"]).fails(2, &["cannot write `old`"]).out, "1\n");
}
