//! The faces that a script picks out to count, reroll or explode on.

use foldhash::HashSet;

use crate::budget::Budget;
use crate::value::face::{self, Face};
use crate::value::{Fault, List, Value};

pub(super) enum Chosen {
    Range(i64, i64),
    Listed(HashSet<Face>),
}

impl Chosen {
    /// `examples` has a face of each kind that the dice can show. One of another kind is a mistake.
    pub fn new(faces: &List, examples: &[Value], budget: &Budget) -> Result<Self, Fault> {
        let check = |face: &Value| {
            face::admit(face, budget)?;
            match examples {
                [example, ..] if examples.iter().all(|example| example.kind() != face.kind()) => {
                    let message = format!("each face here is {}, not {}", example.kind(), face.kind());
                    // A list is read as several faces, so a face that is a list needs another round it.
                    let help = match example {
                        Value::List(_)
                            if faces.len() > 1 && faces.iter().all(|it| it.as_list().is_none()) =>
                        {
                            format!(
                                "put the face in a list of faces: `[{}]`",
                                Value::List(faces.clone()).brief()
                            )
                        }
                        Value::List(_) => format!("name a list of faces, such as `[{}]`", example.brief()),
                        _ => format!("name a face such as `{}`", example.brief()),
                    };
                    Err(Fault::wrong_type(message, help))
                }
                _ => Ok(()),
            }
        };
        if let Some((first, last)) = faces.as_range() {
            return check(&first.into()).map(|()| Self::Range(first, last));
        }
        budget.reserve(3 * faces.len() * size_of::<Face>())?;
        let checked = faces.iter().enumerate().map(|(step, face)| {
            budget.check_at(step)?;
            check(&face).map(|()| Face(face))
        });
        Ok(Self::Listed(checked.collect::<Result<_, Fault>>()?))
    }

    pub fn only(face: Value) -> Self {
        Self::Listed(HashSet::from_iter([Face(face)]))
    }

    pub fn has(&self, face: &Value) -> bool {
        match self {
            Self::Range(first, last) => face.as_i64().is_some_and(|face| (*first..=*last).contains(&face)),
            Self::Listed(faces) => faces.contains(&Face(face.clone())),
        }
    }
}
