//! `lsp`.

cases![];
