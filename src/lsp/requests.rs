//! Answers the requests about one document, by asking `ide` and putting its answers into the protocol's words.

use std::sync::Arc;

use lsp_server::{ErrorCode, ResponseError};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::lines::{Lines, Range};
use super::workspace::{OpenDocument, Workspace};
use crate::ide::{Document, Kind, Problem, Symbol};
use crate::session::Session;

pub(super) type Answer<T = Value> = Result<T, ResponseError>;

#[derive(Clone)]
pub(super) struct Query {
    pub params: Value,
    pub open: Arc<OpenDocument>,
    /// Those of the document as it is now, if it has been checked.
    pub problems: Option<Arc<[Problem]>>,
    pub workspace: Workspace,
    pub session: Session,
}

pub(super) fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "completionProvider": { "triggerCharacters": ["."] },
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub(super) fn handler(method: &str) -> Option<fn(Query) -> Answer> {
    Some(match method.strip_prefix("textDocument/")? {
        "codeAction" => code_action,
        "completion" => completion,
        "definition" => definition,
        "documentSymbol" => document_symbol,
        "formatting" => formatting,
        "hover" => hover,
        "prepareRename" => prepare_rename,
        "references" => references,
        "rename" => rename,
        _ => return None,
    })
}

/// The other requests only parse.
pub(super) fn evaluates(method: &str) -> bool {
    matches!(method, "textDocument/codeAction" | "textDocument/completion" | "textDocument/hover")
}

pub(super) fn error(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

/// The part of `params` at a JSON pointer.
pub(super) fn parameter<T: DeserializeOwned>(params: &Value, pointer: &str) -> Answer<T> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|cause| error(ErrorCode::InvalidParams, format!("{pointer}: {cause}")))
}

fn refusal(reason: String) -> ResponseError {
    error(ErrorCode::RequestFailed, reason)
}

impl Query {
    fn parts(&mut self) -> (Document<'_>, &Lines, &mut Workspace) {
        (self.open.in_session(&self.session), &self.open.lines, &mut self.workspace)
    }

    fn offset(&self) -> Answer<usize> {
        Ok(self.open.lines.offset(parameter(&self.params, "/position")?))
    }
}

pub(super) fn diagnostic(problem: &Problem, lines: &Lines, workspace: &mut Workspace) -> Value {
    let locations = workspace.locations(problem.related.iter().map(|(place, _)| place));
    let related = locations.iter().zip(&problem.related);
    let related = related.map(|(location, (_, text))| json!({ "location": location, "message": text }));
    let help = problem.help.as_ref().map(|help| format!("\nhelp: {help}"));
    json!({
        "range": lines.range(problem.range.clone()),
        "severity": if problem.is_error { 1 } else { 3 },
        "code": problem.code,
        "source": "croupier",
        "message": problem.message.clone() + &help.unwrap_or_default(),
        "relatedInformation": related.collect::<Value>(),
    })
}

/// The fixes of the problems on the lines of the range, since the cursor is seldom on the very word.
fn code_action(mut query: Query) -> Answer {
    let Range { start, end } = parameter(&query.params, "/range")?;
    let (uri, checked) = (query.open.uri.clone(), query.problems.take());
    let (document, lines, workspace) = query.parts();
    let mut actions = vec![];
    for problem in checked.unwrap_or_else(|| document.problems(workspace).into()).iter() {
        let place = lines.range(problem.range.clone());
        if place.start.line <= end.line && start.line <= place.end.line {
            actions.extend(problem.fixes.iter().map(|fix| {
                json!({
                    "title": fix.title,
                    "kind": "quickfix",
                    "diagnostics": [diagnostic(problem, lines, workspace)],
                    "isPreferred": problem.fixes.len() == 1,
                    "edit": { "changes": { &uri: [lines.edit(fix.range.clone(), &fix.replacement)] } },
                })
            }));
        }
    }
    Ok(actions.into())
}

