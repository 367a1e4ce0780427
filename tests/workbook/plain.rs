//! A table as a plain sheet.

use std::path::Path;

use libtest_mimic::Failed;
use serde_json::json;

use super::package::{self, Cells};

pub const NAME: &str = "table.xlsx";

const TABLE: &str = r#"[
  { name: "=1+1", size: 1/4, fair: true },
  { name: "007", size: -3, fair: false },
  { name: " <b>&Játékos ", size: 100000000000000000000, fair: [1, 2] },
  { name: "large", size: 1.5e308, fair: 2e308 },
]"#;

/// Gives the cells that the file should have.
pub fn save(folder: &Path) -> Result<Cells, Failed> {
    super::run(folder, &format!("save {TABLE} to {NAME:?}\nshow 0"), 0)?;
    let cells = json!({
        "A1": "name", "B1": "size", "C1": "fair",
        "A2": "=1+1", "B2": 0.25, "C2": true,
        "A3": "007", "B3": -3, "C3": false,
        "A4": " <b>&Játékos ", "B4": 1e20, "C4": "[1, 2]",
        "A5": "large", "B5": 1.5e308, "C5": format!("2{}", "0".repeat(308)),
    });
    Ok(Cells(serde_json::from_value(cells)?))
}

pub fn holds_its_cells() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let expected = save(folder.path())?;
    assert_eq!(package::cells(&folder.path().join(NAME))?, expected);
    Ok(())
}
