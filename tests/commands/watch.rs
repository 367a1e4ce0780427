//! `watch`.

cases![];
