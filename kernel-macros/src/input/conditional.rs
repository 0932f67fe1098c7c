//! Has rustc decide each `#[cfg]` inside an item, which an attribute macro cannot.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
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
    let pruned = pruned.into_token_stream();
    if find_predicate(pruned.clone(), &|left| spelling(left) == text).is_some() {
        let message =
            "`#[cfg]` is not supported here in GPU code: put it on the whole statement or item";
        let error = syn::Error::new_spanned(predicate, message).into_compile_error();
        return Some(quote!(#error #item));
    }
    let kept = without(item.clone(), &text);
    Some(quote! {
        #[cfg(#predicate)] #attribute #kept
        #[cfg(not(#predicate))] #attribute #pruned
    })
}

/// The predicate, if `tokens` start with a `#[cfg(…)]`.
fn leading_predicate(tokens: &[TokenTree]) -> Option<TokenStream> {
    let [TokenTree::Punct(hash), TokenTree::Group(attribute), ..] = tokens else { return None };
    if hash.as_char() != '#' || attribute.delimiter() != Delimiter::Bracket {
        return None;
    }
    match &Vec::from_iter(attribute.stream())[..] {
        [TokenTree::Ident(name), TokenTree::Group(predicate)] if name == "cfg" => {
            Some(predicate.stream())
        }
        _ => None,
    }
}

fn is_condition(tokens: &[TokenTree], text: &str) -> bool {
    leading_predicate(tokens).is_some_and(|predicate| spelling(&predicate) == text)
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
        let here = (0..tokens.len()).find_map(|at| leading_predicate(&tokens[at..]).filter(test));
        here.or_else(|| find_predicate(tokens.into_iter().collect(), test))
    })
}

/// `tokens` with every `#[cfg(text)]` taken out, and what each applied to left in.
fn without(tokens: TokenStream, text: &str) -> TokenStream {
    let (tokens, mut kept) = (Vec::from_iter(tokens), TokenStream::new());
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        if is_condition(rest, text) {
            rest = &rest[2..];
            continue;
        } else if let TokenTree::Group(group) = first {
            let mut inner = Group::new(group.delimiter(), without(group.stream(), text));
            inner.set_span(group.span());
            inner.to_tokens(&mut kept);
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
        let is_attribute = |pair: &&[TokenTree]| matches!(&pair[0], TokenTree::Punct(hash) if hash.as_char() == '#');
        !tokens.chunks(2).take_while(is_attribute).any(|pair| is_condition(pair, self.0))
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
