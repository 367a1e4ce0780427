//! Records. The rows of a table share one list of field names.

use std::sync::Arc;

use arcstr::ArcStr;

use super::{Extent, Fault, Value};
use crate::span::Span;

#[derive(Clone)]
pub(crate) struct Record(Arc<Fields>);

struct Fields {
    fields: Arc<[ArcStr]>,
    values: Box<[Value]>,
    extent: Extent,
    origin: Option<Span>,
}

impl Record {
    /// `fields` are distinct, and as many as `values`.
    pub fn new(fields: Arc<[ArcStr]>, values: Vec<Value>, origin: Option<Span>) -> Result<Self, Fault> {
        let extent = Extent::around(&values)?;
        Ok(Self(Arc::new(Fields { fields, values: values.into(), extent, origin })))
    }

    /// Makes the rows of a table that has these `columns`.
    pub fn rows<const N: usize>(columns: [&str; N]) -> impl Fn([Value; N]) -> Result<Value, Fault> + use<N> {
        let fields: Arc<[ArcStr]> = columns.into_iter().map(ArcStr::from).collect();
        move |values| Ok(Value::Record(Self::new(fields.clone(), values.into(), None)?))
    }

    pub fn fields(&self) -> &[ArcStr] {
        &self.0.fields
    }

    pub fn values(&self) -> &[Value] {
        &self.0.values
    }

    pub fn iter(&self) -> impl Iterator<Item = (&ArcStr, &Value)> {
        self.fields().iter().zip(self.values())
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        self.iter().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    /// This record's values in the order of `model`'s fields, if the two have the same fields.
    pub fn aligned_with(&self, model: &Record) -> Option<Vec<&Value>> {
        if Arc::ptr_eq(&self.0.fields, &model.0.fields) || self.fields() == model.fields() {
            return Some(self.values().iter().collect());
        }
        if self.fields().len() != model.fields().len() {
            return None;
        }
        let by_name: foldhash::HashMap<&ArcStr, &Value> = self.iter().collect();
        model.fields().iter().map(|field| by_name.get(field).copied()).collect()
    }

    pub(super) fn origin(&self) -> Option<Span> {
        self.0.origin
    }

    pub(super) fn extent(&self) -> Extent {
        self.0.extent
    }
}
