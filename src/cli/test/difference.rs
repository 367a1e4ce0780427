//! Finds the first difference between a line of a snapshot and the line that a script shows.

use serde_json::Value;

use crate::number::Estimate;
use crate::value::compare;
use crate::words;

/// Characters quoted from each side.
const QUOTED: usize = 200;

#[derive(Debug, PartialEq)]
pub(super) struct Difference {
    /// The path into the JSON, as in `show[1][5].to`. Empty if the sides are whole lines.
    pub place: String,
    pub expected: String,
    pub found: String,
}

/// Both sides, if they do not match: the whole lines when those are short, else the first part that differs.
pub(super) fn line_difference(saved: &str, shown: &str) -> Option<Difference> {
    if saved == shown {
        return None;
    }
    if let (Ok(old), Ok(new)) = (serde_json::from_str(saved), serde_json::from_str(shown)) {
        let mut part = difference(&old, &new)?;
        if saved.len().max(shown.len()) > QUOTED {
            part.place = part.place.trim_start_matches('.').into();
            return Some(part);
        }
    }
    Some(Difference { place: String::new(), expected: quote(saved), found: quote(shown) })
}

pub(super) fn quote(text: &str) -> String {
    words::cut(text, QUOTED)
}

fn difference(old: &Value, new: &Value) -> Option<Difference> {
    let here = || Difference {
        place: String::new(),
        expected: quote(&old.to_string()),
        found: quote(&new.to_string()),
    };
    let within = |step: String, inner: Difference| Difference { place: step + &inner.place, ..inner };
    if let (Some(a), Some(b)) = (JsonNumber::read(old), JsonNumber::read(new))
        && !(a.exact && b.exact)
    {
        return (a.value != b.value && !a.is_close_to(&b)).then(here);
    }
    match (old, new) {
        (Value::Array(a), Value::Array(b)) => {
            let in_an_item = a.iter().zip(b).zip(1usize..).find_map(|((a, b), position)| {
                difference(a, b).map(|inner| within(format!("[{position}]"), inner))
            });
            let length = |items: &[Value]| words::count(items.len(), "item");
            let in_length = || Difference { place: String::new(), expected: length(a), found: length(b) };
            in_an_item.or_else(|| (a.len() != b.len()).then(in_length))
        }
        (Value::Object(a), Value::Object(b))
            if a.len() == b.len() && a.keys().all(|key| b.contains_key(key)) =>
        {
            a.iter().find_map(|(key, a)| difference(a, &b[key]).map(|inner| within(format!(".{key}"), inner)))
        }
        _ => (old != new).then(here),
    }
}

/// A finite number, in any of the forms that `--json` gives it.
struct JsonNumber {
    value: f64,
    margin: f64,
    exact: bool,
}

impl JsonNumber {
    fn read(json: &Value) -> Option<Self> {
        let (value, margin, exact) = match json["$type"].as_str() {
            None => (json, 0.0, !json.is_f64()),
            Some("exact") => (&json["value"], 0.0, true),
            Some("estimate") if json["margin"]["$type"] == "infinity" => {
                (&json["value"], f64::INFINITY, false)
            }
            Some("estimate") => (&json["value"], json["margin"].as_f64()?, false),
            Some(_) => return None,
        };
        Some(Self { value: value.as_f64()?, margin, exact })
    }

    fn is_close_to(&self, other: &Self) -> bool {
        let estimate = |number: &Self| Estimate { value: number.value, margin: number.margin }.into();
        compare::close_numbers(&estimate(self), &estimate(other), None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(saved: &str, shown: &str) -> bool {
        line_difference(saved, shown).is_none()
    }

    #[test]
    fn approximate_numbers_match_within_the_tolerance() {
        assert!(matches("[100.0]", "[100.0000009]"));
        assert!(!matches("[100.0]", "[100.0000011]"));
        assert!(matches("0.0", "9e-11"));
        assert!(!matches("0.0", "2e-10"));
        assert!(matches("2", "2.000000001"));
    }

    #[test]
    fn exact_numbers_must_be_equal() {
        assert!(!matches("1000000000000", "1000000000001"));
        let third = r#"{"$type":"exact","text":"1/3","value":0.3333333333333333}"#;
        assert!(!matches(third, &third.replace("1/3", "33333333333333333/100000000000000000")));
    }

    #[test]
    fn estimates_match_within_four_standard_errors() {
        // Standard errors of 3 and 4 make 5 in quadrature.
        let saved = r#"{"$type":"estimate","value":0.0,"margin":5.88}"#;
        assert!(matches(saved, r#"{"$type":"estimate","value":19.9,"margin":7.84}"#));
        assert!(!matches(saved, r#"{"$type":"estimate","value":20.1,"margin":7.84}"#));
    }

    #[test]
    fn shapes_must_be_equal() {
        assert!(matches(r#"{"a":1,"b":[]}"#, r#"{ "b": [], "a": 1 }"#));
        for other in
            [r#"{"a":[1]}"#, r#"{"a":[1,2,3]}"#, r#"{"b":[1,2]}"#, r#"{"a":[1,"2"]}"#, "{}", "not JSON"]
        {
            assert!(!matches(r#"{"a":[1,2]}"#, other), "{other}");
        }
    }

    #[test]
    fn long_lines_are_quoted_where_they_differ() {
        let line = |last| format!(r#"{{"show":[[{}{last}]]}}"#, r#"{"to":1},"#.repeat(500));
        let sides =
            |old, new| line_difference(&line(old), &line(new)).map(|it| [it.place, it.expected, it.found]);
        assert_eq!(sides(r#"{"to":7}"#, r#"{"to":8}"#).unwrap(), ["show[1][501].to", "7", "8"]);
        assert_eq!(sides("1", "1,2").unwrap(), ["show[1]", "501 items", "502 items"]);
    }
}
