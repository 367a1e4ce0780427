//! Keeps the generated pages of the manual true, running every example in the tables on the way.

use std::path::Path;

use crate::diagnostic::Code;
use crate::eval::builtins::Builtin;
use crate::eval::declaration::{Kind, Setting};
use crate::library::LIBRARY;
use crate::{Host, Session, Shown};

struct Last(String);

impl Host for Last {
    fn show(&mut self, shown: &Shown) -> std::io::Result<()> {
        self.0 = shown.text(80);
        Ok(())
    }

    fn read(&mut self, path: &Path) -> std::io::Result<Vec<u8>> {
        Ok(if path.ends_with("board.json") { r#"{ "last": 12 }"# } else { "from,to\n3,1\n5,10\n" }.into())
    }
}

fn answer(expression: &str) -> String {
    let samples: String = LIBRARY.kinds.iter().map(|kind| format!("{}\n", kind.sample)).collect();
    let mut last = Last(String::new());
    let outcome =
        Session::new().with_seed(0).run("example", format!("{samples}show text({expression})"), &mut last);
    outcome.unwrap_or_else(|error| panic!("`{expression}` fails: {error}"));
    last.0
}

fn group_section((title, entries): (&str, Vec<&Builtin>)) -> String {
    let row = |entry: &Builtin| {
        format!(
            "| `{}` | {} | `{}` gives `{}` |\n",
            entry.usage(),
            entry.summary,
            entry.example,
            answer(entry.example)
        )
    };
    format!(
        "\n## {}\n\n| Name | Answer | Example |\n|---|---|---|\n{}",
        title,
        entries.into_iter().map(row).collect::<String>()
    )
}

fn settings_section(kind: &Kind) -> String {
    let row = |setting: &Setting| {
        let Setting { name, default, summary, example, .. } = setting;
        let needs = if summary.starts_with("Boxed only") { r#"rules: "boxed", "# } else { "" };
        answer(&format!("{}.with({needs}{name}: {example}).{name}", kind.sample_name()));
        format!("| `{name}` | {} | {summary} | `{name}: {example}` |\n", default.unwrap_or("required"))
    };
    let rows: String = kind.settings().map(row).collect();
    format!(
        "\n## Settings of `{}`\n\n{}\n\n| Setting | Default | Meaning | Example |\n|---|---|---|---|\n{rows}",
        kind.keyword, kind.summary
    )
}

fn assert_current(page: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    let expected = format!(
        "<!-- Generated from the program's tables: `BLESS=1 cargo test` rewrites this page. -->\n{expected}"
    );
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    let actual = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(actual == expected, "docs/{page} is stale; run `BLESS=1 cargo test`");
}

#[test]
fn the_page_of_built_ins_is_current() {
    let samples: String = LIBRARY.kinds.iter().map(|kind| format!("{}\n", kind.sample)).collect();
    let mut page = format!(
        "# Built-ins\n\nEvery function, query and setting; `:help NAME` in the REPL says the same. Arguments go by position, \
         then by name;\none written as `by:` goes by name only. A query without arguments needs no parentheses. A setting marked *per player* takes one value \
         for all, or a list\nin seat order. Every setting reads back as a query. The examples use these games:\n\n\
         ```game\n{samples}```\n"
    );
    page.extend(LIBRARY.kinds.iter().map(|kind| settings_section(kind)));
    page.extend(LIBRARY.sections().map(group_section));
    assert_current("builtins.md", &page);
}

#[test]
fn the_page_of_error_codes_is_current() {
    let rows: String =
        Code::ALL.iter().map(|code| format!("| `{}` | {} |\n", code.name(), code.summary())).collect();
    let page = format!(
        "# Error codes\n\nEvery error has a code, which stays the same in later releases; its wording may change. A script \
         can demand one with\n`expect error \"eval::type\" {{ … }}`. [`tests/errors/`](../tests/errors) holds a script for each, \
         beside the message that it gets.\n\n| Code | When |\n|---|---|\n{rows}"
    );
    assert_current("errors.md", &page);
}
