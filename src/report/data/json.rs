//! Any shown value as a JSON file. Unlike `--json`, which keeps fractions exact, it writes plain numbers.

use crate::budget::{Budget, Buffer};
use crate::report::grid::Cell;
use crate::report::{Chart, Item, Settings, Sheet, Survey};
use crate::value::{Estimate, Fault, List, Listing, Number, Value};

type Written = Result<(), Fault>;

pub(crate) fn json(item: &Item, budget: &Budget) -> Result<Vec<u8>, Fault> {
    let mut writer = Writer { draft: Buffer { bytes: vec![], budget }, steps: 0 };
    writer.item(item)?;
    writer.draft.put("\n")?;
    Ok(writer.draft.bytes)
}

struct Writer<'a> {
    draft: Buffer<'a>,
    steps: usize,
}

impl Writer<'_> {
    fn item(&mut self, item: &Item) -> Written {
        match item {
            Item::Plain(value) => self.value(value),
            Item::List(_, items) => self.array(items, true, Self::item),
            Item::Record(record, items) => self.object(|this| {
                record.fields().iter().zip(items).try_for_each(|(field, item)| this.key(field)?.item(item))
            }),
            Item::Distribution(chart) => self.chart(chart),
            Item::Game(game) => self.game(game),
            Item::Play(sheet) => self.play(sheet),
            Item::Simulation(survey) => self.simulation(survey),
        }
    }

    fn value(&mut self, value: &Value) -> Written {
        match value {
            Value::Number(number) => self.number(number),
            Value::List(list) => self.list(list),
            Value::Record(record) => {
                self.object(|this| record.iter().try_for_each(|(field, value)| this.key(field)?.value(value)))
            }
            Value::Teleporter(jump) => self.object(|this| {
                this.key("from")?.number(&jump.item.from)?;
                this.key("to")?.number(&jump.item.to)
            }),
            other => self.cell(&Cell::of(other)),
        }
    }

    fn list(&mut self, list: &List) -> Written {
        let is_table = matches!(list.iter().next(), Some(Value::Record(_)));
        self.array(list.iter(), is_table, |this, value| this.value(&value))
    }

    fn number(&mut self, number: &Number) -> Written {
        let Number::Estimate(estimate) = number else { return self.cell(&Cell::number(number)) };
        self.object(|this| {
            this.key("value")?.float(estimate.value)?;
            this.key("margin")?.float(estimate.margin)
        })
    }

    fn float(&mut self, float: f64) -> Written {
        self.number(&Number::Approximate(float))
    }

    fn cell(&mut self, cell: &Cell) -> Written {
        match cell {
            Cell::Empty => self.draft.put("null"),
            Cell::Number(number) => self.draft.number(number),
            Cell::Truth(truth) => self.draft.put(if *truth { "true" } else { "false" }),
            Cell::Text(text) => self.text(text),
        }
    }

    fn chart(&mut self, chart: &Chart) -> Written {
        let listing = &chart.listing;
        self.object(|this| {
            this.key("chances")?.array(0..listing.chances.list().len(), true, |this, index| {
                this.object(|this| this.chance(listing, index))
            })?;
            if let Some(tail) = &listing.tail {
                this.key("tail")?.object(|this| {
                    this.key("from")?.number(&tail.from.into())?;
                    this.key("chance")?.number(&tail.chance)
                })?;
            }
            if let Some(seed) = listing.seed {
                this.key("games")?.number(listing.chances.total())?;
                this.key("seed")?.number(&seed.into())?;
            }
            chart.summary.iter().try_for_each(|(name, value)| this.key(name)?.value(value))
        })
    }

    fn chance(&mut self, listing: &Listing, index: usize) -> Written {
        let chances = &listing.chances;
        self.key("outcome")?.value(&chances.list().at(index))?;
        let Some(Estimate { value, margin }) = listing.estimate_at(index) else {
            return self.key("chance")?.number(&chances.chance_at(index)?);
        };
        self.key("chance")?.float(value)?;
        self.key("margin")?.float(margin)?;
        self.key("games")?.number(chances.weight(index))
    }

    fn game(&mut self, game: &Settings) -> Written {
        self.object(|this| {
            this.key("kind")?.text(game.keyword)?;
            this.key("name")?.text(&game.name)?;
            this.key("settings")?.object(|this| {
                game.settings.iter().try_for_each(|(name, _, item)| this.key(name)?.item(item))
            })
        })
    }

    fn play(&mut self, sheet: &Sheet) -> Written {
        self.object(|this| {
            this.key("players")?.array(&sheet.players, false, |this, name| this.text(name))?;
            sheet.facts.iter().try_for_each(|(name, value)| this.key(name)?.value(value))?;
            this.key("log")?.list(&sheet.log)
        })
    }

    fn simulation(&mut self, survey: &Survey) -> Written {
        self.object(|this| {
            this.key("games")?.number(&survey.games.into())?;
            this.key("seed")?.number(&survey.seed.into())?;
            survey.charts.iter().try_for_each(|(name, chart)| this.key(name)?.chart(chart))
        })
    }

    /// If `tall`, each item has a line of its own, so that a changed row is one changed line.
    fn array<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        tall: bool,
        mut write: impl FnMut(&mut Self, T) -> Written,
    ) -> Written {
        let (line_end, between) = if tall { ("\n", ",\n") } else { ("", ",") };
        self.draft.put("[")?;
        for (index, item) in items.into_iter().enumerate() {
            self.steps += 1;
            self.draft.budget.check_at(self.steps)?;
            self.draft.put(if index == 0 { line_end } else { between })?;
            write(self, item)?;
        }
        self.draft.put(line_end)?;
        self.draft.put("]")
    }

    fn object(&mut self, entries: impl FnOnce(&mut Self) -> Written) -> Written {
        self.draft.put("{")?;
        entries(self)?;
        self.draft.put("}")
    }

    fn key(&mut self, name: &str) -> Result<&mut Self, Fault> {
        if self.draft.bytes.last() != Some(&b'{') {
            self.draft.put(",")?;
        }
        self.text(name)?;
        self.draft.put(":")?;
        Ok(self)
    }

    fn text(&mut self, text: &str) -> Written {
        self.draft.budget.grow(&mut self.draft.bytes, text.len() + 2)?;
        serde_json::to_writer(&mut self.draft.bytes, text).expect("writing to memory cannot fail");
        Ok(())
    }
}
