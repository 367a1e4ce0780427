//! `lsp`: the protocol. What the answers say is tested in `src/ide/`, and a real client in `tests/neovim.rs`.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::Message;
use serde_json::{Value, json};

use super::Folder;

cases![
    the_exit_status_says_whether_it_was_shut_down,
    bad_messages_get_errors_and_the_server_goes_on,
    columns_count_utf16_after_any_line_end_or_mark,
    a_quick_fix_is_offered_anywhere_on_its_line,
    a_used_file_is_read_from_its_buffer_until_that_is_closed,
    rename_reaches_the_files_on_disk_and_in_buffers,
    a_document_without_a_file_has_every_feature,
    a_burst_of_changes_ends_with_the_diagnostics_of_the_last,
    an_endless_script_holds_up_nothing,
    #[cfg(unix)]
    a_script_cannot_read_the_servers_input,
];

const ENDLESS: &str = "let n = sum([sum([b for b in 1..1000000]) for a in 1..1000000])\n";

struct Client {
    folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The diagnostics that came while something else was awaited.
    published: Vec<Value>,
}

impl Client {
    fn spawn(files: &[(&str, &str)], timeout: &str) -> Self {
        let folder = Folder::with(files);
        let mut command = folder.command(&["lsp", "--stdio", "--timeout", timeout]);
        let mut server = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self { folder, server, output, published: vec![] }
    }

    /// The timeout is so long that no result depends on the speed of the machine.
    fn start(files: &[(&str, &str)]) -> Self {
        Self::spawn(files, "600m").initialize()
    }

    fn initialize(mut self) -> Self {
        let answer = self.request("initialize", json!({ "rootUri": self.uri(""), "capabilities": {} }));
        assert_eq!(answer["result"]["serverInfo"]["name"], "croupier");
        self.notify("initialized", json!({}));
        self
    }

    /// `name` is percent-encoded already, or a whole URI.
    fn uri(&self, name: &str) -> String {
        let folder = self.folder.path("").canonicalize().unwrap();
        if name.contains(':') { name.into() } else { format!("file://{}/{name}", folder.display()) }
    }

    fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn receive(&mut self) -> Value {
        json!(Message::read(&mut self.output).unwrap().expect("the server is running"))
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }).to_string());
        loop {
            match self.receive() {
                answer if answer["id"] == method => return answer,
                notification => self.published.push(notification["params"].clone()),
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "game", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, name: &str, version: i32, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// The answer to a request with every parameter that any of them takes.
    fn ask(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "includeDeclaration": false, "diagnostics": [] },
            "newName": "fresh",
        });
        let mut answer = self.request(&format!("textDocument/{method}"), params);
        answer.get_mut("result").map(Value::take).unwrap_or(answer)
    }

    /// The next diagnostics of this version of the document.
    fn diagnostics(&mut self, name: &str, version: impl Into<Value>) -> Vec<Value> {
        let (uri, version) = (self.uri(name), version.into());
        loop {
            if let Some(at) =
                self.published.iter().position(|it| it["uri"] == uri && it["version"] == version)
            {
                return self.published.remove(at)["diagnostics"].as_array().unwrap().clone();
            }
            let notification = self.receive();
            self.published.push(notification["params"].clone());
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.server.wait();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn the_exit_status_says_whether_it_was_shut_down() {
    for (shuts_down, exits) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut client = Client::start(&[]);
        client.open("a.game", ENDLESS);
        if shuts_down {
            assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
            assert_eq!(client.ask("hover", "a.game", 0, 0)["error"]["code"], -32600);
        }
        // After `exit` the input stays open.
        let _input = exits.then(|| {
            client.notify("exit", Value::Null);
            client.server.stdin.take()
        });
        assert_eq!(client.server.wait().unwrap().code(), Some(i32::from(!shuts_down)));
    }
}

fn bad_messages_get_errors_and_the_server_goes_on() {
    let mut client = Client::spawn(&[], "600m");
    assert_eq!(client.ask("hover", "a.game", 0, 0)["error"]["code"], -32002);
    let mut client = client.initialize();
    client.send("{ not JSON");
    assert!(Message::read(&mut client.output).unwrap_err().to_string().contains("-32700"));
    client.notify("textDocument/didOpen", json!({ "textDocument": 7 }));
    client.notify("textDocument/didChange", Value::Null);
    client.notify("$/cancelRequest", json!({ "id": 1 }));
    assert_eq!(client.ask("telepathy", "a.game", 0, 0)["error"]["code"], -32601);
    assert_eq!(client.ask("hover", "a.game", 0, 0)["error"]["code"], -32602);
    client.open("a.game", "show sqrt");
    let params = json!({ "textDocument": { "uri": client.uri("a.game") }, "position": { "line": -1 } });
    assert_eq!(client.request("textDocument/hover", params)["error"]["code"], -32602);
    for (line, character) in [(0, 7), (0, 99), (99, 0)] {
        assert_eq!(client.ask("hover", "a.game", line, character)["range"], range(0, 5, 9));
    }
    assert_eq!(client.ask("prepareRename", "a.game", 0, 7)["error"]["code"], -32803);
}

fn columns_count_utf16_after_any_line_end_or_mark() {
    let mut client = Client::start(&[]);
    client.open("a.game", "\u{FEFF}let é  =  1\r\nshow \"🎲\", é\rshow \"🎲🎲\", nope\r\n");
    assert_eq!(client.diagnostics("a.game", 0)[0]["range"], range(2, 13, 17));
    assert_eq!(client.ask("definition", "a.game", 1, 11)["range"], range(0, 5, 6));
    assert_eq!(client.ask("hover", "a.game", 1, 7), Value::Null);
    let edit = &client.ask("formatting", "a.game", 0, 0)[0];
    assert_eq!(edit["newText"], "let é = 1\r\nshow \"🎲\", é\r\nshow \"🎲🎲\", nope\r\n");
    assert_eq!(
        edit["range"],
        json!({ "start": { "line": 0, "character": 1 }, "end": { "line": 3, "character": 0 } })
    );
}

fn a_quick_fix_is_offered_anywhere_on_its_line() {
    let mut client = Client::start(&[]);
    client.open("a.game", "show d6.maen\nshow 1");
    let diagnostic = client.diagnostics("a.game", 0).remove(0);
    assert_eq!((&diagnostic["code"], &diagnostic["severity"]), (&json!("eval::unknown_query"), &json!(1)));
    assert!(diagnostic["message"].as_str().unwrap().ends_with("\nhelp: did you mean `mean`?"));
    assert_eq!(client.ask("codeAction", "a.game", 1, 0), json!([]));
    assert_eq!(client.ask("codeAction", "a.game", 0, 0)[0]["title"], "Change `maen` to `mean`");
    // The fix is for the new text, whether or not that has been checked.
    client.change("a.game", 1, "show 2d6.maen");
    let edits = client.ask("codeAction", "a.game", 0, 0)[0]["edit"]["changes"][client.uri("a.game")].clone();
    assert_eq!(edits, json!([{ "range": range(0, 9, 13), "newText": "mean" }]));
}

fn a_used_file_is_read_from_its_buffer_until_that_is_closed() {
    let mut client = Client::start(&[("my é.game", "let old = 1")]);
    let used = "my%20%c3%a9.game";
    client.open("a.game", "use \"my é.game\"\nshow new");
    assert_eq!(client.diagnostics("a.game", 0).len(), 1);
    client.open(used, "\nlet new = 1");
    assert_eq!(client.diagnostics("a.game", 0).len(), 0);
    assert_eq!(
        client.ask("definition", "a.game", 1, 5),
        json!({ "uri": client.uri(used), "range": range(1, 4, 7) })
    );
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri(used) } }));
    assert_eq!(client.diagnostics(used, Value::Null).len(), 0);
    assert_eq!(client.diagnostics("a.game", 0).len(), 1);
    client.folder.write("my é.game", "let new = 1");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(client.diagnostics("a.game", 0).len(), 0);
}

