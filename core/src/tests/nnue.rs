//! Tests that every way of computing a position's score gives the same number.

use super::{Random, for_each_game, for_positions, network, setups};
use crate::games::new_game;
use crate::nnue::samples::TrainingSamples;
use crate::nnue::simd::Kernels;
use crate::nnue::sparse::SparseInputs;
use crate::nnue::{Accumulators, Inputs, Network, ONE};

fn afresh<P: Inputs>(position: &P, network: &Network) -> f32 {
    let mut sparse = SparseInputs::default();
    sparse.add_position(position);
    sparse.log_odds(network).unwrap()[0]
}

for_each_game!(updated_plain_sums_are_the_fresh_ones);
fn updated_plain_sums_are_the_fresh_ones<P: Inputs>(name: &str) {
    compare_updated_with_fresh_sums::<P>(name, Kernels::PLAIN);
}

for_each_game!(updated_vector_sums_are_the_fresh_plain_ones);
fn updated_vector_sums_are_the_fresh_plain_ones<P: Inputs>(name: &str) {
    // Rust's test harness cannot skip a test at run time, and passing would hide that no vector
    // code ran.
    let advice = "this processor cannot run the vector code: pass `-- --skip vector_sums`";
    assert_ne!(Kernels::fastest(), Kernels::PLAIN, "{advice}");
    compare_updated_with_fresh_sums::<P>(name, Kernels::fastest());
    compare_updated_with_fresh_sums::<P>(name, Kernels::fastest().narrow());
}

/// Plays and takes back random moves, and checks that accumulators which `kernels` update give the
/// same scores as plain code gives from scratch.
fn compare_updated_with_fresh_sums<P: Inputs>(name: &str, kernels: Kernels) {
    // With the larger noise, the sums wrap around.
    for noise in [30, 30_000] {
        let (plain, mut random) = (network::<P>(noise, Kernels::PLAIN), Random(2));
        let mut sums = Accumulators::<P>::new(network::<P>(noise, kernels), 61);
        for setup in setups(name) {
            let (mut game, mut position) =
                (new_game(name, &setup).unwrap(), P::start(&setup).unwrap());
            sums.forget(0);
            for _ in 0..600 {
                let (ply, moves) = (game.history().len(), game.legal_moves());
                // A search evaluates only some of its positions.
                if random.below(3) > 0 {
                    assert_eq!(
                        sums.score(&position, ply) as f32 / ONE as f32,
                        afresh(&position, &plain)
                    );
                }
                if ply == 60 || game.outcome().is_some() || ply > 0 && random.below(5) < 2 {
                    game.undo();
                    position.undo();
                } else {
                    let mv = moves[random.below(moves.len())];
                    game.play(mv);
                    position.play(mv);
                    sums.forget(ply + 1);
                }
            }
        }
    }
}

for_each_game!(runs_of_samples_are_scored_as_their_positions_are);
fn runs_of_samples_are_scored_as_their_positions_are<P: Inputs>(name: &str) {
    let (network, mut samples, mut expected) =
        (network::<P>(30, Kernels::fastest()), TrainingSamples::default(), Vec::new());
    for_positions(name, 2, |game| {
        let (setup, moves) = (game.setup(), game.history());
        if moves.len() % 25 == 20 {
            let kept =
                samples.add_positions(P::start(setup).unwrap(), moves, &vec![true; moves.len()]);
            let positions =
                kept.unwrap().into_iter().map(|ply| P::after(setup, &moves[..ply]).unwrap());
            expected.extend(positions.map(|position| afresh(&position, &network)));
        }
    });
    let runs: Vec<usize> = (0..samples.firsts().len()).collect();
    assert!(expected.len() > 100);
    assert_eq!(samples.forward(&network, &runs), expected);
}
