//! What users see from rustc and Cargo.

mod downstream;

#[test]
fn bad_trees_and_citations_do_not_compile() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("fail/*.rs");
    cases.pass("pass/*.rs");
}
