//! `fmt`.

cases![];
