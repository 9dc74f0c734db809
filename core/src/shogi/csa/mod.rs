//! Reads CSA records, versions 1 to 3, and floodgate's comments in them.

mod ending;
mod start;

pub use ending::verdict;
use memchr::memchr_iter;
use rsshogi::board::PositionState;
use rsshogi::types::{self, Color, PieceType};
use start::{Start, piece_type, side, square};

use super::sketch::Sketch;
use super::{Shogi, pack};
use crate::game::{Game, Move, Setup};
use crate::record::{Fault, MAX_PLIES, Notes, Reading, Record, headers, quote, too_long};

pub fn read(text: &str) -> Vec<Reading> {
    let mut games = Vec::new();
    let mut draft = Draft::default();
    let mut start = 0;
    for (number, end) in memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).enumerate() {
        let line = text[start..end].trim_ascii();
        start = end + 1;
        let line = if line.is_ascii() { line } else { line.trim() };
        // Files that were joined have no "/" between them.
        if line == "/" || draft.past_header && opens_header(line) {
            games.extend(std::mem::take(&mut draft).finish());
        }
        if line != "/" && !line.is_empty() {
            draft.read_line(number, line);
        }
    }
    games.extend(draft.finish());
    games
}

fn opens_header(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'V', b'0'..=b'9', ..] | [b'N', b'+' | b'-', ..] | [b'P', b'I' | b'1', ..]
    )
}

#[derive(Default)]
struct Draft {
    /// The latest line that was part of the record.
    line: Option<usize>,
    past_header: bool,
    start: Start,
    /// The game waits at its start, while the sketch follows the moves.
    game: Option<(Shogi, Sketch)>,
    notes: Notes,
    ended: bool,
    /// An illegal move: a loss if it is the last, and a broken record if it is not.
    foul: Option<Fault>,
    fault: Option<Fault>,
}

impl Draft {
    fn read_line(&mut self, number: usize, line: &str) {
        let read = match line.as_bytes() {
            [b'\'', ..] => return self.comment(&line[1..]),
            // Nearly every line is one bare move, which needs no splitting.
            [b'+' | b'-', b'0'..=b'9', _, _, _, _, _] if self.fault.is_none() => {
                self.past_header = true;
                self.play(number, line)
            }
            [b'V', b'0'..=b'9', ..] => Ok(()),
            [b'N', sign @ (b'+' | b'-'), ..] => {
                self.notes.players[usize::from(*sign == b'-')] = headers::text(&line[2..]);
                Ok(())
            }
            [b'$', ..] => {
                self.header(&line[1..]);
                Ok(())
            }
            [b'+' | b'-']
            | [b'+' | b'-', b'0'..=b'9' | b',', ..]
            | [b'P', b'I' | b'+' | b'-' | b'0'..=b'9', ..] => self.statements(number, line),
            // Prose may stand above and below a record, but not within it.
            _ if self.line.is_none() || self.ended => return,
            _ => self.statements(number, line),
        };
        self.line = Some(number);
        if let (Err(reason), None) = (read, &self.fault) {
            self.fault = Some(self.foul.take().unwrap_or(Fault { line: number, reason }));
        }
    }

    fn statements(&mut self, number: usize, line: &str) -> Result<(), String> {
        self.past_header |= line.starts_with(['+', '-', '%']);
        self.ended |= self.fault.is_some() && line.starts_with('%');
        if self.fault.is_some() {
            return Ok(());
        }
        let (line, comment) = line.split_once('\'').unwrap_or((line, ""));
        for statement in line.split(',').map(str::trim) {
            let unreadable = || format!("unreadable statement {}", quote(statement));
            match *statement.as_bytes() {
                [] => {}
                [b'P', ..] if self.game.is_none() => {
                    self.start.read(statement).ok_or_else(unreadable)?
                }
                [sign @ (b'+' | b'-')] if self.game.is_none() => _ = self.game(side(sign))?,
                [b'+' | b'-', ..] => self.play(number, statement)?,
                [b'T', ..] => {
                    let seconds = headers::seconds(&statement[1..]).ok_or_else(unreadable)?;
                    self.notes.times.set(self.annotated_ply(), Some(seconds));
                }
                [b'%', ..] => self.end(&statement[1..])?,
                _ => return Err(unreadable()),
            }
        }
        self.comment(comment);
        Ok(())
    }

    /// The game, which starts with `turn` to move if it has not started yet.
    fn game(&mut self, turn: Option<Color>) -> Result<&mut (Shogi, Sketch), String> {
        Ok(match &mut self.game {
            Some(game) => game,
            none => {
                let start = self.start.sfen(turn.unwrap_or(Color::BLACK))?;
                let game = Shogi::new(&Setup { start, ..Setup::default() })?;
                let sketch = Sketch::of(&game.now);
                none.insert((game, sketch))
            }
        })
    }

    fn caught_up((game, sketch): &mut (Shogi, Sketch)) -> &Shogi {
        if game.history.len() < sketch.moves.len() {
            sketch.catch_up(game);
        }
        game
    }

    /// The move that a time or comment now belongs to; 0 if none.
    fn annotated_ply(&self) -> usize {
        let game = self.game.as_ref().filter(|_| !self.ended && self.foul.is_none());
        game.map_or(0, |(_, sketch)| sketch.moves.len())
    }

