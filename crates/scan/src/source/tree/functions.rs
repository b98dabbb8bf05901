//! The parts of a function, and which argument of a call goes to which parameter.

use super::{Item, Kind, Language};

/// Where a parameter stands in its list.
#[derive(Clone, Copy)]
pub struct Slot<'m> {
    pub parameter: Item<'m>,
    pub position: usize,
    /// It is one entry of an object, as in `({ path }) =>`.
    pub is_unpacked: bool,
}

impl<'m> Item<'m> {
    /// A function's own name, or that of the variable or key which holds it.
    pub fn function_name(self) -> &'m str {
        let own = Some(self.name()).filter(|name| !name.is_empty());
        own.or(self.parent().map(Self::name)).unwrap_or_default()
    }

    /// The block of a function, a class or a case.
    pub fn body(self) -> Option<Self> {
        self.children().last()
    }

    pub fn docstring(self) -> Option<Self> {
        self.body()?.child(0).filter(|first| first.is(Kind::Text))
    }

    /// A function's own `return` values.
    pub fn returns(self) -> impl DoubleEndedIterator<Item = Self> {
        let own = move |item: &Self| item.inside(Kind::Function) == Some(self);
        self.all_of(Kind::Return).filter(own).filter_map(Self::value)
    }

    pub fn decorators(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is(Kind::Decorator)).filter_map(Self::value)
    }

    /// A parameter's type, as written.
    pub fn declared_type(self) -> Option<&'m str> {
        self.children().find(|child| child.is(Kind::Type)).map(Self::name)
    }

    /// A function's parameters, without Python's `self` or `cls`.
    pub fn slots(self) -> Vec<Slot<'m>> {
        let parameters = self.children().filter(|child| child.is(Kind::Param));
        if self.module.language == Language::Python {
            let given = parameters.skip_while(|first| matches!(first.name(), "self" | "cls"));
            let slot = |(position, parameter)| Slot { parameter, position, is_unpacked: false };
            return given.enumerate().map(slot).collect();
        }
        // The tree lists the names that a pattern binds as parameters; the brackets tell them apart.
        let (mut read, mut depth, mut position) = (self.span().start, 0_usize, 0);
        let slot = |parameter: Self| {
            let before = self.module.text.get(read..parameter.span().start).unwrap_or_default();
            for c in before.replace("=>", "").chars() {
                match c {
                    '(' | '{' | '[' | '<' => depth += 1,
                    ')' | '}' | ']' | '>' => depth = depth.saturating_sub(1),
                    ',' if depth == 1 => position += 1,
                    _ => {}
                }
            }
            read = parameter.span().start;
            Slot { parameter, position, is_unpacked: depth > 1 }
        };
        parameters.map(slot).collect()
    }

    /// What this call gives to `parameter`, by its name or by its place.
    pub fn argument_for(self, parameter: Self) -> Option<Self> {
        let slot =
            parameter.parent()?.slots().into_iter().find(|slot| slot.parameter == parameter)?;
        self.field(&[parameter.name()]).or(self.arguments().nth(slot.position))
    }
}
