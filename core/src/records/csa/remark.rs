//! Comment lines that are not prose. ShogiHome copies them between CSA, KIF and JKF unchanged.

use crate::records::{MATE, headers};

/// After `*` or `#`, these begin the lines of ShogiGUI, ShogiHome and K-Shogi that have no score.
const ANALYSIS: [&str; 9] = [
    "解析 ",
    "対局 ",
    "検討 ",
    "Engines ",
    "読み筋=",
    "深さ=",
    "ノード数=",
    "エンジン=",
    "推奨手[",
];

pub struct Remark {
    /// For Black, in the position after the move.
    pub score: Option<f32>,
    /// What the record keeps of the line, unless the score is all of it.
    pub mark: Option<String>,
}

/// `line` is what follows KIF's `*` or CSA's `'*`. Prose gives `None`.
pub fn remark(line: &str) -> Option<Remark> {
    let is_glyph = line.strip_prefix('$').is_some_and(|number| number.parse::<u8>().is_ok());
    if is_glyph || matches!(line, "!" | "?" | "!!" | "??" | "!?" | "?!") {
        return Some(Remark { score: None, mark: Some(line.into()) });
    }
    let text = line.strip_prefix(['*', '#'])?;
    let found = match line.strip_prefix('*').and_then(|text| leading_score(text.trim_start())) {
        // floodgate's number has nothing after it but the moves that the engine expects.
        Some((score, rest)) if rest.is_empty() || rest.starts_with(' ') && !is_prose(rest) => {
            Some((score, rest))
        }
        _ => named_score(text),
    };
    if found.is_none() && !ANALYSIS.iter().any(|word| text.starts_with(word)) {
        return None;
    }
    let is_bare = ["*評価値=", "*詰み="].iter().any(|word| line.starts_with(word))
        || line.starts_with('*') && headers::number(text).is_some();
    // The position is worth what its best candidate is.
    let candidate = text.split_once("候補").and_then(|(_, rest)| leading_number(rest));
    let is_best = candidate.is_none_or(|(number, _)| number <= 1.0);
    Some(Remark {
        score: found.filter(|_| is_best).map(|(score, _)| score),
        mark: (!is_bare || found.is_some_and(|(_, rest)| !rest.trim().is_empty()))
            .then(|| format!("kif:*{line}")),
    })
}

fn is_prose(text: &str) -> bool {
    text.trim_start().starts_with(|c: char| !c.is_ascii() && c.is_alphabetic())
}

/// The score after a word such as 評価値, and the rest of the line.
fn named_score(text: &str) -> Option<(f32, &str)> {
    if let Some(verdict) = text.strip_prefix("詰み=") {
        let (side, rest) = verdict.split_once("勝ち")?;
        let (plies, rest) = leading_number(rest.trim_start_matches(':')).unwrap_or((0.0, rest));
        let sign = if matches!(side, "先手" | "下手") { 1.0 } else { -1.0 };
        return Some((sign * (MATE - plies), rest.trim_start_matches('手')));
    }
    let value = match text.strip_prefix("形勢[").or(text.strip_prefix("指し手[")) {
        Some(value) => value,
        None => text.split_once("評価値")?.1.strip_prefix([' ', '=', '　'])?,
    };
    leading_score(value.trim_start_matches([' ', '=']))
}

/// A number, or ShogiGUI's "+詰 3".
fn leading_score(text: &str) -> Option<(f32, &str)> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (size, rest) = match text.strip_prefix('詰') {
        Some(rest) => leading_number(rest.trim_start())
            .map_or((MATE, rest), |(plies, rest)| (MATE - plies, rest)),
        None => leading_number(text)?,
    };
    // Adding zero turns -0 into 0.
    Some((sign * size + 0.0, rest))
}

fn leading_number(text: &str) -> Option<(f32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    Some((headers::number(&text[..text.len() - rest.len()])?, rest))
}