    fn play(&mut self, line: usize, text: &str) -> Result<(), String> {
        if self.ended || self.foul.is_some() {
            return Err("the moves go on after the ending".into());
        }
        let (_, sketch) = self.game(side(text.as_bytes()[0]))?;
        let ply = sketch.moves.len() + 1;
        let reason = |kind| format!("{kind} move {} at ply {ply}", quote(text));
        let mv = parse_move(&sketch.state, text).map_err(reason)?;
        if ply > MAX_PLIES {
            return Err(too_long());
        } else if sketch.is_legal(mv) {
            sketch.play(mv);
        } else {
            self.foul = Some(Fault { line, reason: reason("illegal") });
        }
        Ok(())
    }

    fn end(&mut self, word: &str) -> Result<(), String> {
        if word == "MATTA" {
            return Err("a move is taken back (%MATTA)".into());
        }
        let (winner, ending) = verdict(word, Self::caught_up(self.game(None)?));
        (self.notes.winner, self.notes.ending) =
            (winner.map(String::from), ending.map(String::from));
        self.ended = true;
        Ok(())
    }

    fn header(&mut self, line: &str) {
        let (name, value) = line.split_once(':').unwrap_or_default();
        let numbers = |text: &str, by: &[char]| {
            text.split(by).map(headers::number).collect::<Option<Vec<_>>>()
        };
        let notes = &mut self.notes;
        match (name, numbers(value, &[':', '+']).as_deref()) {
            ("SITE", _) => notes.site = headers::text(value),
            ("START_TIME", _) => notes.date = headers::date(value),
            ("TIME_LIMIT", Some(&[hours, minutes, byoyomi])) => {
                notes.time_control =
                    Some(headers::time_control(3600.0 * hours + 60.0 * minutes, 0.0, byoyomi));
            }
            ("TIME" | "TIME+", Some(&[base, byoyomi, increment])) => {
                notes.time_control = Some(headers::time_control(base, increment, byoyomi));
            }
            ("EVENT", _) => {
                notes.event = headers::text(value);
                notes.time_control =
                    notes.time_control.take().or_else(|| floodgate_time_control(value));
            }
            _ => {}
        }
    }

    fn comment(&mut self, text: &str) {
        let ply = self.annotated_ply();
        if let Some(analysis) = text.strip_prefix("**") {
            self.notes.evals.set(ply, analysis.split_whitespace().next().and_then(headers::number));
        } else if let Some(comment) = text.strip_prefix('*') {
            self.notes.comments.append(ply, comment.trim());
        } else if let Some((name, value)) = text.split_once(':') {
            let rating = || value.rsplit(':').next().and_then(headers::rating);
            match name {
                "black_rate" => self.notes.ratings[0] = rating(),
                "white_rate" => self.notes.ratings[1] = rating(),
                "summary" => self.summary(value),
                _ => {}
            }
        }
    }

    /// floodgate's "cause:Black win:White lose", often the only record of a loss on time.
    fn summary(&mut self, summary: &str) {
        let [cause, black, _] = summary.split(':').collect::<Vec<_>>()[..] else { return };
        let winner = match black.rsplit(' ').next() {
            Some("win") => "black",
            Some("lose") => "white",
            Some("draw") => "draw",
            _ => return,
        };
        let ending = match cause {
            "time up" | "time_up" => Some("time"),
            "abnormal" => Some("abandoned"),
            "illegal move" | "illegal kachi" | "uchifuzume" | "oute_kaihimore" => Some("foul"),
            "oute_sennichite" => Some("perpetual-check"),
            "max_moves" => Some("move-limit"),
            _ => None,
        };
        self.notes.winner = Some(winner.into());
        self.notes.ending = ending.map(String::from).or(self.notes.ending.take());
    }

    fn finish(mut self) -> Option<Reading> {
        let line = self.line?;
        Some(match (self.fault, self.game) {
            (Some(fault), _) => Err(fault),
            (None, None) => Err(Fault { line, reason: "the record stops before its moves".into() }),
            (None, Some(mut game)) => {
                let game = Self::caught_up(&mut game);
                if self.foul.is_some() {
                    self.notes.winner = Some((!game.turn()).name().into());
                    self.notes.ending = Some("foul".into());
                }
                Ok(Record::new(game, self.notes))
            }
        })
    }
}

/// A move that the player could have made on a real board, legal or not.
fn parse_move(state: &PositionState, text: &str) -> Result<Move, &'static str> {
    let [sign, a, b, c, d, e, f] = *text.as_bytes() else { return Err("unreadable") };
    let (to, becomes) = square(c, d).zip(piece_type([e, f])).ok_or("unreadable")?;
    let us = state.side_to_move;
    if side(sign) != Some(us) {
        return Err("out-of-turn");
    }
    if [a, b] == *b"00" {
        let held = becomes.is_hand_piece() && state.hands[us.to_index()].has(becomes);
        return if held { Ok(pack(types::Move::drop(becomes, to))) } else { Err("impossible") };
    }
    let from = square(a, b).ok_or("unreadable")?;
    let piece = state.board.get(from);
    match piece.piece_type() {
        kind if kind == PieceType::NONE || piece.color() != us => Err("impossible"),
        kind if kind == becomes => Ok(pack(types::Move::normal(from, to))),
        kind if kind.is_promotable() && kind.promote() == becomes => {
            Ok(pack(types::Move::promotion(from, to)))
        }
        _ => Err("impossible"),
    }
}

/// From an event such as "wdoor+floodgate-300-10F+...", where F makes the 10 an increment.
fn floodgate_time_control(event: &str) -> Option<String> {
    let (base, extra) = event.split_once("floodgate-")?.1.split('+').next()?.split_once('-')?;
    let base = headers::number(base)?;
    Some(match extra.strip_suffix('F') {
        Some(increment) => headers::time_control(base, headers::number(increment)?, 0.0),
        None => headers::time_control(base, 0.0, headers::number(extra)?),
    })
}
