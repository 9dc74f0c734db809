//! One PGN game in the making: its tags, then its main line, word by word.

use shakmaty::Position;

use super::tags::{self, Tags};
use crate::chess::Chess;
use crate::game::Game;
use crate::record::{MAX_PLIES, Notes, Record, quote, too_long};

const MAX_VARIATION_DEPTH: usize = 500;

/// A fault and its offset in the text.
pub type Flaw = (usize, String);

#[derive(Default)]
pub struct Draft<'a> {
    pub tags: Tags<'a>,
    /// Where the game's latest token began.
    pub at: usize,
    pub has_movetext: bool,
    /// Set by the result marker.
    pub closed: bool,
    game: Option<Chess>,
    notes: Notes,
    depth: usize,
    numbering: Numbering,
    flaw: Option<Flaw>,
}

impl Draft<'_> {
    pub fn plies(&self) -> usize {
        self.game.as_ref().map_or(0, |game| game.history.len())
    }

    pub fn is_sound(&self) -> bool {
        self.flaw.is_none()
    }

    pub fn in_variation(&self) -> bool {
        self.depth > 0
    }

    /// Only the first fault is kept: the rest follow from it.
    pub fn fail(&mut self, reason: impl Into<String>) {
        self.flaw.get_or_insert_with(|| (self.at, reason.into()));
    }

    pub fn open_variation(&mut self) {
        self.depth += 1;
        if self.depth > MAX_VARIATION_DEPTH {
            self.fail(format!("variations nest deeper than the limit of {MAX_VARIATION_DEPTH}"));
        }
    }

    pub fn close_variation(&mut self) {
        match self.depth.checked_sub(1) {
            Some(depth) => self.depth = depth,
            None => self.fail("a ) closes no variation"),
        }
    }

    pub fn comment(&mut self, text: &str) {
        if let (0, Some(game)) = (self.depth, &self.game) {
            tags::read_comment(text, game.history.len(), !game.turn(), &mut self.notes);
        }
    }

    pub fn word(&mut self, word: &str) {
        self.has_movetext = true;
        if self.depth > 0 {
            return;
        }
        if !word.as_bytes()[0].is_ascii_alphabetic()
            && let Some(winner) = tags::result(word)
        {
            self.notes.winner = winner.map(String::from);
            self.closed = true;
        } else if self.is_sound()
            && let Err(reason) = self.play(word)
        {
            self.fail(reason);
        }
    }

    fn play(&mut self, word: &str) -> Result<(), String> {
        let game = match &mut self.game {
            Some(game) => game,
            none => none.insert(Chess::new(&self.tags.setup()?)?),
        };
        let number = game.now.fullmoves().get();
        if let Some(written) = move_number(word) {
            return self.numbering.check(written, number, game.setup.start.is_some());
        }
        match game.parse_move(word) {
            Ok(_) if game.history.len() == MAX_PLIES => return Err(too_long()),
            Ok(mv) => game.play(mv),
            Err(_) if matches!(word, "--" | "Z0" | "0000" | "@@@@") => {
                return Err(format!("a null move in the main line at move {number}"));
            }
            Err(_) if is_annotation(word) => {}
            Err(error) => {
                return Err(format!("{} move {} at move {number}", error.name(), quote(word)));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record, Flaw> {
        if self.depth > 0 {
            self.fail("a variation is never closed");
        } else if !self.closed && self.plies() == 0 {
            self.fail("the game stops before its first move");
        }
        let tagged =
            self.tags.get("Result").and_then(|result| tags::result(result.trim())).flatten();
        match (tagged, &self.notes.winner) {
            (Some(tagged), Some(marked)) if tagged != marked => {
                self.fail("the Result tag and the result after the moves disagree");
            }
            (Some(tagged), None) => self.notes.winner = Some(tagged.into()),
            _ => {}
        }
        if let Some(flaw) = self.flaw {
            return Err(flaw);
        }
        let game = match self.game {
            Some(game) => game,
            None => self
                .tags
                .setup()
                .and_then(|setup| Chess::new(&setup))
                .map_err(|reason| (self.at, reason))?,
        };
        self.tags.describe(&mut self.notes);
        Ok(Record::new(&game, self.notes))
    }
}

/// Reads "12", "12." and "12...".
pub fn move_number(word: &str) -> Option<u32> {
    if !matches!(word.as_bytes()[0], b'1'..=b'9') {
        return None;
    }
    let (digits, dots) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
    if dots.bytes().all(|byte| byte == b'.') || dots == "…" { digits.parse().ok() } else { None }
}

/// Glyphs such as `$14`, `!?`, `+/=` and `∞`, and the few words that follow a move.
fn is_annotation(word: &str) -> bool {
    let is_code = word.strip_prefix('$').is_some_and(|code| code.parse::<u8>().is_ok());
    let is_symbol = |c: char| !c.is_alphanumeric() && !c.is_control() && !"{}]\u{fffd}".contains(c);
    is_code
        || word.chars().all(is_symbol)
        || matches!(word, "e.p." | "e.p" | "ep" | "N" | "TN" | "\u{1a}")
}

/// Finds moves missing from a game whose remaining moves happen to be legal.
#[derive(Default)]
struct Numbering {
    /// How far the file's numbers run ahead of the position's. A set-up game may start anywhere.
    lead: Option<i64>,
    /// The latest number, if it was wrong, and its lead.
    wrong: Option<(u32, i64)>,
}

impl Numbering {
    /// One wrong number is a slip of the pen. A second that counts on from it is a gap.
    fn check(&mut self, written: u32, actual: u32, set_up: bool) -> Result<(), String> {
        let lead = i64::from(written) - i64::from(actual);
        let expected = *self.lead.get_or_insert(if set_up { lead } else { 0 });
        match self.wrong {
            Some((first, earlier_lead)) if earlier_lead == lead && first < written => {
                return Err(format!("moves are missing or repeated: the numbers jump to {first}"));
            }
            _ => self.wrong = (lead != expected).then_some((written, lead)),
        }
        Ok(())
    }
}
