//! The stones, kept as bits along every row, column and diagonal, so that a line is one shift away.

use super::Point;
use super::shapes::{self, REACH, Shape, Window};
use crate::games::game::Colour;
use crate::nnue::each_bit;

/// Steps in column and row along the four directions.
const STEPS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
const MOST_LINES: usize = 2 * 22 - 1;

#[derive(Clone)]
pub struct Grid {
    pub size: usize,
    /// `[colour][direction][line]`. A line's first point is bit `REACH`, leaving room for a window.
    stones: [[[u32; MOST_LINES]; 4]; 2],
}

impl Grid {
    pub fn new(size: usize) -> Self {
        Self { size, stones: [[[0; MOST_LINES]; 4]; 2] }
    }

    /// Row by row, from a1.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let size = self.size;
        (0..size).flat_map(move |row| (0..size).map(move |column| Point { column, row }))
    }

    pub fn stone(&self, point: Point) -> Option<Colour> {
        let holds = |&side: &Colour| {
            self.stones[side as usize][0][point.row] >> (REACH + point.column) & 1 != 0
        };
        [Colour::Black, Colour::White].into_iter().find(holds)
    }

    pub fn is_empty(&self, point: Point) -> bool {
        self.stone(point).is_none()
    }

    /// Puts a stone down, or lifts it.
    pub fn toggle(&mut self, side: Colour, point: Point) {
        for direction in 0..4 {
            let (line, place, _) = self.locate(point, direction);
            self.stones[side as usize][direction][line] ^= 1 << (REACH + place);
        }
    }

    /// The line through `point` as `side` sees it, with a stone of its own on the point.
    #[inline(always)]
    pub fn window(&self, side: Colour, point: Point, direction: usize) -> Window {
        let (line, place, length) = self.locate(point, direction);
        let beyond = !(((1 << length) - 1) << REACH);
        let own = self.stones[side as usize][direction][line];
        let blocked = self.stones[!side as usize][direction][line] | beyond;
        Window::new(own >> place, blocked >> place)
    }

    /// The empty places within `reach` in the window around `point`, each with black's and white's
    /// window around it.
    #[inline]
    pub fn neighbours(
        &self,
        point: Point,
        direction: usize,
        reach: usize,
    ) -> impl Iterator<Item = (usize, [Window; 2])> + use<> {
        let (line, place, length) = self.locate(point, direction);
        // Moved up, so that the first neighbour's window begins at bit 0.
        let around = |bits: u32| u64::from(bits) << REACH >> place;
        let [black, white] = [0, 1].map(|side| around(self.stones[side][direction][line]));
        let beyond = !around(((1 << length) - 1) << REACH);
        let empty =
            !(black | white | beyond) >> REACH & ((1 << (2 * reach + 1)) - 1) << (REACH - reach);
        each_bit(empty).map(move |at| {
            let window = |own: u64, other: u64| {
                Window::new((own >> at) as u32, ((other | beyond) >> at) as u32)
            };
            (at, [window(black, white), window(white, black)])
        })
    }

    /// What a stone of `side` on `point` makes in each direction.
    #[inline]
    pub fn shapes(&self, side: Colour, point: Point, exact_five: bool) -> [Shape; 4] {
        let table = shapes::table(exact_five);
        // Written out, so that each direction is compiled for itself.
        [
            table.shape(self.window(side, point, 0)),
            table.shape(self.window(side, point, 1)),
            table.shape(self.window(side, point, 2)),
            table.shape(self.window(side, point, 3)),
        ]
    }

    /// Black's and white's stones, as bits.
    pub fn rows(&self) -> [&[u32]; 2] {
        [0, 1].map(|side| &self.stones[side][0][..self.size])
    }

    /// Each empty point and direction in which a five could hold so many `stones` of `side`'s.
    #[inline]
    pub fn for_points_in_line_with(
        &self,
        side: Colour,
        stones: u32,
        mut each: impl FnMut(Point, usize),
    ) {
        for direction in 0..4 {
            let lines = self.stones[side as usize][direction].iter().enumerate();
            for (line, &own) in lines.filter(|&(_, own)| own.count_ones() >= stones) {
                let (first, length) = self.line(direction, line);
                let open =
                    ((1 << length) - 1) << REACH & !self.stones[!side as usize][direction][line];
                let fives = (REACH..REACH + length).map(|place| 0b11111 << place);
                let fives = fives
                    .filter(|five| open & five == *five && (own & five).count_ones() >= stones);
                let places = fives.fold(0, |all, five| all | five) & !own;
                for place in each_bit(places.into()) {
                    each(Self::point_in_window(first, direction, place), direction);
                }
            }
        }
    }

    /// A line's first point, and its length.
    fn line(&self, direction: usize, line: usize) -> (Point, usize) {
        let last = self.size - 1;
        let (column, row) = (line.saturating_sub(last), last.saturating_sub(line));
        let diagonal = self.size - line.abs_diff(last);
        match direction {
            0 => (Point { column: 0, row: line }, self.size),
            1 => (Point { column: line, row: 0 }, self.size),
            2 => (Point { column, row }, diagonal),
            _ => (Point { column, row: last - row }, diagonal),
        }
    }

    /// The point at bit `place` of the window around `centre`.
    pub fn point_in_window(centre: Point, direction: usize, place: usize) -> Point {
        let (steps, (across, up)) = (place as isize - REACH as isize, STEPS[direction]);
        Point {
            column: centre.column.wrapping_add_signed(steps * across),
            row: centre.row.wrapping_add_signed(steps * up),
        }
    }

    /// Which line holds `point`, its place along the line, and the line's length.
    #[inline]
    fn locate(&self, Point { column, row }: Point, direction: usize) -> (usize, usize, usize) {
        let size = self.size;
        let diagonal =
            |row: usize| (size - 1 + column - row, column.min(row), size - column.abs_diff(row));
        match direction {
            0 => (row, column, size),
            1 => (column, row, size),
            2 => diagonal(row),
            _ => diagonal(size - 1 - row),
        }
    }
}
