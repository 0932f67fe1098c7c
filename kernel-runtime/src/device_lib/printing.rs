//! What the standard macros become in marked code, for the CPU.

macro_rules! define {
    ($d:tt $($name:ident as $exported:ident: $outlet:ident, $end:literal;)*) => {$(
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $exported {
            () => {
                $d crate::__private::printing::$name!("")
            };
            ($d($d arguments:tt)*) => {
                $d crate::__private::printing::print_from_kernel(
                    $d crate::__private::printing::Outlet::$outlet,
                    ::core::format_args!($d($d arguments)*),
                    $end,
                )
            };
        }
        pub use $exported as $name;
    )*};
}

define! { $
    print as __kernel_print: Stdout, "";
    println as __kernel_println: Stdout, "\n";
    eprint as __kernel_eprint: Stderr, "";
    eprintln as __kernel_eprintln: Stderr, "\n";
}
