//! One walk of syn's tree that calls a closure at each node.
//!
//! Each `impl VisitMut` compiles the whole of syn's walker again, in every user's clean build. So
//! only a walk that keeps track of where it is has its own.

use syn::visit_mut::{self, VisitMut};

enum Walk<'a> {
    TopDown(&'a mut dyn FnMut(Ast) -> bool),
    BottomUp(&'a mut dyn FnMut(Ast)),
}

impl Ast<'_> {
    /// Visits this node, and what is inside each node for which `enter` is true.
    pub fn top_down(self, enter: &mut dyn FnMut(Ast) -> bool) {
        self.walk(&mut Walk::TopDown(enter));
    }

    /// Visits every node, after what is inside it.
    pub fn bottom_up(self, leave: &mut dyn FnMut(Ast)) {
        self.walk(&mut Walk::BottomUp(leave));
    }
}

macro_rules! nodes {
    ($($node:ident $visit:ident,)*) => {
        /// The nodes that a walk can start from, and that it stops at.
        pub enum Ast<'a> {
            $($node(&'a mut syn::$node),)*
        }

        impl Ast<'_> {
            fn walk(self, walk: &mut Walk) {
                match self {
                    $(Self::$node(node) => walk.$visit(node),)*
                }
            }
        }

        impl VisitMut for Walk<'_> {$(
            fn $visit(&mut self, node: &mut syn::$node) {
                if let Self::TopDown(enter) = self && !enter(Ast::$node(node)) {
                    return;
                }
                visit_mut::$visit(self, node);
                if let Self::BottomUp(leave) = self {
                    leave(Ast::$node(node));
                }
            }
        )*}
    };
}

nodes! {
    Attribute visit_attribute_mut,
    Block visit_block_mut,
    Constraint visit_constraint_mut,
    Expr visit_expr_mut,
    FieldPat visit_field_pat_mut,
    FieldValue visit_field_value_mut,
    FnArg visit_fn_arg_mut,
    GenericArgument visit_generic_argument_mut,
    Generics visit_generics_mut,
    Item visit_item_mut,
    Lifetime visit_lifetime_mut,
    Macro visit_macro_mut,
    Pat visit_pat_mut,
    PredicateType visit_predicate_type_mut,
    Signature visit_signature_mut,
    Stmt visit_stmt_mut,
    TraitBound visit_trait_bound_mut,
    TraitItemType visit_trait_item_type_mut,
    Type visit_type_mut,
    TypeParam visit_type_param_mut,
}
