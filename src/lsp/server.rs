//! The life of the server: reads messages, keeps the documents, and has them checked.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{panic, thread};

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::requests::{self, Answer, Query, error, parameter};
use super::retry::attempt_twice;
use super::uri;
use super::workspace::{OpenDocument, Workspace};
use crate::ide::Problem;
use crate::session::Session;

/// How long a check may evaluate for, unless the command line says otherwise.
const CHECK_TIMEOUT: Duration = Duration::from_secs(1);

/// The same for a request, which the user is waiting for.
const REQUEST_TIMEOUT: Duration = Duration::from_millis(200);

enum Event {
    Message(Message),
    Malformed,
    Closed,
    Checked(Arc<OpenDocument>, Check),
}

#[derive(Default)]
struct Check {
    problems: Arc<[Problem]>,
    /// The identities of the other files that the result depends on.
    read: HashSet<PathBuf>,
}

#[derive(PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    phase: Phase,
    session: Session,
    timeout: Option<Duration>,
    workspace: Workspace,
    /// The latest of each open document, by its URI.
    checks: HashMap<String, Check>,
    /// The URIs of the documents to check, the most urgent last.
    stale: IndexSet<String>,
    /// The document that is being checked, and the flag that cancels that.
    running: Option<(String, Arc<AtomicBool>)>,
    events: Sender<Event>,
}