fn completion(mut query: Query) -> Answer {
    let at = query.offset()?;
    let (document, lines, workspace) = query.parts();
    let (start, completions) = document.complete(at, workspace);
    let items = completions.iter().map(|completion| {
        json!({
            "label": completion.text.trim_end_matches([' ', ':', '"']),
            "kind": kinds(completion.kind).0,
            "detail": completion.summary,
            "textEdit": lines.edit(start..at, &completion.text),
        })
    });
    Ok(items.collect())
}

fn hover(mut query: Query) -> Answer {
    let at = query.offset()?;
    let (document, lines, workspace) = query.parts();
    let hover = |(range, text)| json!({ "range": lines.range(range), "contents": { "kind": "markdown", "value": text } });
    Ok(document.hover(at, workspace).map(hover).into())
}

fn definition(mut query: Query) -> Answer {
    let at = query.offset()?;
    let (document, _, workspace) = query.parts();
    let place = document.definition(at, workspace);
    Ok(workspace.locations(&place).pop().into())
}

fn references(mut query: Query) -> Answer {
    let (at, scripts) = (query.offset()?, query.workspace.scripts(&query.open));
    let with_definition = query.params["context"]["includeDeclaration"] != false;
    let (document, _, workspace) = query.parts();
    let places = document.references(at, with_definition, &scripts, workspace);
    Ok(workspace.locations(&places).into())
}

fn prepare_rename(mut query: Query) -> Answer {
    let at = query.offset()?;
    let (document, lines, workspace) = query.parts();
    Ok(json!(lines.range(document.renamable(at, workspace).map_err(refusal)?)))
}

fn rename(mut query: Query) -> Answer {
    let (at, scripts) = (query.offset()?, query.workspace.scripts(&query.open));
    let new: String = parameter(&query.params, "/newName")?;
    let (document, _, workspace) = query.parts();
    let places = document.rename(at, &new, &scripts, workspace).map_err(refusal)?;
    let locations = workspace.locations(&places);
    let edit = |location: &Value| json!({ "range": location["range"], "newText": new });
    let files = locations.chunk_by(|a, b| a["uri"] == b["uri"]);
    let changes = files
        .map(|file| (file[0]["uri"].as_str().unwrap_or_default().into(), file.iter().map(edit).collect()));
    Ok(json!({ "changes": changes.collect::<Map<_, _>>() }))
}

fn document_symbol(mut query: Query) -> Answer {
    fn nested(symbols: &[Symbol], lines: &Lines) -> Value {
        let symbol = |symbol: &Symbol| {
            json!({
                "name": symbol.name,
                "kind": kinds(symbol.kind).1,
                "range": lines.range(symbol.range.clone()),
                "selectionRange": lines.range(symbol.name_range.clone()),
                "children": nested(&symbol.children, lines),
            })
        };
        symbols.iter().map(symbol).collect()
    }
    let (document, lines, _) = query.parts();
    Ok(nested(&document.symbols(), lines))
}

/// A script with a syntax error is left as it is. Its diagnostics say why, so saving it needs no further complaint.
fn formatting(mut query: Query) -> Answer {
    let (document, lines, _) = query.parts();
    let Some(formatted) = document.format() else { return Ok(Value::Null) };
    Ok((formatted != document.text)
        .then(|| lines.edit(0..document.text.len(), &formatted))
        .into_iter()
        .collect())
}

/// The nearest `CompletionItemKind` and `SymbolKind`.
fn kinds(kind: Kind) -> (u8, u8) {
    match kind {
        Kind::Game => (7, 5),
        Kind::Variable => (6, 13),
        Kind::Function | Kind::Test => (3, 12),
        Kind::Parameter => (21, 14),
        Kind::Field => (5, 8),
        Kind::Move | Kind::Query => (2, 6),
        Kind::Strategy => (20, 22),
        Kind::Keyword => (14, 20),
        Kind::Text => (12, 15),
    }
}