fn rename_reaches_the_files_on_disk_and_in_buffers() {
    let user = "use \"../lib.game\"\r\nshow \"🎲\", x";
    let mut client = Client::start(&[
        ("lib.game", "\u{FEFF}let x = 1"),
        ("deep é/user.game", user),
        (".hidden/user.game", user),
        ("other.game", "let x = 2"),
    ]);
    client.open("new.game", "use \"lib.game\"; show x");
    let edit = |range| json!([{ "range": range, "newText": "fresh" }]);
    let changes = json!({
        client.uri("new.game"): edit(range(0, 21, 22)),
        client.uri("lib.game"): edit(range(0, 4, 5)),
        client.uri("deep%20%C3%A9/user.game"): edit(range(1, 11, 12)),
    });
    assert_eq!(client.ask("rename", "new.game", 0, 21)["changes"], changes);
    assert_eq!(client.ask("references", "new.game", 0, 21).as_array().unwrap().len(), 2);
}

fn a_document_without_a_file_has_every_feature() {
    let (mut client, name) = (Client::start(&[("lib.game", "let r = { a: 1 }")]), "untitled:Untitled-1");
    client.open(name, "use \"lib.game\"\nlet s = r\nshow s.");
    assert_eq!(client.diagnostics(name, 0).len(), 1);
    assert_eq!(
        client.ask("completion", name, 2, 7)[0]["textEdit"],
        json!({ "range": range(2, 7, 7), "newText": "a" })
    );
    assert_eq!(client.ask("documentSymbol", name, 0, 0)[0]["selectionRange"], range(1, 4, 5));
    assert_eq!(client.ask("formatting", name, 0, 0), Value::Null);
    client.change(name, 1, "let s = 1\n");
    assert_eq!(client.ask("rename", name, 0, 4)["changes"][name][0]["range"], range(0, 4, 5));
    assert_eq!(client.ask("formatting", name, 0, 0), json!([]));
}

fn a_burst_of_changes_ends_with_the_diagnostics_of_the_last() {
    let mut client = Client::start(&[]);
    client.open("a.game", ENDLESS);
    (1..300).for_each(|version| client.change("a.game", version, &format!("{ENDLESS}show {version}")));
    client.change("a.game", 300, "show nope");
    assert_eq!(client.diagnostics("a.game", 300)[0]["range"], range(0, 5, 9));
    assert_eq!(client.published, [Value::Null; 0]);
}

fn an_endless_script_holds_up_nothing() {
    let script = format!("{ENDLESS}show d6.varia\nshow nope");
    let mut client = Client::start(&[]);
    client.open("a.game", &script);
    assert_eq!(client.ask("completion", "a.game", 1, 13)[0]["label"], "variance");

    let mut client = Client::spawn(&[], "50ms").initialize();
    client.open("a.game", &script);
    let severities: Vec<_> =
        client.diagnostics("a.game", 0).iter().map(|it| it["severity"].clone()).collect();
    assert_eq!(severities, [3, 1]);
    assert_eq!(client.ask("hover", "a.game", 0, 4)["range"], range(0, 4, 5));
}

#[cfg(unix)]
fn a_script_cannot_read_the_servers_input() {
    let mut client = Client::start(&[]);
    client.open("a.game", "use \"/dev/stdin\"");
    assert_eq!(client.diagnostics("a.game", 0)[0]["code"], "io::read");
}
