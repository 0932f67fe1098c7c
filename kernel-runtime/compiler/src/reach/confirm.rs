//! Confirms what the macros took from names, or says what to write instead.

use crate::abi::MOST_LOCAL_BYTES;
use crate::description::{
    Callee, Datum, Fact, Facts, Function, FunctionKind, Guess, Matcher, Module, Reach, Rival,
    Scope, Shape, Variant, VariantPath,
};
use crate::listing::Listing;
use crate::{Refusal, deep_stack, template};
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::rc::Rc;

/// How deep a sample follows fields. Only a type that refers to itself is likely to go further.
const DEEPEST_SAMPLE: usize = 12;

/// That the function which Rust calls is the one that `twin` stands for.
pub(super) fn identity(callee: &Callee, twin: &Function) -> Result<(), Refusal> {
    match (callee.written, twin.stands_for) {
        (Some((written, name)), Some(real)) if written != real => Err(Refusal(format!(
            "`{name}` cannot be called from GPU code: put `#[gpu_device]` above its definition"
        ))),
        _ => Ok(()),
    }
}

pub(super) fn guess(
    guess: Guess,
    caller: &Function,
    functions: &FxHashMap<TypeId, Rc<Function>>,
    library: Module,
    facts: &mut Facts,
) -> Result<(), Refusal> {
    match guess {
        Guess::Variant(path, ty, matcher) => variant(path, ty(facts), facts, matcher),
        Guess::Unhidden(callee, rival, place) => functions
            .get(&callee)
            .map_or(Ok(()), |it| unhidden(it, caller, rival, place, library, facts)),
    }
}

fn unhidden(
    method: &Function,
    caller: &Function,
    rival: Rival,
    place: &str,
    library: Module,
    facts: &mut Facts,
) -> Result<(), Refusal> {
    let name = method.name;
    let may_be_hidden = match (rival, method.reach) {
        // A reference may have the method from its own impl or bound, such as `max` or `neg`.
        (Rival::Bound { .. }, _) if takes_a_reference_as_self(method, facts) => true,
        (Rival::Bound { has_into_iter }, Reach::Standard) => match name {
            "into" | "try_into" => true,
            "into_iter" => matches!(method.kind, FunctionKind::Intrinsic(_)) && !has_into_iter,
            _ => false,
        },
        (Rival::Bound { .. }, reach) => reach == Reach::Blanket,
        (Rival::Inherent(_, free), _) if free.contains(&name) => false,
        (Rival::Inherent(..), Reach::Cleared) => false,
        (Rival::Inherent(..), Reach::Generic | Reach::Blanket) => true,
        (Rival::Inherent(home, _), Reach::Standard) => !home.is_within(library),
        // The caller may see a private method that the impl could not.
        (Rival::Inherent(home, _), Reach::Named(looked_from)) => {
            caller.scope.is_some_and(|Scope { module, neighbour }| {
                let is_certain = |it: Scope| module.surely_holds(it.neighbour);
                let is_inside =
                    looked_from.is_within(module) && method.scope.is_none_or(is_certain);
                module.root() == home.root() && !(is_inside && module.surely_holds(neighbour))
            })
        }
    };
    if !may_be_hidden {
        return Ok(());
    }
    let rival =
        if let Rival::Bound { .. } = rival { "a bound that is not marked" } else { "the type" };
    Err(Refusal(format!(
        "{place}: `{name}` comes from a trait, and {rival} might have a method of that name, \
         which Rust would call instead: call it through its trait, as `Trait::{name}(…)`"
    )))
}

fn takes_a_reference_as_self(method: &Function, facts: &mut Facts) -> bool {
    let receiver = template::parse(method.text).and_then(|template| template.params.first());
    let taken = method.parameters().next().map(|ty| ty(facts));
    receiver.is_some_and(|param| !param.is_reference)
        && matches!(taken.and_then(|id| facts.get(id)), Some(Fact::Reference { .. }))
}

fn variant(
    path: &VariantPath,
    id: TypeId,
    facts: &Facts,
    matcher: Option<Matcher>,
) -> Result<(), Refusal> {
    let VariantPath { name, is_bare, place } = *path;
    let refuse = |problem: &str| Err(Refusal(format!("{place}: `{name}` {problem}")));
    let misnamed = || {
        refuse(&format!(
            "is not the variant of that name in `{}`: in GPU code, a variant keeps its own name, \
             and a constant in a pattern has a name in capitals",
            facts.rust_name(id)
        ))
    };
    let (record, bytes) = match facts.get(id) {
        Some(Fact::Shaped(Shape::Record(record), it)) => (record, it.layout.size()),
        // Nothing builds a value of this type, so the code cannot run.
        None => return Ok(()),
        _ => return if is_bare { misnamed() } else { Ok(()) },
    };
    let is_named = |variant: &Variant| !record.tagged || variant.name == name;
    let Some(named) = record.variants.iter().position(is_named) else { return misnamed() };
    if is_bare && !record.variants[named].fields.is_empty() {
        return misnamed();
    }
    let Some(matches) = matcher.filter(|_| record.tagged) else { return Ok(()) };
    let is_matched = |index| {
        // A sample is built on the stack. One that no GPU's thread could hold is not tried.
        (bytes <= MOST_LOCAL_BYTES).then_some(())?;
        let sample = sample_of(index, &record.variants[index], facts, 0)?;
        deep_stack::run(|| matches(&sample, facts)).ok()??
    };
    let others = (0..record.variants.len()).filter(|&index| index != named);
    let by_elimination =
        || others.clone().map(is_matched).try_fold(true, |all, it| Some(all && !it?));
    // With no import, a bare name is a binding, which matches every variant.
    let is_binding = || is_bare && others.clone().find_map(is_matched) == Some(true);
    match is_matched(named).or_else(by_elimination) {
        Some(true) if !is_binding() => Ok(()),
        Some(_) => misnamed(),
        None => refuse("needs its enum's name before it in GPU code"),
    }
}

/// Some value of a variant. `None` if it holds a closure, say.
fn sample_of(index: usize, variant: &Variant, facts: &Facts, depth: usize) -> Option<Datum> {
    let fields = variant.fields.iter().map(|&(_, field)| sample(field, facts, depth + 1));
    Some(Datum::Parts(index, fields.list_some()?))
}

fn sample(id: TypeId, facts: &Facts, depth: usize) -> Option<Datum> {
    match facts.get(id).filter(|_| depth < DEEPEST_SAMPLE)? {
        Fact::Shaped(Shape::Scalar(_), _) | Fact::Pointer(_) => Some(Datum::Bits(0)),
        Fact::Shaped(Shape::Text, _) => Some(Datum::Text(String::new())),
        Fact::Shaped(Shape::SliceReference(_), _) | Fact::Slice(_) => Some(Datum::Parts(0, vec![])),
        Fact::Shaped(_, reflection) if reflection.layout.size() > MOST_LOCAL_BYTES => None,
        Fact::Shaped(Shape::Array(element, len), _) => {
            let elements = (0..*len).map(|_| sample(*element, facts, depth + 1));
            Some(Datum::Parts(0, elements.list_some()?))
        }
        Fact::Shaped(Shape::Record(record), _) => {
            let simplest = record.variants.iter().enumerate().min_by_key(|it| it.1.fields.len())?;
            sample_of(simplest.0, simplest.1, facts, depth)
        }
        Fact::Shaped(Shape::Alias(to), _) | Fact::Reference { to, .. } | Fact::Cell(to) => {
            sample(*to, facts, depth + 1)
        }
        _ => None,
    }
}
