//! Writes a second copy of a kernel for the CPU, in which the loop over threads is cut at barriers.
//!
//! 1. `open` turns the body into a `tree`, as deep as its barriers and other `collectives` lie. The
//!    rest stays whole, with a summary of what it `uses` and of its `declarations`.
//! 2. `uniform` finds what is the same for all threads, which then runs once for the block,
//!    unless it comes between a thread's `borrows` and their uses.
//! 3. `refine` picks the variables that follow from the thread's position for `rematerialisation`.
//!    From `strides` it finds the guards and loops that a *thread range*, of neighbours along x,
//!    can take together.
//! 4. `thread_loops` gathers what is left into loops over threads, and decides what each must store.
//! 5. `emit` writes the code of the block, and of each thread, with regard to `ownership`.
//!
//! Any step may give up, and the kernel then runs as coroutines or as a plain loop. So it does if one of
//! the copy's `assumptions` proves false. `docs/splitting.md` lists each guess, and what confirms it.

mod assumptions;
mod borrows;
mod collectives;
mod declarations;
mod emit;
mod expected;
mod guesses;
mod open;
mod ownership;
mod plain;
mod positions;
mod refine;
mod rematerialisation;
mod strides;
mod thread_loops;
mod tree;
mod uniform;
mod uses;
mod variables;

use open::Opener;
use proc_macro2::TokenStream;
use thread_loops::Plan;
use tree::Node;
use variables::Variables;

pub use emit::block_name;

/// The body of a function that takes the runtime's `Block` and then the kernel's parameters.
pub struct Split {
    pub body: TokenStream,
    /// With no collectives, the copy pays only where it is optimised.
    pub has_collectives: bool,
}

/// `error_guard` is an expression whose type is an error if the body has one.
pub fn split(
    sig: &syn::Signature,
    body: &syn::Block,
    error_guard: Option<TokenStream>,
) -> Option<Split> {
    let has_collectives = collectives::may_be_in(body);
    if !has_collectives && !refine::may_gain(sig, body) {
        return None;
    }
    // A guess that proves wrong costs the whole split, so none is made unless it has to be.
    let attempt = |guesses| {
        let (mut nodes, mut variables) = Opener::kernel(sig, body, guesses)?;
        guesses::withdraw_needless(&mut nodes);
        uniform::settle(&mut nodes, &mut variables)?;
        Some((nodes, variables))
    };
    let (mut nodes, mut variables) =
        attempt(false).or_else(|| has_collectives.then(|| attempt(true))?)?;
    let mut plan = best_plan(nodes.clone(), variables.clone());
    if has_collectives
        && plan.as_ref().is_none_or(|plan| plan.doubts() > 0)
        && borrows::keep_together(&mut nodes, &variables)
        && uniform::settle(&mut nodes, &mut variables).is_some()
    {
        plan = plan.into_iter().chain(best_plan(nodes, variables)).min_by_key(Plan::doubts);
    }
    let plan = plan?;
    let has_collectives = plan.has_collectives();
    (has_collectives || plan.has_rounds() || plan.has_plain_output())
        .then(|| Split { body: emit::function(plan, error_guard), has_collectives })
}

/// Refining makes more variables outlive a thread loop, and a reference among them rules the copy out.
fn best_plan(nodes: Vec<Node>, variables: Variables) -> Option<Plan> {
    let plan = |mut nodes, mut variables, refines| {
        refine::nodes(&mut nodes, &mut variables, refines);
        // With no collectives, there is too little to gain to take that risk.
        Plan::new(nodes, variables).filter(|plan| plan.has_collectives() || plan.doubts() == 0)
    };
    match plan(nodes.clone(), variables.clone(), true) {
        Some(refined) if refined.doubts() == 0 => Some(refined),
        refined => {
            let coarse = plan(nodes, variables, false);
            [refined, coarse].into_iter().flatten().min_by_key(Plan::doubts)
        }
    }
}
