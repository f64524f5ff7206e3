//! The public macros. Items in them have odd names because `macro_rules!` does not keep item names
//! apart from the caller's, and they panic in place so that rustc's error shows no frames of ours.

/// Compiles a tree of skills into a [`Catalog`](crate::Catalog).
///
/// ```
/// # use skills_runtime::*;
/// static SKILLS: Catalog = include_skills!("skills");
/// ```
///
/// Paths are relative to the calling crate's Cargo.toml. `$VAR` and `${VAR}` expand, and `$$` is a
/// dollar sign. Settings come from skills.toml at the tree's root, or from the file named as in
/// `include_skills!("vendor/skills", config = "vendor.toml")`. Any of them can also be an argument,
/// which wins over the file: `include_skills!("skills", summary_fallback = true)`.
///
/// Each error in the tree is a compile error, and its warnings are gathered into one compiler
/// warning. For Cargo to notice added files, build.rs needs one line a tree:
/// `println!("cargo::rerun-if-changed=skills");`.
#[macro_export]
macro_rules! include_skills {
    ($($arguments:tt)*) => {
        $crate::__private::include_skills!([$crate] $($arguments)*)
    };
}

/// Compiles one skill, wherever its file lies, into a [`Catalog`](crate::Catalog).
///
/// ```
/// # use skills_runtime::*;
/// static SKILLS: Catalog = include_skill!(
///     "skills/acme-deploy/SKILL.md",
///     files = ["references/rollback.md"],
///     stamp = "metadata.version",
/// );
/// ```
///
/// The skill's name comes from its frontmatter. Only that file ships, as SKILL.md, with the files and
/// folders beside it that `files` names. Only a folder needs its line in build.rs. The other
/// arguments are those of [`include_skills!`].
#[macro_export]
macro_rules! include_skill {
    ($($arguments:tt)*) => {
        $crate::__private::include_skill!([$crate] $($arguments)*)
    };
}

