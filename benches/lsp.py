"""Measures how long the language server takes to answer, on a script of 1,000 lines.

Usage: python3 benches/lsp.py target/release/croupier
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

LINES = 1000
RUNS = 21
SCRIPTS = Path(__file__).parent.parent / "scripts"
LAST = """game last {
  param goal = 9
  each score = 0
  move throw { score += roll(d6) }
  mover wins if score >= goal
}
show last.with(goal: 3).winner
"""


class Client:
    def __init__(self, server: "subprocess.Popen[bytes]") -> None:
        assert server.stdin is not None and server.stdout is not None
        self.input, self.output = server.stdin, server.stdout

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = int(self.output.readline().split()[1])
        self.output.readline()
        return json.loads(self.output.read(length))

    def request(self, method: str, params: object) -> Any:
        self.send(id=1, method=method, params=params)
        while "id" not in (answer := self.receive()):
            pass
        return answer.get("result")


def script() -> str:
    """The bundled scripts one after another, over again if need be, and then a game to ask about."""
    text = ""
    while True:
        for path in sorted(SCRIPTS.glob("*.game")):
            text += path.read_text(encoding="utf-8")
            if text.count("\n") >= LINES:
                return text + LAST


def measure(client: Client, uri: str) -> dict[str, list[float]]:
    """Each request follows a change, so it runs beside the check of that, as it does while someone types."""
    text = script()
    line = text.count("\n") - 1
    columns = {"completion": 25, "hover": 6, "definition": 16, "references": 16, "rename": 16}
    columns |= {"documentSymbol": 0, "formatting": 0}
    client.send(method="textDocument/didOpen", params={"textDocument": {"uri": uri, "text": text}})
    seconds: dict[str, list[float]] = {}
    for version, method in enumerate(["diagnostics", *columns] * RUNS):
        document = {"uri": uri, "version": version}
        started = time.perf_counter()
        change = {"textDocument": document, "contentChanges": [{"text": f"{text}show  {version}\n"}]}
        client.send(method="textDocument/didChange", params=change)
        if method == "diagnostics":
            while (published := client.receive()["params"]).get("version") != version:
                pass
            is_right = published["diagnostics"] == []
        else:
            position = {"line": line, "character": columns[method]}
            params = {"textDocument": document, "position": position, "newName": "aim"}
            is_right = bool(client.request(f"textDocument/{method}", params))
        seconds.setdefault(method, []).append(time.perf_counter() - started)
        if not is_right:
            sys.exit(f"{method} gave the wrong answer")
    return seconds


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([sys.argv[1], "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        client = Client(server)
        client.request("initialize", {"rootUri": Path(folder).as_uri(), "capabilities": {}})
        seconds = measure(client, Path(folder, "long.game").as_uri())
        client.request("shutdown", None)
    print("| Answer | Median | Slowest |\n|---|--:|--:|")
    for method, times in seconds.items():
        print(f"| {method} | {1000 * statistics.median(times):.1f} ms | {1000 * max(times):.1f} ms |")


if __name__ == "__main__":
    main()
