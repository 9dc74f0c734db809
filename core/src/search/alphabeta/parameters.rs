//! The numbers that steer the search, with each game's values. `tools/tune.py` can tune and test
//! them by self-play.
//!
//! Margins are scores, in which 255 is one unit of log-odds. Reductions are in 1024ths of a ply.
//! Bonuses are on the scale of the history tables, whose entries reach 8,192. A value of 0 marks a
//! parameter that the game does not use. The *correction* is the amount by which the correction
//! history changes the network's score.

/// One ply, in the fixed point of reductions.
pub const PLY: i32 = 1024;

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident: $values:expr,)*) => {
        #[derive(Clone, Copy)]
        pub struct Parameters {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Parameters {
            /// Returns the values for `game`.
            pub fn of(game: &str) -> Result<Self, String> {
                let column = ["chess", "shogi", "gomoku"].iter().position(|&each| each == game);
                let column = column.ok_or_else(|| format!("unknown game {game:?}"))?;
                Ok(Self { $($name: $values[column],)* })
            }

            /// Returns each parameter with its name.
            pub fn named(&mut self) -> Vec<(&'static str, &mut i32)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

// Each row has the values for chess, shogi and gomoku.
parameters! {
    /// The first aspiration window reaches this far to each side of the last score.
    aspiration: [14, 14, 14],

    /// Reverse futility pruning cuts a node whose evaluation is this far above beta, per ply.
    reverse_futility: [75, 74, 110],
    /// That margin is smaller by this much if the evaluation is improving.
    reverse_futility_improving: [35, 37, 55],
    /// It is smaller by this much if the opponent's last move lowered its own evaluation.
    reverse_futility_worsening: [15, 15, 20],
    /// It is larger by this many 128ths of the correction, since a large one shows that the network
    /// misjudges such positions.
    reverse_futility_doubt: [64, 64, 64],
    /// Razoring drops into quiescence when the evaluation is this far below alpha, per squared ply.
    razoring: [244, 262, 300],
    /// A null move is tried if the evaluation is this far above beta, less the next value per ply.
    null_move_margin: [100, 100, 100],
    null_move_margin_per_ply: [20, 20, 20],
    /// The search after a null move is reduced by this much, plus the next value per ply.
    null_move_reduction: [4473, 4463, 4096],
    null_move_reduction_per_ply: [342, 342, 342],
    /// ProbCut cuts a node if a capture scores this far above beta in a much shallower search.
    probcut: [200, 200, 200],
    /// A node is cut if the table has a shallower score that is this far above beta.
    table_probcut: [400, 400, 400],

    /// Late-move pruning tries this many sixteenths of a move, plus the next value per squared ply.
    late_moves: [53, 65, 64],
    late_moves_per_ply: [19, 12, 10],
    /// Futility pruning assumes that a quiet move gains at most this, plus the next value per ply.
    futility: [97, 85, 130],
    futility_per_ply: [79, 74, 130],
    /// A quiet move is pruned if its history score is this far below zero, per ply.
    history_pruning: [3081, 3018, 3000],
    /// A quiet move is pruned if its exchange loses more than this, per squared ply.
    see_quiet: [24, 24, 0],
    /// A noisy move is pruned if its exchange loses more than this, per ply.
    see_noisy: [104, 135, 0],
    /// Futility pruning assumes that a noisy move wins at most this much more than its material
    /// gain, per ply.
    noisy_futility: [153, 211, 0],
    /// Quiescence assumes that a noisy move wins at most this much more than its material gain.
    quiescence_futility: [156, 165, 0],
    /// A fail-high score in quiescence is moved this many 128ths of the way back to beta.
    softening: [56, 56, 0],

    /// A late move is reduced by this much, plus the next value times ln(depth) x ln(moves tried).
    reduction: [807, 901, 700],
    reduction_growth: [457, 420, 460],
    /// It is reduced less by this much for each 1,024 of its history score.
    less_for_history: [118, 154, 128],
    /// For a noisy move, that is by this much.
    less_for_noisy_history: [128, 128, 128],
    /// It is reduced less by this much for each point of the correction.
    less_for_doubt: [6, 6, 6],
    /// It is reduced less if it is noisy, if it gives check, if the node has been on a principal
    /// variation, and if the node is on one now.
    less_if_noisy: [1032, 1236, 1024],
    less_if_check: [839, 881, 768],
    less_if_was_pv: [618, 847, 768],
    less_if_pv: [512, 512, 512],
    /// It is reduced more at a node that is expected to fail high, if the evaluation is not
    /// improving, and if several moves before it were refuted.
    more_if_cut_node: [1660, 1446, 1536],
    more_if_not_improving: [512, 512, 512],
    more_after_cutoffs: [768, 768, 768],
    /// A quiet move is reduced more if the table's move is noisy.
    more_if_noisy_is_best: [800, 800, 0],
    /// A reduced move is reduced by a further ply if it turns out to lower the mover's static
    /// evaluation by more than this.
    hindsight_margin: [60, 60, 90],
    /// A reduced move that beats the best score by this much is searched again a ply deeper than
    /// usual. One that beats it by less than the next value is searched a ply less deep.
    deeper_margin: [40, 40, 40],
    shallower_margin: [8, 8, 8],

    /// The table's move is singular if no other comes within this many sixteenths of its score, per
    /// ply. It is extended twice if none comes within the next value of that.
    singular_margin: [24, 24, 24],
    double_extension_margin: [20, 20, 20],

    /// The quiet move that the move prior likes best has this rank before its history is added.
    /// Another's rank is lower by the next value for each factor of e by which it is less likely.
    prior_lead: [3715, 9453, 5000],
    prior_weight: [2111, 3573, 2200],
    /// The last quiet move that caused a cutoff at the same ply gains this much.
    killer_bonus: [8614, 6728, 8000],
    /// The best move's history gains this much per ply, up to the next value.
    bonus_per_ply: [160, 166, 130],
    max_bonus: [1200, 1200, 1200],
    /// The moves that were tried before it lose this much per ply, up to the next value.
    penalty_per_ply: [139, 147, 130],
    max_penalty: [1200, 1200, 1200],
    /// A move that no reply refutes gains this many 128ths of the best move's bonus.
    unrefuted_bonus: [64, 64, 64],
    /// A quiet move that causes a cutoff from the table gains this many 128ths of the bonus.
    table_cutoff_bonus: [64, 64, 64],
    /// A reduced quiet move that has to be searched again gains this many 128ths of the bonus.
    research_bonus: [64, 64, 64],
    /// A quiet move gains this many sixteenths of what it adds to the evaluation.
    evaluation_bonus: [35, 32, 32],
    /// The correction history counts for this many 128ths in the static evaluation.
    correction_weight: [127, 102, 128],
}
