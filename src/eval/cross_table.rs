//! `grid`, and how its two-way table is shown and saved.

use std::sync::Arc;

use super::builtins::{Builtin, Group, Run};
use super::object::{Queryable, Saved};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::report::layout::Block;
use crate::report::rows::Rows;
use crate::report::{Item, Page, svg, table};
use crate::value::{CrossTable, List, Value};

pub(crate) static FUNCTIONS: &[Builtin] = &[Builtin {
    name: "grid",
    parameters: &["table", "rows", "columns", "cell"],
    summary: "A two-way table of three fields, to show or to save.",
    example: r#"grid([{ a: 1, b: 2, c: 3 }], rows: "a", columns: "b", cell: "c")"#,
    run: Run::Pure(|a| {
        let table = Arc::new(CrossTable::new(a)?);
        Ok(Value::queryable(GridObject { records: table.records(a)?, table }))
    }),
}];

struct GridObject {
    table: Arc<CrossTable>,
    /// Its cells, as JSON has them.
    records: List,
}

impl Queryable for GridObject {
    fn noun(&self) -> &'static str {
        "a grid"
    }

    fn title(&self) -> String {
        format!("grid of {}", self.table.title())
    }

    fn contents(&self) -> Option<&List> {
        Some(&self.records)
    }

    fn queries(&self) -> &'static [&'static Group] {
        &[]
    }

    fn page(&self, _: &Value, _: &Budget) -> Result<Page> {
        let table = self.table.clone();
        let names = [("rows", &table.rows.field), ("columns", &table.columns.field), ("cell", &table.cell)];
        let entries = names.map(|(key, name)| (key, Value::text(name))).into_iter();
        let entries = entries.chain([("cells", self.records.clone().into())]);
        Ok(Page {
            tag: "grid",
            file_entry: None,
            entries: entries.map(|(key, value)| (key, Item::Plain(value))).collect(),
            layout: Box::new(move |_| vec![Block::Table(table::of_cross_table(&table))]),
        })
    }

    fn rows(&self, _: &Value, _: &Budget) -> Saved<Rows> {
        Ok(Some(Rows::of_cross_table(self.table.clone())))
    }

    fn picture(&self, _: &Value, budget: &Budget) -> Saved<String> {
        svg::heat_map(&self.table, budget).map(Some)
    }
}
