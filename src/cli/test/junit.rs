//! Test results as JUnit XML, which CI services display.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::suite::{Case, Suite};
use crate::budget::Budget;
use crate::cli::{files, replace};

/// Writes a failing report, so that a run that never reaches its end does not leave an earlier run's results.
pub(super) fn write_unfinished(path: &Path) -> io::Result<()> {
    if replace::is_stream(path) {
        return Ok(());
    }
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type("unfinished").set_message("`croupier test` did not finish; see its standard error");
    let mut case = TestCase::new("the run finishes", status);
    case.set_classname("croupier");
    let mut suite = TestSuite::new("croupier");
    suite.add_test_case(case);
    save(path, vec![suite])
}

pub(super) fn write(path: &Path, suites: &[Suite]) -> io::Result<()> {
    save(path, suites.iter().filter(|suite| !suite.cases.is_empty()).map(test_suite).collect())
}

fn save(path: &Path, suites: Vec<TestSuite>) -> io::Result<()> {
    let mut report = Report::new("croupier");
    report.set_time(suites.iter().filter_map(|suite| suite.time).sum()).add_test_suites(suites);
    let xml = report.to_string().map_err(io::Error::other)?;
    fs::create_dir_all(files::folder_of(path))?;
    // A run that was stopped is reported too.
    replace::replace(path, xml.as_bytes(), &Budget::default())
}

fn test_suite(suite: &Suite) -> TestSuite {
    let path = attribute(&suite.path);
    let mut element = TestSuite::new(&path);
    element.set_time(suite.cases.iter().map(|case| case.took).sum::<Duration>());
    for (case, name) in suite.cases.iter().zip(distinct_names(&suite.cases)) {
        let mut test_case = TestCase::new(name, status(case));
        test_case.set_classname(&path).set_time(case.took);
        element.add_test_case(test_case);
    }
    element
}

fn status(case: &Case) -> TestCaseStatus {
    let Some(failure) = &case.failure else { return TestCaseStatus::success() };
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(&failure.kind).set_message(attribute(&failure.message));
    status.set_description(escaped(&failure.details));
    status
}

/// CI services merge the cases that share a name, which can hide a failure. So a repeat becomes `name (2)`.
fn distinct_names(cases: &[Case]) -> Vec<String> {
    let names: Vec<String> = cases.iter().map(|case| attribute(&case.name)).collect();
    let written: HashSet<&String> = names.iter().collect();
    let mut numbers = HashMap::new();
    let distinct = names.iter().map(|name| {
        let number = numbers.entry(name).or_insert(0);
        loop {
            *number += 1;
            if *number == 1 {
                return name.clone();
            }
            let numbered = format!("{name} ({number})");
            if !written.contains(&numbered) {
                return numbered;
            }
        }
    });
    distinct.collect()
}

/// `quick_junit` writes a line end as it is, which in an attribute a parser turns into a space.
fn attribute(text: &str) -> String {
    escaped(text).replace('\n', "\\n")
}

/// Spells out the characters that XML cannot hold, or that `quick_junit` would drop.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}') {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}
