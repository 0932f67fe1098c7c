//! Each program in the folders beside this file must fail with the errors in its `.stderr` file.
//! After changing a message, run with `TRYBUILD=overwrite` and read the diff.

#[test]
fn mistakes_are_reported_at_the_users_own_token() {
    trybuild::TestCases::new().compile_fail("tests/*/*.rs");
}
