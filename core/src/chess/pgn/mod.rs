//! Reads PGN. This file decides where games begin and end, so that a broken one costs only itself.

mod movetext;
mod scanner;
mod tags;

use movetext::{Draft, move_number};
use scanner::{Scanner, Token};

use super::notation;
use crate::game::MoveError;
use crate::record::{Fault, Reading, quote};

pub fn read(text: &str, _whole: bool) -> Vec<Reading> {
    let mut reader = Reader {
        text,
        scanner: Scanner::new(text),
        draft: None,
        games: Vec::new(),
        counted: (0, 0),
    };
    while let Some(token) = reader.scanner.next() {
        reader.take(token);
    }
    reader.finish_game();
    reader.games
}

struct Reader<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    draft: Option<Draft<'a>>,
    games: Vec<Reading>,
    /// An offset and its line, so that no line is counted twice.
    counted: (usize, usize),
}

impl<'a> Reader<'a> {
    fn take(&mut self, token: Token<'a>) {
        let between_games = self.draft.as_ref().is_none_or(|draft| draft.closed);
        match token {
            Token::Tag(name, value) => self.header(name).tags.set(name, value),
            Token::Bracketed(line) if between_games && !line.contains('"') => {}
            Token::Bracketed(line) if line.contains('"') => {
                self.header("").fail(format!("unreadable tag {}", quote(line)));
            }
            Token::Bracketed(line) => {
                self.current().fail(format!("unreadable text {}", quote(line)))
            }
            Token::Word(word) if between_games => self.stray_word(word),
            Token::Word(word) => {
                if self.restarts_numbering(word) {
                    self.finish_game();
                }
                self.current().word(word);
            }
            Token::Comment(_) | Token::UnclosedComment if between_games => {}
            Token::Comment(text) => self.current().comment(text),
            Token::UnclosedComment => {
                self.current().fail("a comment is never closed");
                self.finish_game();
            }
            Token::Open | Token::Close if between_games => self.scanner.skip_line(),
            Token::Open => self.current().open_variation(),
            Token::Close => self.current().close_variation(),
        }
    }

    fn current(&mut self) -> &mut Draft<'a> {
        let draft = self.draft.get_or_insert_default();
        draft.at = self.scanner.start;
        draft
    }

    /// The game that a tag belongs to.
    fn header(&mut self, name: &str) -> &mut Draft<'a> {
        let new_paragraph = self.scanner.line_breaks > 1;
        if self.draft.as_ref().is_some_and(|draft| {
            let repeated = draft.tags.get(name).is_some() && (new_paragraph || name == "Event");
            // Words right above a tag, with no move among them, are a damaged line of this header.
            let past_header = draft.plies() > 0 || draft.has_movetext && new_paragraph;
            draft.closed || past_header || repeated
        }) {
            self.finish_game();
        }
        self.current()
    }

    /// Whether a game with no result marker is followed by one with no tags.
    fn restarts_numbering(&self, word: &str) -> bool {
        self.scanner.line_breaks > 0
            && word == "1."
            && self.draft.as_ref().is_some_and(|draft| draft.plies() > 2 && !draft.in_variation())
    }

    /// A word outside any game: prose, a game with no tags, or moves that lost their beginning.
    fn stray_word(&mut self, word: &'a str) {
        let number = move_number(word);
        let mut ahead = self.scanner.clone().take(6).filter_map(|token| match token {
            Token::Word(word) if move_number(word).is_none() => Some(is_move(word)),
            Token::Word(_) | Token::Comment(_) => None,
            _ => Some(false),
        });
        let same_paragraph = self.draft.is_some() && self.scanner.line_breaks < 2;
        let is_movetext = match number {
            Some(_) => ahead.next() == Some(true),
            None => {
                is_move(word)
                    && (ahead.next() == Some(true)
                        || same_paragraph && self.scanner.line_breaks == 0)
            }
        };
        if !is_movetext {
            return self.skip_prose();
        }
        let opens = number == Some(1) || number.is_none() && self.scanner.line_breaks > 0;
        if !opens && same_paragraph {
            let draft = self.current();
            draft.fail("the moves go on after the result");
            draft.closed = false;
            return;
        }
        self.finish_game();
        if number.is_some_and(|number| number != 1) {
            self.current().fail("these moves do not begin with move 1");
        }
        self.current().word(word);
    }

    /// Passes over a line of prose, unless it holds a whole game ("Game 3: 1. e4 e5 ... 1-0").
    fn skip_prose(&mut self) {
        let line = self.scanner.line().trim_end();
        let has_result = line.rsplit(' ').next().and_then(tags::result).is_some();
        match line.find(" 1.").filter(|_| has_result) {
            Some(first_move) => self.scanner.skip_to(first_move),
            None => self.scanner.skip_line(),
        }
    }

    fn finish_game(&mut self) {
        let Some(draft) = self.draft.take() else { return };
        let reading = draft.finish().map_err(|(at, reason)| {
            let (from, line) = self.counted;
            self.counted =
                (at, line + memchr::memchr_iter(b'\n', &self.text.as_bytes()[from..at]).count());
            Fault { line: self.counted.1, reason }
        });
        self.games.push(reading);
    }
}

fn is_move(word: &str) -> bool {
    notation::parse(&shakmaty::Chess::default(), word) != Err(MoveError::Unreadable)
}
