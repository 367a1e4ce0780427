// Starts `croupier lsp` for .game scripts.

import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const command = workspace.getConfiguration("croupier").get("path", "croupier");
  const watcher = workspace.createFileSystemWatcher("**/*.{game,csv,json}");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "game" }));
  const client = new LanguageClient(
    "croupier",
    "Croupier",
    { command, args: ["lsp", "--stdio"] },
    { documentSelector, synchronize: { fileEvents: watcher } },
  );
  context.subscriptions.push(watcher, client);
  await client.start();
}
