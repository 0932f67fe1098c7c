//! GPT-2, with every operation a safe kernel. Read `generation` and `forward` first, and then `kernels`.
//!
//! ```
//! use gpt2_model::{Config, Model, Precision, Sampling, seeded};
//!
//! let config = Config { vocabulary: 50, context: 16, width: 32, heads: 2, layers: 1, ..Config::GPT2 };
//! let device = kernel_runtime::Device::best()?;
//! let model = Model::load(&device, config, Precision::F32, &seeded)?;
//! let tokens = model.generate(&[3, 1, 4], Sampling::GREEDY)?.take(5);
//! assert_eq!(tokens.collect::<Result<Vec<_>, _>>()?.len(), 5);
//! # Ok::<(), gpt2_model::Error>(())
//! ```

mod config;
mod forward;
mod generation;
mod kernels;
mod linear;
mod model;
mod tensors;

pub use config::Config;
pub use generation::Generation;
pub use kernels::sampling::Sampling;
pub use linear::Precision;
pub use model::Model;
pub use tensors::{Tensors, seeded};

/// A bad model, prompt or setting, or the runtime's own error.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
