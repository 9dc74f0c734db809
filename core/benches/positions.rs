//! Times each part of a search node, in nanoseconds, on the positions of seeded random games. It
//! also times the same work through `Game`, as replay and the tree search do it. Run it with:
//!
//! `cargo bench --manifest-path core/Cargo.toml --no-default-features --bench positions`

#![allow(dead_code, unused_imports, reason = "only part of each module is timed")]

// The library is a Python extension, which a program cannot link with, so its modules are compiled
// in here.
#[path = "../src/buffer.rs"]
mod buffer;
#[path = "../src/games/mod.rs"]
mod games;
#[path = "../src/nnue/mod.rs"]
mod nnue;

use std::hint::black_box;
use std::time::Instant;

use games::game::Game;
use games::move_list::MoveList;
use games::position::{MoveStage, Position, splitmix64};
use games::types::Setup;
use nnue::simd::Kernels;
use nnue::{Accumulators, InputLayout, Inputs, Network};

const GAMES: u64 = 300;
const WIDTH: usize = 128;

type Games = Vec<Box<dyn Game>>;

#[inline(always)]
fn moves_of(position: &impl Position) -> MoveList {
    let mut moves = MoveList::new();
    position.generate(MoveStage::Noisy, &mut moves);
    position.add_quiet(&mut moves);
    moves
}

/// Returns the end of each random game, as a `Position` and as a `Game`.
fn positions<P: Position>(name: &str) -> Result<(Vec<P>, Games), String> {
    let (mut positions, mut games) = (Vec::new(), Vec::new());
    for seed in 0..GAMES {
        let mut position = P::start(&Setup::default())?;
        let mut game = games::new_game(name, &Setup::default())?;
        for ply in 0..20 + seed % 40 {
            let moves = moves_of(&position);
            if !moves.is_empty() && position.verdict(0).is_none() {
                let mv = moves[splitmix64(seed << 8 | ply) as usize % moves.len()].mv();
                position.play(mv);
                game.play(mv);
            }
        }
        positions.push(position);
        games.push(game);
    }
    Ok((positions, games))
}

/// Returns the nanoseconds that `work` takes for each legal move, in the fastest of 20 passes.
fn cost<P>(
    positions: &mut [P],
    lists: &[MoveList],
    mut work: impl FnMut(&mut P, &MoveList),
) -> f64 {
    let count: usize = lists.iter().map(MoveList::len).sum();
    let pass = |_| {
        let began = Instant::now();
        Kernels::fastest().run(
            #[inline(always)]
            || positions.iter_mut().zip(lists).for_each(|(each, moves)| work(each, moves)),
        );
        began.elapsed().as_nanos() as f64 / count as f64
    };
    (0..20).map(pass).fold(f64::INFINITY, f64::min)
}

fn report<P: Inputs>(name: &str) -> Result<(), String> {
    let (mut positions, mut games) = positions::<P>(name)?;
    let lists: Vec<_> = positions.iter().map(moves_of).collect();
    let generating =
        cost(&mut positions, &lists, |position, _| drop(black_box(moves_of(position))));
    let playing = cost(&mut positions, &lists, |position, moves| {
        for each in moves {
            position.play(each.mv());
            black_box(&mut *position).undo();
        }
    });
    print!("{name}: generate {generating:.0}, play and undo {playing:.0}");
    for kernels in [Kernels::PLAIN, Kernels::fastest()] {
        let (rows, heads) = (vec![1; P::INPUTS * WIDTH], vec![1; P::BUCKETS * 2 * WIDTH]);
        let network = Network::new(&InputLayout::of::<P>(), &rows, heads, kernels)?;
        let mut sums = Accumulators::new(network.into(), 2);
        let both = cost(&mut positions, &lists, |position, moves| {
            sums.forget(0);
            sums.score(position, 0);
            for each in moves {
                position.play(each.mv());
                sums.forget(1);
                black_box(sums.score(position, 1));
                position.undo();
            }
        });
        print!(", evaluate ({}) {:.0}", kernels.name(), both - playing);
    }
    let [playing, hashing] = [false, true].map(|is_hashed| {
        cost(&mut games, &lists, |game, moves| {
            for each in moves {
                game.play(each.mv());
                black_box(is_hashed.then(|| game.key()));
                game.undo();
            }
        })
    });
    println!("\n  as a Game: play and undo {playing:.0}, and with the key {hashing:.0}");
    Ok(())
}

fn main() -> Result<(), String> {
    ["chess", "shogi", "gomoku"]
        .into_iter()
        .try_for_each(|name| games::with_position!(name, P => report::<P>(name)))
}
