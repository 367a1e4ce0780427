//! The operands of instructions.

use std::sync::Arc;

use super::bags::Listing;
use super::types::{ItemType, ScalarType, Type};
use crate::value::{Fault, List, Value};

/// A value that takes no instruction to work out. It reads its variables when the instruction that holds it runs.
#[derive(Clone)]
pub(crate) enum Atom {
    Constant(Value),
    Read(Arc<Lvalue>),
    /// Not all of the items are constants.
    List(Arc<[Atom]>),
    /// The first and the last of a range of whole numbers.
    Range(Arc<[Atom; 2]>),
    /// The first operand has the type of a bag.
    Listed(Listing, Arc<[Atom]>),
}

/// A variable, a local or a temporary, or an item of one.
pub(crate) struct Lvalue {
    pub root: Root,
    /// The offsets, from 0, that lead to the item. For an `each` variable the first is the seat.
    pub path: Vec<usize>,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// By its index among the `shared` and `each` variables.
    Variable(usize),
    /// By the engine's number for it. It is never read, and is written only by `Earn`.
    Tally(usize),
    Local(usize),
    /// It is set only once.
    Temporary(usize),
    /// The number of the choice of arguments of the move that is being made.
    Choice,
}

impl Lvalue {
    pub fn whole(root: Root, ty: Type) -> Arc<Self> {
        Arc::new(Self { root, path: vec![], ty })
    }

    /// The item at `offset` of a list.
    pub fn item(&self, offset: usize) -> Arc<Self> {
        let Type::List(items) = &self.ty else { unreachable!("only a list has items") };
        Arc::new(Self {
            root: self.root,
            path: [&self.path[..], &[offset]].concat(),
            ty: items[offset].clone(),
        })
    }
}

impl From<i64> for Atom {
    fn from(whole: i64) -> Self {
        Self::Constant(whole.into())
    }
}

impl Atom {
    pub fn read(root: Root, ty: Type) -> Self {
        Self::Read(Lvalue::whole(root, ty))
    }

    pub fn list(items: Vec<Atom>) -> Result<Self, Fault> {
        match items.iter().map(|item| item.as_constant().cloned()).collect() {
            Some(values) => Ok(Self::Constant(List::new(values)?.into())),
            None => Ok(Self::List(items.into())),
        }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub fn is_constant(&self) -> bool {
        self.as_constant().is_some()
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_constant()?.as_i64()
    }

    /// Its type, if that is a scalar.
    pub fn scalar(&self) -> Option<ScalarType> {
        match self {
            Self::Constant(value) => ScalarType::of(value),
            Self::Read(lvalue) if let Type::Scalar(scalar) = lvalue.ty => Some(scalar),
            _ => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.scalar() == Some(ScalarType::Whole)
    }

    /// The type of its items, if it has that of a bag.
    pub fn bag(&self) -> Option<ItemType> {
        match self {
            Self::Constant(Value::Bag(bag)) => ItemType::of(bag),
            Self::Read(lvalue) if let Type::Bag(items) = lvalue.ty => Some(items),
            _ => None,
        }
    }

    /// The bag that it is, or whose ascending list it is.
    pub fn as_bag(&self) -> Option<&Atom> {
        match self {
            Self::Listed(Listing::Items, operands) => Some(&operands[0]),
            _ => self.bag().map(|_| self),
        }
    }

    /// What covers the items of the bags in it, as far as its type tells.
    pub fn bag_items(&self) -> Option<ItemType> {
        match self {
            Self::Constant(value) => Type::of(value).bag_items(),
            Self::Read(lvalue) => lvalue.ty.bag_items(),
            Self::List(items) => items.iter().filter_map(Self::bag_items).reduce(ItemType::join),
            Self::Range(_) | Self::Listed(..) => None,
        }
    }

    /// If it is a list whose length is known.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Read(lvalue) if let Type::List(items) = &lvalue.ty => Some(items.len()),
            _ => self.as_constant()?.as_list().map(List::len),
        }
    }

    /// The item at `offset`, from 0, of a list whose length is known.
    pub fn item(&self, offset: usize) -> Atom {
        match self {
            Self::Constant(Value::List(list)) => Self::Constant(list.at(offset)),
            Self::Read(lvalue) => Self::Read(lvalue.item(offset)),
            Self::List(items) => items[offset].clone(),
            _ => unreachable!("the length is known"),
        }
    }

    /// The items of a list whose length is known, and else none.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = Atom> {
        (0..self.length().unwrap_or_default()).map(|offset| self.item(offset))
    }

    /// Whether its value is known to have the type `ty`.
    pub fn has_type(&self, ty: &Type) -> bool {
        match (self, ty) {
            (_, Type::Any) => true,
            (Self::Read(lvalue), _) => lvalue.ty.is_within(ty),
            (_, Type::Bag(_)) => self.bag().is_some_and(|items| Type::Bag(items).is_within(ty)),
            (_, Type::Scalar(scalar)) => self.scalar() == Some(*scalar),
            (_, Type::List(types)) => {
                self.length() == Some(types.len())
                    && self.items().zip(types.iter()).all(|(item, ty)| item.has_type(ty))
            }
        }
    }

    /// Its type, if no part of it is a constant or of a kind that is known only in play.
    pub fn stored_type(&self) -> Option<Type> {
        match self {
            Self::Read(lvalue) if lvalue.ty != Type::Any => Some(lvalue.ty.clone()),
            Self::List(items) => items.iter().map(Self::stored_type).collect::<Option<_>>().map(Type::List),
            _ => None,
        }
    }

    pub fn reads(&self, root: Root) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Read(lvalue) => lvalue.root == root,
            Self::List(items) | Self::Listed(_, items) => items.iter().any(|item| item.reads(root)),
            Self::Range(ends) => ends.iter().any(|end| end.reads(root)),
        }
    }

    /// A value of the same type, if that is known.
    pub fn sample(&self) -> Option<Value> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Read(lvalue) => lvalue.ty.sample(),
            Self::List(items) => {
                List::new(items.iter().map(Self::sample).collect::<Option<_>>()?).ok().map(Value::from)
            }
            Self::Range(_) | Self::Listed(..) => None,
        }
    }
}
