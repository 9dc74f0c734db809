//! What a stone makes along one line, worked out from the definition of five and kept in a table.

use std::sync::LazyLock;

use crate::nnue::each_bit;

/// Points on each side of a stone that can matter: four for a five, and one more to tell an overline.
pub const REACH: usize = 5;
const WIDTH: usize = 2 * REACH + 1;
const CENTRE: u32 = 1 << REACH;
pub const WINDOWS: usize = 3usize.pow(2 * REACH as u32);

/// Each shape is one stone short of the one it is named after: an open three can become an open four.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// No five fits here.
    Dead,
    /// Six or more, where that does not win.
    Overline,
    One,
    Two,
    OpenTwo,
    Three,
    OpenThree,
    Four,
    /// Two points give five: a straight four, or two fours on one line.
    OpenFour,
    Five,
}

/// Eleven points of a line, with an own stone in the middle.
#[derive(Clone, Copy)]
pub struct Window {
    own: u32,
    /// The other side's stones, and points off the board.
    blocked: u32,
}

impl Window {
    #[inline]
    pub fn new(own: u32, blocked: u32) -> Self {
        let width = (1 << WIDTH) - 1;
        Self { own: own & width | CENTRE, blocked: blocked & width & !CENTRE }
    }

    /// Each one after all its extensions, since adding a stone raises `own`.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..1 << WIDTH).rev().filter(|own| own & CENTRE != 0).flat_map(|own: u32| {
            let free = !own & ((1 << WIDTH) - 1);
            std::iter::successors(Some(free), move |&set| Some(set.checked_sub(1)? & free))
                .map(move |blocked| Self { own, blocked })
        })
    }

    /// Each empty place near enough to share a five with the middle, and the window with a stone there.
    #[inline]
    pub fn extensions(self) -> impl Iterator<Item = (usize, Self)> {
        let empty = !(self.own | self.blocked) & ((1 << (WIDTH - 1)) - 2);
        each_bit(empty.into())
            .map(move |place| (place, Self { own: self.own | 1 << place, ..self }))
    }

    #[inline]
    pub fn blocked_at(self, place: usize) -> Self {
        Self { blocked: self.blocked | 1 << place, ..self }
    }

    /// The unbroken row of stones through the middle.
    pub fn run(self) -> u32 {
        (self.own >> REACH).trailing_ones() + (self.own << (32 - REACH)).leading_ones()
    }

    #[inline]
    pub fn index(self) -> usize {
        const TERNARY: [u16; 1 << WIDTH] = {
            let mut table = [0; 1 << WIDTH];
            let mut bits = 1usize;
            while bits < table.len() {
                let place = bits.trailing_zeros();
                let digit =
                    if place < REACH as u32 { 3u16.pow(place) } else { 3u16.pow(place - 1) };
                table[bits] =
                    table[bits & (bits - 1)] + if place == REACH as u32 { 0 } else { digit };
                bits += 1;
            }
            table
        };
        usize::from(TERNARY[self.own as usize] + 2 * TERNARY[self.blocked as usize])
    }
}

pub struct Table(Vec<Shape>);

#[inline]
pub fn table(exact_five: bool) -> &'static Table {
    static TABLES: LazyLock<[Table; 2]> = LazyLock::new(|| [false, true].map(Table::new));
    &TABLES[usize::from(exact_five)]
}

impl Table {
    #[inline]
    pub fn shape(&self, window: Window) -> Shape {
        self.0[window.index()]
    }

    fn new(exact_five: bool) -> Self {
        let mut table = Self(vec![Shape::Dead; WINDOWS]);
        for window in Window::all() {
            table.0[window.index()] = table.classify(window, exact_five);
        }
        table
    }

    fn classify(&self, window: Window, exact_five: bool) -> Shape {
        match window.run() {
            6.. if exact_five => return Shape::Overline,
            5.. => return Shape::Five,
            _ => {}
        }
        let next = || window.extensions().map(|(_, extended)| self.shape(extended));
        match next().max().unwrap_or(Shape::Dead) {
            Shape::Five if next().filter(|&shape| shape == Shape::Five).count() > 1 => {
                Shape::OpenFour
            }
            Shape::Five => Shape::Four,
            Shape::OpenFour => Shape::OpenThree,
            Shape::Four => Shape::Three,
            Shape::OpenThree => Shape::OpenTwo,
            Shape::Three => Shape::Two,
            Shape::OpenTwo | Shape::Two | Shape::One => Shape::One,
            Shape::Overline | Shape::Dead => Shape::Dead,
        }
    }
}
