//! Between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `None` for other schemes, such as the `untitled:` of a document that was never saved.
pub(super) fn to_path(uri: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local = ["//localhost/", "///"]
        .iter()
        .find_map(|host| decoded.strip_prefix(&host[..host.len() - 1]).filter(|path| path.starts_with('/')));
    let path = local.unwrap_or(&decoded);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(if has_drive { &path[1..] } else { path }.into())
}

pub(super) fn from_path(path: &Path) -> String {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        let plain = path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
        path = plain.strip_prefix("//").map_or_else(|| format!("/{plain}"), String::from);
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}

/// A name for a document that has no file.
pub(super) fn to_file_name(uri: &str) -> String {
    utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string()
}
