//! A vector for each legal move, from its origin's, its destination's and its facts'.
//! `nets/default/every_move.py` has the formula.

use super::lanes::{Lanes, Vectors};
use super::rows::{Rows, add_to_rows, sum_of_rows};

const ORIGIN_SHARE: f32 = 1.0 / 3.0;
const PRODUCT_WEIGHT: f32 = 1.5;

/// Rows of three tables that are `width` vectors across.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub width: usize,
    pub origins: &'a [i32],
    pub destinations: &'a [i32],
    pub facts: Rows<'a>,
}

/// Both are `[square, unit]`.
#[derive(Clone, Copy)]
pub struct Squares<'a> {
    pub origins: &'a Vectors,
    pub destinations: &'a Vectors,
}

/// `facts` gets each move's sum of them, for the way back.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub fn combine(
    moves: Moves,
    out: &mut Vectors,
    facts: &mut Vectors,
    squares: Squares,
    table: &Vectors,
) {
    let (width, zero) = (moves.width, Lanes::splat(0.0));
    let each = out.chunks_exact_mut(width).zip(facts.chunks_exact_mut(width));
    for (mv, (out, facts)) in each.enumerate() {
        sum_of_rows(facts, table, moves.facts.of(mv));
        let origin = &squares.origins[moves.origins[mv] as usize * width..][..width];
        let destination = &squares.destinations[moves.destinations[mv] as usize * width..][..width];
        for lane in 0..width {
            let (from, to, fact) = (
                Lanes::load(&origin[lane]),
                Lanes::load(&destination[lane]),
                Lanes::load(&facts[lane]),
            );
            let scaled = fact.plus_product(from, Lanes::splat(ORIGIN_SHARE));
            let sum = from
                .plus(to)
                .plus(fact)
                .plus_product(scaled, to.times(Lanes::splat(PRODUCT_WEIGHT)));
            out[lane] = sum.at_least(zero).floats();
        }
    }
}

/// Adds to the gradients of the origins, the destinations and the table of facts.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub fn combine_back(
    moves: Moves,
    [for_origins, for_destinations, for_table]: [&mut Vectors; 3],
    gradient: &Vectors,
    [out, facts]: [&Vectors; 2],
    squares: Squares,
) {
    let width = moves.width;
    let mut for_facts = vec![[0.0; 8]; width];
    for (mv, gradient) in gradient.chunks_exact(width).enumerate() {
        let [origin, destination] =
            [moves.origins[mv] as usize * width, moves.destinations[mv] as usize * width];
        for lane in 0..width {
            let (at, origin, destination) = (mv * width + lane, origin + lane, destination + lane);
            let (from, to) = (
                Lanes::load(&squares.origins[origin]),
                Lanes::load(&squares.destinations[destination]),
            );
            let direct = Lanes::load(&gradient[lane]).gated(Lanes::load(&out[at]));
            let through_product = direct.times(Lanes::splat(PRODUCT_WEIGHT));
            let scaled = Lanes::load(&facts[at]).plus_product(from, Lanes::splat(ORIGIN_SHARE));
            let for_scaled = through_product.times(to);
            for_facts[lane] = direct.plus(for_scaled).floats();
            let for_origin = direct.plus_product(for_scaled, Lanes::splat(ORIGIN_SHARE));
            for_origins[origin] = for_origin.plus(Lanes::load(&for_origins[origin])).floats();
            let for_destination = direct.plus_product(through_product, scaled);
            for_destinations[destination] =
                for_destination.plus(Lanes::load(&for_destinations[destination])).floats();
        }
        add_to_rows(for_table, moves.facts.of(mv), &for_facts);
    }
}
