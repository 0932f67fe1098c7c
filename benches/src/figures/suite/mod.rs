//! Sixteen kernels in safe Rust, each beside a counterpart in CUDA C++.

mod case;
mod chart;
pub mod compile;
mod counterpart;
mod input;
pub mod instructions;
mod interpreter;
pub mod kernels;
mod problem;
pub mod python;
pub mod speed;
mod trial;

use benches::Result;
use case::Case;

use crate::session::Session;

/// The cases that the command line asks for.
fn chosen(session: &Session) -> Result<Vec<Case>> {
    let names = kernels::CASES.map(|case| case.name());
    if let Some(unknown) = session.only.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no kernel `{unknown}`, only {}", names.join(", ")).into());
    }
    let is_chosen = |case: &Case| {
        session.only.is_empty() || session.only.iter().any(|name| name == case.name())
    };
    Ok(kernels::CASES.into_iter().filter(is_chosen).collect())
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
