//! The default network's layers, forwards and backwards, for training on a CPU. PyTorch defines
//! them, and tests hold these to its results. Its own kernels are made for far larger shapes.

pub mod convolution;
mod lanes;
pub mod moves;
pub mod orthogonal;
pub mod product;
mod register;
pub mod rows;
mod winograd;

pub use lanes::{LANES, Vectors, is_available};