/// Joins catalogs into one at compile time.
///
/// ```
/// # use skills_runtime::*;
/// # static SKILLS: Catalog = include_skills!("skills");
/// # mod some_library {
/// #     pub static SKILLS: super::Catalog = super::include_skills!("../skills");
/// # }
/// static ALL: Catalog = merge_catalogs!(SKILLS, some_library::SKILLS);
/// # fn main() {}
/// ```
///
/// The first catalog gives the name, intro, routing and budgets. Every catalog keeps its URIs and
/// adds its instructions. A tree that several of them have is kept once. Any other name that two of them have, or an overrun budget, fails the build.
/// Under `routing = "auto"` the description steps down from lines to names, and then to a count.
///
/// To leave skills out, write a catalog as `(some_library::SKILLS, except = ["a-name"])`. They stay out of
/// later merges too. Leaving out a skill that a kept one links to fails the build.
#[macro_export]
macro_rules! merge_catalogs {
    (@inputs [$($input:expr),*] ($catalog:expr, except = [$($name:expr),* $(,)?] $(,)?) $(, $($rest:tt)*)?) => {
        $crate::merge_catalogs!(@inputs [$($input,)* $crate::__private::Input { catalog: $catalog, except: &[$($name),*] }] $($($rest)*)?)
    };
    (@inputs [$($input:expr),*] $catalog:expr $(, $($rest:tt)*)?) => {
        $crate::merge_catalogs!(@inputs [$($input,)* $crate::__private::Input { catalog: $catalog, except: &[] }] $($($rest)*)?)
    };
    (@inputs [$($input:expr),+]) => {{
        const __SKILLS_ALL: &[$crate::__private::Input] = &[$($input),+];
        #[allow(long_running_const_eval)]
        const __SKILLS_TREES: [&$crate::__private::Tree<'static>; $crate::__private::tree_count(__SKILLS_ALL)] =
            $crate::__private::trees(__SKILLS_ALL);
        #[allow(long_running_const_eval)]
        const __SKILLS_SORTED: [$crate::__private::Slot; $crate::__private::skill_count(&__SKILLS_TREES)] =
        $crate::__private::Slot::sorted(&__SKILLS_TREES);
        #[allow(long_running_const_eval)]
        const __SKILLS_KEPT: ::core::primitive::usize = $crate::__private::kept_count(__SKILLS_ALL, &__SKILLS_TREES, &__SKILLS_SORTED);
        #[allow(long_running_const_eval)]
        const __SKILLS_ORDER: [$crate::__private::Slot; __SKILLS_KEPT] = $crate::__private::kept(__SKILLS_ALL, &__SKILLS_TREES, &__SKILLS_SORTED);
        #[allow(long_running_const_eval)]
        const __SKILLS_ENTRIES: [$crate::__private::Entry<'static>; $crate::__private::entry_count(&__SKILLS_TREES, &__SKILLS_ORDER)] =
            $crate::__private::entries(&__SKILLS_TREES, &__SKILLS_ORDER);
        #[allow(long_running_const_eval)]
        const __SKILLS_MERGE: $crate::__private::Merge =
            match $crate::__private::Merge::new(__SKILLS_ALL, &__SKILLS_TREES, &__SKILLS_ORDER, &__SKILLS_ENTRIES, &mut [0; $crate::__private::MESSAGE_BYTES]) {
                ::core::result::Result::Ok(merge) => merge,
                ::core::result::Result::Err(message) => ::core::panic!("{}", message),
            };
        #[allow(long_running_const_eval)]
        static __SKILLS_TEXT: [::core::primitive::u8; __SKILLS_MERGE.text_bytes()] = __SKILLS_MERGE.text();
        static __SKILLS_PARTS: $crate::__private::Parts = __SKILLS_MERGE.finish(&__SKILLS_TEXT, ::core::option_env!("CARGO_PKG_NAME"));
        __SKILLS_PARTS.catalog()
    }};
(@inputs $($wrong:tt)*) => {
    ::core::compile_error!("expected catalogs, each as `CATALOG` or as `(CATALOG, except = [\"name\"])`")
};
($($inputs:tt)*) => {
    $crate::merge_catalogs!(@inputs [] $($inputs)*)
};
}

/// Resolves a skill's name or `name/path` to its [`File`](crate::File) at compile time.
///
/// ```
/// # use skills_runtime::*;
/// # static SKILLS: Catalog = include_skills!("skills");
/// const ROLLBACK: File = skill!(SKILLS, "acme-deploy/references/rollback.md");
/// ```
///
/// A name gives the skill's SKILL.md. Anything that the catalog lacks fails the build.
#[macro_export]
macro_rules! skill {
    ($catalog:expr, $path:expr $(,)?) => {{
        const __SKILLS_FILE: $crate::File = match $crate::Catalog::file(&$catalog, $path) {
            ::core::option::Option::Some(file) => file,
            ::core::option::Option::None => ::core::panic!(
                "{}",
                $crate::__private::unknown_citation(
                    &$catalog,
                    $path,
                    &mut [0; $crate::__private::MESSAGE_BYTES]
                )
            ),
        };
        __SKILLS_FILE
    }};
}

/// Gives back a text of your own server, and fails the build if it is over the catalog's budget.
///
/// ```
/// # use skills_runtime::*;
/// # static SKILLS: Catalog = include_skills!("skills");
/// const DEPLOY: &str = within_budget!(SKILLS, description = "Deploys a service.");
/// const INSTRUCTIONS: &str = within_budget!(SKILLS, instructions = "Prefer dry runs.");
/// ```
///
/// A description has the budget to itself. Instructions share theirs with the catalog's own.
#[macro_export]
macro_rules! within_budget {
    ($catalog:expr, description = $text:expr $(,)?) => {
        $crate::within_budget!(@check $catalog, $text, Description, DescriptionBytes)
    };
    ($catalog:expr, instructions = $text:expr $(,)?) => {
        $crate::within_budget!(@check $catalog, $text, Instructions)
    };
    (@check $catalog:expr, $text:expr, $($budget:ident),+) => {{
        const __SKILLS_TEXT: &::core::primitive::str = {
            $(if let ::core::option::Option::Some(message) = $crate::__private::host_overrun(
                &$catalog, $crate::__private::Budget::$budget, $text, &mut [0; $crate::__private::MESSAGE_BYTES],
            ) {
                ::core::panic!("{}", message)
            })+
            $text
        };
        __SKILLS_TEXT
    }};
}

/// Panics unless an embedded catalog equals its tree as it is on disk now. Needs the feature `disk`.
///
/// ```
/// # use skills_runtime::*;
/// # static SKILLS: Catalog = include_skills!("skills");
/// // In a test:
/// assert_fresh!(SKILLS, "skills");
/// ```
///
/// It takes the catalog, then the arguments that [`include_skills!`] or [`include_skill!`] was given.
/// It catches what stable Cargo cannot see: a bare `chmod`, and a file added to a tree that build.rs does not name.
#[cfg(feature = "disk")]
#[macro_export]
macro_rules! assert_fresh {
    ($catalog:expr, $($arguments:tt)+) => {
        $crate::__private::assert_fresh(
            &$catalog,
            ::core::env!("CARGO_MANIFEST_DIR"),
            $crate::__private::quote_arguments!([$crate] $($arguments)+),
        )
    };
}

/// Panics unless `cargo package` would publish every file of an embedded catalog, and its settings.
/// Needs the feature `disk`.
///
/// ```no_run
/// # use skills_runtime::*;
/// # static SKILLS: Catalog = include_skills!("skills");
/// // In a test:
/// assert_packaged!(SKILLS, "skills");
/// ```
///
/// It takes the arguments of [`assert_fresh!`], and names each missing file. Uncommitted changes do not
/// matter, and inside a packaged crate it passes.
#[cfg(feature = "disk")]
#[macro_export]
macro_rules! assert_packaged {
    ($catalog:expr, $($arguments:tt)+) => {
        $crate::__private::assert_packaged(
            &$catalog,
            (::core::env!("CARGO_PKG_NAME"), ::core::env!("CARGO_MANIFEST_DIR")),
            $crate::__private::quote_arguments!([$crate] $($arguments)+),
        )
    };
}
