//! `play`.

cases![];
