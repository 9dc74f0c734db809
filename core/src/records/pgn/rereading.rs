//! Finds the language of a game that English piece letters do not make legal.

use super::attempts;
use super::languages::{LANGUAGES, Language};
use super::movetext::{Attempt, Options, faults};
use crate::records::{Fault, Reading};

pub fn in_any_language(text: &str, english: Attempt, whole: bool) -> Reading {
    let span = english.span.clone();
    let read = |language: &'static Language| {
        let options = Options { whole, language: Some(language) };
        let [mut attempt] = attempts(&text[span.clone()], options).try_into().ok()?;
        faults(&mut attempt.reading).iter_mut().for_each(|fault| fault.line += span.start);
        // A move or two can fit a language by chance.
        let is_likely = attempt.reading.is_ok() || attempt.plies > english.plies + 2;
        is_likely.then_some((language.name, attempt))
    };
    let mut others: Vec<_> = LANGUAGES.iter().filter_map(read).collect();
    let best = others.iter().map(|(_, attempt)| merit(attempt)).max().unwrap_or_default();
    if best <= merit(&english) {
        return english.reading;
    }
    others.retain(|(_, attempt)| merit(attempt) == best);
    // Main lines can agree where variations tell the languages apart.
    others.sort_by_key(|(_, it)| it.reading.as_ref().map_or(0, |it| it.notes.losses.len()));
    let (name, first) = others.remove(0);
    let record = first.reading.map_err(|Fault { line, reason }| Fault {
        line,
        reason: format!("{reason}, with piece letters read as {name}"),
    })?;
    let differs = |other: &Attempt| other.reading.as_ref().is_ok_and(|it| it.moves != record.moves);
    match others.iter().find(|(_, other)| differs(other)) {
        Some((other, _)) => Err(Fault {
            line: span.start,
            reason: format!(
                "the piece letters make one legal game in {name} and another in {other}: \
                 write them in English"
            ),
        }),
        None => Ok(record),
    }
}

/// The whole game legal, then all but its last move, then as many moves as can be played.
fn merit(attempt: &Attempt) -> (bool, bool, usize) {
    let is_kept = attempt.reading.is_ok();
    (is_kept && attempt.error.is_none(), is_kept, attempt.plies)
}
