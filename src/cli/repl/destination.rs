//! What Tab offers in the path of a `save`.

use std::path::Path;

use super::complete::listed;
use crate::eval::saved_extensions;
use crate::syntax::{self, TokenKind};

/// The folders and saved files below `out`, or else the extensions, that may replace `typed[start..]`,
/// as `(start, texts)`. `None` unless `typed` ends in such a path.
pub(super) fn complete(out: &Path, typed: &str) -> Option<(usize, Vec<String>)> {
    let tokens: Vec<_> = syntax::tokens(typed).collect();
    let [before @ .., to, text] = &tokens[..] else { return None };
    let is_path = text.kind == TokenKind::Text
        && &typed[to.range.clone()] == "to"
        && before.iter().any(|token| &typed[token.range.clone()] == "save");
    let path = typed[text.range.start..].strip_prefix('"').filter(|path| is_path && !path.contains('"'))?;
    let (folder, begun) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));

    let is_saved =
        |name: &str| saved_extensions().any(|known| name.rsplit_once('.').is_some_and(|(_, it)| it == known));
    let existing = listed(&out.join(folder), begun, is_saved, "\"").into_iter();
    let stem = begun.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty());
    let new = saved_extensions().filter_map(|extension| Some(format!("{}.{extension}\"", stem?)));
    let mut offers: Vec<String> = existing.chain(new).filter(|offer| offer.starts_with(begun)).collect();
    offers.sort();
    offers.dedup();
    Some((typed.len() - begun.len(), offers))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn offers_folders_saved_files_and_extensions() {
        let out = tempfile::tempdir().unwrap();
        fs::create_dir(out.path().join("old")).unwrap();
        for name in ["odds.csv", "odds.game", "old/rolls.json"] {
            fs::write(out.path().join(name), "").unwrap();
        }
        let offers = |typed| complete(out.path(), typed).map(|(_, offers)| offers.join(" "));
        assert_eq!(offers("save d6 to \"o").unwrap(), "odds.csv\" old/");
        assert_eq!(offers("save d6 to \"old/").unwrap(), "rolls.json\"");
        assert_eq!(offers("save d6 to \"new.j").unwrap(), "new.json\"");
        assert_eq!(offers("save d6 to \"odds.csv\""), None);
        assert_eq!(offers("use \"o"), None);
    }
}