/// Serves until the editor says `exit` or closes the input, and says whether it asked for a shutdown before.
/// Each piece of work has a copy of `session`, and a `timeout` of its own.
pub(crate) fn serve(session: Session, timeout: Option<Duration>) -> io::Result<bool> {
    let (events, received) = mpsc::channel();
    let sender = events.clone();
    thread::Builder::new().spawn(move || read_messages(&sender))?;
    let (workspace, checks, stale) = Default::default();
    let mut server =
        Server { phase: Phase::Starting, session, timeout, workspace, checks, stale, running: None, events };
    loop {
        let event = match received.try_recv() {
            Ok(event) => event,
            Err(_) => {
                server.start_check()?;
                received.recv().unwrap_or(Event::Closed)
            }
        };
        match event {
            Event::Message(Message::Request(request)) => {
                let id = request.id.clone();
                send(Response { id, response_result: server.answer(request) })?;
            }
            Event::Message(Message::Notification(notification)) if notification.method == "exit" => break,
            Event::Message(Message::Notification(notification)) if server.phase == Phase::Running => {
                // A notification has no answer, so a malformed one can only be dropped.
                if let Ok(Some(closed)) = server.take_note(&notification) {
                    publish(&closed, None, vec![])?;
                }
            }
            Event::Message(_) => {}
            Event::Malformed => report_malformed()?,
            Event::Closed => break,
            Event::Checked(document, check) => server.finish_check(&document, check)?,
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

/// `lsp_server::Connection` would end at the first message that is not well formed.
fn read_messages(events: &Sender<Event>) {
    loop {
        let event = match panic::catch_unwind(|| Message::read(&mut io::stdin().lock())) {
            Ok(Ok(Some(message))) => Event::Message(message),
            Ok(Err(error)) if error.kind() == io::ErrorKind::InvalidData => Event::Malformed,
            _ => return drop(events.send(Event::Closed)),
        };
        let _ = events.send(event);
    }
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// A `Response` cannot have a null for its id.
fn report_malformed() -> io::Result<()> {
    let error = error(ErrorCode::ParseError, "this is not a message of JSON-RPC");
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    write!(io::stdout(), "Content-Length: {}\r\n\r\n{body}", body.len())?;
    io::stdout().flush()
}

fn publish(uri: &str, version: Option<i64>, diagnostics: Vec<Value>) -> io::Result<()> {
    let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
    version.into_iter().for_each(|version| params["version"] = version.into());
    send(Notification::new("textDocument/publishDiagnostics".into(), params))
}

fn folders(listed: &Value) -> impl Iterator<Item = PathBuf> {
    listed.as_array().into_iter().flatten().filter_map(|folder| uri::to_path(folder["uri"].as_str()?))
}

impl Server {
    fn answer(&mut self, Request { method, params, .. }: Request) -> Answer {
        match (&self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                self.workspace.folders = folders(&params["workspaceFolders"]).collect();
                if self.workspace.folders.is_empty() {
                    self.workspace.folders.extend(params["rootUri"].as_str().and_then(uri::to_path));
                }
                let info = json!({ "name": "croupier", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": requests::capabilities(), "serverInfo": info }))
            }
            (Phase::Starting, _) => {
                Err(error(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Phase::ShutDown, _) => Err(error(ErrorCode::InvalidRequest, "the server is shut down")),
            (_, "initialize") => Err(error(ErrorCode::InvalidRequest, "the server is already initialized")),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ => self.answer_about_document(&method, params),
        }
    }

    fn answer_about_document(&self, method: &str, params: Value) -> Answer {
        let unknown = || error(ErrorCode::MethodNotFound, format!("there is no method `{method}`"));
        let handler = requests::handler(method).ok_or_else(unknown)?;
        let uri: String = parameter(&params, "/textDocument/uri")?;
        let closed = || error(ErrorCode::InvalidParams, format!("`{uri}` is not open"));
        let open = self.workspace.open.get(&uri).ok_or_else(closed)?.clone();
        let is_checked =
            !self.stale.contains(&uri) && self.running.as_ref().is_none_or(|(busy, _)| *busy != uri);
        let problems = self.checks.get(&uri).filter(|_| is_checked).map(|check| check.problems.clone());
        let query = Query {
            params,
            open,
            problems,
            workspace: self.workspace.clone(),
            session: self.session.clone(),
        };
        let timeout = requests::evaluates(method).then(|| self.timeout.unwrap_or(REQUEST_TIMEOUT));
        let work = move |timeout| handler(Query { session: query.session.with_timeout(timeout), ..query });
        attempt_twice(timeout, work).unwrap_or_else(|cause| {
            Err(match cause {
                RecvTimeoutError::Timeout => error(ErrorCode::RequestFailed, "this takes too long"),
                RecvTimeoutError::Disconnected => {
                    error(ErrorCode::InternalError, "this is a bug in croupier")
                }
            })
        })
    }

    /// Gives the URI of the document that was closed, if one was.
    fn take_note(&mut self, Notification { method, params }: &Notification) -> Answer<Option<String>> {
        let uri = || parameter::<String>(params, "/textDocument/uri");
        match method.as_str() {
            "textDocument/didOpen" | "textDocument/didChange" => {
                // Each change is the whole text, so only the last counts.
                let change = params["contentChanges"].as_array().and_then(|changes| changes.last());
                let text: String = parameter(change.unwrap_or(&params["textDocument"]), "/text")?;
                let document =
                    self.workspace.update(&uri()?, params["textDocument"]["version"].as_i64(), &text);
                self.file_changed(&document.identity);
                self.stale.shift_remove(&document.uri);
                self.stale.insert(document.uri.clone());
            }
            "textDocument/didClose" => {
                let Some(document) = self.workspace.open.shift_remove(&uri()?) else { return Ok(None) };
                self.checks.remove(&document.uri);
                self.file_changed(&document.identity);
                return Ok(Some(document.uri.clone()));
            }
            // Few editors watch files unasked, so a save is the time to see what has changed on disk.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.recheck(|check| !check.read.is_empty())
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed: Vec<PathBuf> = folders(&params["event"]["removed"]).collect();
                self.workspace.folders.retain(|folder| !removed.contains(folder));
                self.workspace.folders.extend(folders(&params["event"]["added"]));
            }
            _ => {}
        }
        Ok(None)
    }

    fn file_changed(&mut self, identity: &Path) {
        self.recheck(|check| check.read.contains(identity));
    }

    /// Has the `affected` checks done again, and the running one, since what that reads is not yet known.
    fn recheck(&mut self, affected: impl Fn(&Check) -> bool) {
        if let Some((uri, cancelled)) = &self.running {
            cancelled.store(true, Ordering::Relaxed);
            self.stale.insert(uri.clone());
        }
        self.stale
            .extend(self.checks.iter().filter(|(_, check)| affected(check)).map(|(uri, _)| uri.clone()));
    }

    fn start_check(&mut self) -> io::Result<()> {
        while self.running.is_none()
            && self.phase == Phase::Running
            && let Some(uri) = self.stale.pop()
        {
            let Some(document) = self.workspace.open.get(&uri).cloned() else { continue };
            let (cancelled, timeout) = (Arc::<AtomicBool>::default(), self.timeout.unwrap_or(CHECK_TIMEOUT));
            let session = self.session.clone().with_interrupt(cancelled.clone());
            let (mut workspace, events) = (self.workspace.clone(), self.events.clone());
            self.running = Some((uri, cancelled));
            thread::Builder::new().spawn(move || {
                let open = document.clone();
                let work = move |timeout| {
                    let problems =
                        open.in_session(&session.with_timeout(timeout)).problems(&mut workspace).into();
                    Check { problems, read: workspace.read }
                };
                let check = attempt_twice(Some(timeout), work).unwrap_or_default();
                let _ = events.send(Event::Checked(document, check));
            })?;
        }
        Ok(())
    }

    fn finish_check(&mut self, document: &OpenDocument, check: Check) -> io::Result<()> {
        if self.running.take().is_some_and(|(_, cancelled)| cancelled.load(Ordering::Relaxed)) {
            return Ok(());
        }
        let diagnostic = |problem| requests::diagnostic(problem, &document.lines, &mut self.workspace);
        publish(&document.uri, document.version, check.problems.iter().map(diagnostic).collect())?;
        self.checks.insert(document.uri.clone(), check);
        Ok(())
    }
}
