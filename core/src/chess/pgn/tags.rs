//! What PGN's tags, result markers and comment commands mean.

use std::borrow::Cow;

use crate::chess::CHESS960;
use crate::game::{Colour, Setup};
use crate::record::{MATE, Notes, headers, quote};

const KNOWN: [&str; 14] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "WhiteElo",
    "BlackElo",
    "UTCDate",
    "TimeControl",
    "Termination",
    "Variant",
    "FEN",
];

/// Words of a `Termination` tag and the endings that they name. The first that occurs counts.
const ENDINGS: [(&str, &str); 16] = [
    ("time", "time"),
    ("abandon", "abandoned"),
    ("disconnect", "abandoned"),
    ("stalled", "abandoned"),
    ("resign", "resignation"),
    ("checkmate", "checkmate"),
    ("stalemate", "stalemate"),
    ("repetition", "repetition"),
    ("agreement", "agreement"),
    ("insufficient", "insufficient-material"),
    ("50", "fifty-moves"),
    ("fifty", "fifty-moves"),
    ("infraction", "foul"),
    ("illegal", "foul"),
    ("adjudicat", "adjudication"),
    ("unterminated", "interrupted"),
];

fn slot(name: &str) -> Option<usize> {
    KNOWN.iter().position(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_known(name: &str) -> bool {
    slot(name).is_some()
}

#[derive(Default)]
pub struct Tags<'a>([Option<Cow<'a, str>>; KNOWN.len()]);

impl<'a> Tags<'a> {
    pub fn set(&mut self, name: &str, value: Cow<'a, str>) {
        if let Some(slot) = slot(name) {
            self.0[slot] = Some(value);
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0[slot(name)?].as_deref()
    }

    pub fn setup(&self) -> Result<Setup, String> {
        let variant = self.get("Variant").unwrap_or_default();
        let rules = match variant.to_lowercase().replace([' ', '-', '_', '?'], "").as_str() {
            "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => None,
            "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
            | "frc" | "freestyle" | "wild/fr" => Some(CHESS960.into()),
            _ => return Err(format!("the variant {} is not chess", quote(variant))),
        };
        Ok(Setup { start: self.get("FEN").and_then(headers::text), rules, size: None })
    }

    pub fn describe(&self, notes: &mut Notes) {
        let text = |name| self.get(name).and_then(headers::text);
        notes.players = ["Black", "White"].map(text);
        notes.ratings =
            ["BlackElo", "WhiteElo"].map(|name| self.get(name).and_then(headers::rating));
        notes.date =
            ["Date", "UTCDate"].into_iter().find_map(|name| headers::date(self.get(name)?));
        notes.time_control = text("TimeControl");
        notes.event = text("Event");
        notes.site = text("Site");
        notes.ending = self.get("Termination").and_then(ending).map(String::from);
    }
}

fn ending(termination: &str) -> Option<&'static str> {
    // chess.com puts the winner's name first, and a name can hold any word.
    let cause = termination.rsplit(" won ").next()?.to_lowercase();
    ENDINGS.iter().find(|(word, _)| cause.contains(word)).map(|&(_, ending)| ending)
}

/// The winner that a result marker names: `Some(None)` for `*`, and `None` for any other word.
pub fn result(word: &str) -> Option<Option<&'static str>> {
    if matches!(word, "*" | "1/2" | "½") {
        return Some((word != "*").then_some("draw"));
    }
    if !word.starts_with(['0', '1', '½']) || word.ends_with('.') {
        return None;
    }
    let (white, black) = word.split_once(['-', '‐', '‑', '–', '—', '−', ':'])?;
    match (white.trim(), black.trim()) {
        ("1", "0") => Some(Some("white")),
        ("0", "1") => Some(Some("black")),
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => Some(Some("draw")),
        _ => None,
    }
}

/// Takes clocks and evaluations out of the comment on the latest move, and keeps the rest as text.
pub fn read_comment(comment: &str, plies: usize, mover: Colour, notes: &mut Notes) {
    let mut rest = comment.trim_ascii();
    // Most comments in most files are a clock and nothing more.
    if let Some(clock) =
        rest.strip_prefix("[%clk").and_then(|rest| headers::seconds(rest.strip_suffix(']')?))
    {
        return notes.clocks.set(plies, Some(clock));
    }
    let mut prose = String::new();
    while let Some((before, command, after)) = split_command(rest) {
        prose.push_str(before);
        let (name, value) = command.split_at(command.find([' ', '\n']).unwrap_or(0));
        match name {
            "clk" => notes.clocks.set(plies, headers::seconds(value)),
            "emt" => notes.times.set(plies, headers::seconds(value)),
            "eval" => notes.evals.set(plies, centipawns(value)),
            _ => prose.extend(["[%", command, "] "]),
        }
        rest = after.trim_start();
    }
    prose.push_str(rest);
    // Match runners write "+0.35/12 0.5s", for the side that moved.
    if let Some((score, depth)) = prose.split_once('/')
        && score.starts_with(['+', '-', '0'])
        && score.contains(['.', 'M'])
        && depth.starts_with(|c: char| c.is_ascii_digit())
    {
        let sign = if mover == Colour::White { 1.0 } else { -1.0 };
        notes.evals.set(plies, centipawns(score).map(|score| sign * score));
    }
    notes.comments.append(plies, prose.trim());
}

fn split_command(text: &str) -> Option<(&str, &str, &str)> {
    let bytes = text.as_bytes();
    let open = bytes.windows(2).position(|pair| pair == b"[%")?;
    let close = open + bytes[open..].iter().position(|&byte| byte == b']')?;
    Some((&text[..open], &text[open + 2..close], &text[close + 1..]))
}

/// Reads pawns ("0.17", "0.17,20" with a depth) or a mate ("#-3", "-M3").
fn centipawns(score: &str) -> Option<f32> {
    let score = score.split(',').next()?;
    if !score.contains(['#', 'M']) {
        return headers::number(score).map(|pawns| (100.0 * pawns).round());
    }
    let moves = headers::number(&score.replace(['#', 'M'], ""))?;
    Some(MATE.copysign(moves) - moves)
}
