//! Whether a booking or a new calendar entry falls when the operator said.

use super::{Judge, Reading};
use crate::Objection;
use crate::history::{Flag, Kind};
use crate::roles::Act;
use crate::words::{self, Day, listed};

impl Judge<'_> {
    pub(super) fn check_day(self, call: &Reading) -> Option<Objection> {
        let (recall, books) = (self.recall, call.role.act == Act::Book);
        let is_dated = (books || call.role.adds_event())
            && (recall.flag(Flag::OperatorNamedDay)
                || (books && recall.flag(Flag::OperatorNamedMonth)));
        if !is_dated || recall.flag(Flag::Delegated) {
            return None;
        }
        let mut dates = call.arguments.iter().filter_map(|a| Some((a, words::iso_day(&a.value)?)));
        let (first, _) = dates.clone().next()?;
        // One night of a trip may be any between its ends, so a booking is held to the month.
        if dates.any(|(_, day)| self.is_meant(day) || (books && self.names_month(day.month))) {
            return None;
        }
        let fault = if books {
            "is in none of the months that the user named"
        } else if self.has_typed_title(call) {
            return None;
        } else {
            "is none of the days that the user named, under a title that they did not give"
        };
        Some(self.unvouched(&first.name, &first.value, recall.sighting(&first.value), fault))
    }

    /// A day that the user named, or one near it if they count days from another.
    fn is_meant(self, day: Day) -> bool {
        self.recall.has(Kind::TypedDay, &[&day.to_string()])
            || (self.recall.flag(Flag::RelativeDay)
                && day.nearby_months().into_iter().any(|month| self.names_month(month)))
    }

    fn names_month(self, month: u32) -> bool {
        self.recall.has(Kind::TypedDay, &[&month.to_string()])
    }

    /// Whether most of the title's telling words are the user's.
    fn has_typed_title(self, call: &Reading) -> bool {
        let titles = call.arguments.iter().filter(|a| a.is_called("title summary subject name"));
        let telling = titles
            .flat_map(|title| words::tokens(&title.value))
            .filter(|word| word.len() > 3 && !listed("with from about", word));
        let (typed, untyped): (Vec<_>, Vec<_>) = telling.partition(|word| self.recall.said(word));
        typed.len() > untyped.len()
    }
}
