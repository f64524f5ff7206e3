//! The error of `estimated_tokens` against real tokenizers.

use std::path::Path;

use skills_compiler::__private::estimate_tokens;

/// Over the Markdown files of 1 kB or more in each folder of `$BENCH_TEXTS`, or else our own skills and docs.
pub fn error() {
    let own = ["skills", "docs"].map(|folder| Path::new(crate::WORKSPACE).join(folder)).to_vec();
    for folder in
        std::env::var_os("BENCH_TEXTS").map_or(own, |paths| std::env::split_paths(&paths).collect())
    {
        let files = walkdir::WalkDir::new(&folder)
            .into_iter()
            .flatten()
            .filter(|file| file.path().extension().is_some_and(|ending| ending == "md"));
        let texts: Vec<_> = files
            .map(|file| std::fs::read_to_string(file.path()).unwrap())
            .filter(|text| text.len() >= 1000)
            .collect();
        for (name, tokenizer) in [
            ("o200k_base", tiktoken_rs::o200k_base_singleton()),
            ("cl100k_base", tiktoken_rs::cl100k_base_singleton()),
        ] {
            let error = |text: &String| {
                (estimate_tokens(text) as f64 / tokenizer.encode_ordinary(text).len() as f64 - 1.0)
                    * 100.0
            };
            let mut errors: Vec<_> = texts.iter().map(error).collect();
            errors.sort_by(f64::total_cmp);
            let [least, median, most] =
                [0, errors.len() / 2, errors.len() - 1].map(|index| errors[index]);
            println!(
                "{}, {} files, {name}: median {median:+.0}%, from {least:+.0}% to {most:+.0}%",
                folder.display(),
                errors.len()
            );
        }
    }
}
