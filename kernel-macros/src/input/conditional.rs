//! Has rustc decide each `cfg` and `cfg_attr` inside an item, which an attribute macro cannot.

use crate::syntax::{is_punct, regrouped};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};

/// The item twice, as it is with its first condition true and false, if it has a condition.
///
/// rustc keeps one and expands it again, so the work grows with the number of conditions.
pub fn split(attribute: &TokenStream, item: &TokenStream) -> Option<TokenStream> {
    let predicate = find_predicate(item.clone(), &|_| true)?;
    let mut pruned: syn::Item = syn::parse2(item.clone()).ok()?;
    if let syn::Item::Mod(_) = pruned {
        // Its items are marked one by one.
        return None;
    }
    let text = spelling(&predicate);
    Prune(&text).visit_item_mut(&mut pruned);
    let pruned = decided(pruned.into_token_stream(), &text, false);
    if find_predicate(pruned.clone(), &|left| spelling(left) == text).is_some() {
        let message =
            "`#[cfg]` is not supported here in GPU code: put it on the whole statement or item";
        let error = syn::Error::new_spanned(predicate, message).into_compile_error();
        return Some(quote!(#error #item));
    }
    let kept = decided(item.clone(), &text, true);
    Some(quote! {
        #[cfg(#predicate)] #attribute #kept
        #[cfg(not(#predicate))] #attribute #pruned
    })
}

/// A `cfg` or a `cfg_attr`.
struct Condition<'a> {
    /// `#` or `#!`.
    opening: &'a [TokenTree],
    predicate: TokenStream,
    /// What a `cfg_attr` adds.
    attributes: Option<Vec<TokenStream>>,
}

impl<'a> Condition<'a> {
    /// The one that `tokens` start with.
    fn leading(tokens: &'a [TokenTree]) -> Option<Self> {
        is_punct(tokens.first()?, '#').then_some(())?;
        let (opening, rest) = tokens.split_at(if is_punct(tokens.get(1)?, '!') { 2 } else { 1 });
        let [TokenTree::Group(attribute), ..] = rest else { return None };
        (attribute.delimiter() == Delimiter::Bracket).then_some(())?;
        let (name, list) = name_and_list(attribute.stream())?;
        let parts = list.split(|token| is_punct(token, ',')).filter(|part| !part.is_empty());
        let mut parts = parts.map(|part| quote!(#(#part)*));
        let predicate = parts.next().filter(|_| name == "cfg" || name == "cfg_attr")?;
        Some(Self { opening, predicate, attributes: (name == "cfg_attr").then(|| parts.collect()) })
    }

    fn is(&self, text: &str) -> bool {
        spelling(&self.predicate) == text
    }
}

/// The parts of `name(list)`, which may have come as a `$meta`.
fn name_and_list(meta: TokenStream) -> Option<(Ident, Vec<TokenTree>)> {
    match &Vec::from_iter(meta)[..] {
        [TokenTree::Group(fragment)] => name_and_list(fragment.stream()),
        [TokenTree::Ident(name), TokenTree::Group(list)] => {
            Some((name.clone(), Vec::from_iter(list.stream())))
        }
        _ => None,
    }
}

/// The same tokens can print with other spaces once syn has had them.
fn spelling(predicate: &TokenStream) -> String {
    predicate.to_string().replace(char::is_whitespace, "")
}

fn find_predicate(item: TokenStream, test: &dyn Fn(&TokenStream) -> bool) -> Option<TokenStream> {
    // A `#[cfg]` on the item itself has been decided already.
    item.into_iter().find_map(|token| {
        let TokenTree::Group(group) = token else { return None };
        let tokens = Vec::from_iter(group.stream());
        let conditions = (0..tokens.len()).filter_map(|at| Condition::leading(&tokens[at..]));
        let here = conditions.map(|condition| condition.predicate).find(test);
        here.or_else(|| find_predicate(tokens.into_iter().collect(), test))
    })
}

/// `tokens` with each condition on `text` replaced by what it adds. A `cfg` that fails is left.
fn decided(tokens: TokenStream, text: &str, holds: bool) -> TokenStream {
    let (tokens, mut kept) = (Vec::from_iter(tokens), TokenStream::new());
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        let condition = Condition::leading(rest).filter(|condition| condition.is(text));
        if let Some(Condition { opening, attributes, .. }) = condition
            && (holds || attributes.is_some())
        {
            let added = attributes.into_iter().flatten().filter(|_| holds);
            kept.extend(added.map(|attribute| quote!(#(#opening)* [#attribute])));
            rest = &rest[opening.len() + 1..];
            continue;
        } else if let TokenTree::Group(group) = first {
            regrouped(group, decided(group.stream(), text, holds)).to_tokens(&mut kept);
        } else {
            first.to_tokens(&mut kept);
        }
        rest = others;
    }
    kept
}

/// Removes whatever a `#[cfg]` with this predicate applies to.
struct Prune<'a>(&'a str);

impl Prune<'_> {
    fn keeps(&self, node: &impl ToTokens) -> bool {
        let tokens = Vec::from_iter(node.to_token_stream());
        let attributes = tokens.chunks(2).take_while(|pair| is_punct(&pair[0], '#'));
        !attributes
            .filter_map(Condition::leading)
            .any(|it| it.attributes.is_none() && it.is(self.0))
    }

    fn list<T: ToTokens>(&self, list: &mut Vec<T>) {
        list.retain(|node| self.keeps(node));
    }

    fn punctuated<T: ToTokens, P>(&self, list: &mut Punctuated<T, P>) {
        *list = std::mem::take(list).into_pairs().filter(|pair| self.keeps(pair.value())).collect();
    }
}

macro_rules! prune {
    ($($visit:ident($node:ident): $how:ident $field:ident;)*) => {
        impl VisitMut for Prune<'_> {$(
            fn $visit(&mut self, node: &mut syn::$node) {
                self.$how(&mut node.$field);
                visit_mut::$visit(self, node);
            }
        )*}
    };
}

prune! {
    visit_block_mut(Block): list stmts;
    visit_expr_match_mut(ExprMatch): list arms;
    visit_item_impl_mut(ItemImpl): list items;
    visit_item_trait_mut(ItemTrait): list items;
    visit_item_enum_mut(ItemEnum): punctuated variants;
    visit_fields_named_mut(FieldsNamed): punctuated named;
    visit_fields_unnamed_mut(FieldsUnnamed): punctuated unnamed;
    visit_signature_mut(Signature): punctuated inputs;
    visit_expr_array_mut(ExprArray): punctuated elems;
    visit_expr_tuple_mut(ExprTuple): punctuated elems;
    visit_expr_call_mut(ExprCall): punctuated args;
    visit_expr_method_call_mut(ExprMethodCall): punctuated args;
    visit_expr_closure_mut(ExprClosure): punctuated inputs;
    visit_expr_struct_mut(ExprStruct): punctuated fields;
    visit_pat_struct_mut(PatStruct): punctuated fields;
}
