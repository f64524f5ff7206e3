//! Any text splits at fence lines or not at all, and what lies between parses without a panic.
#![no_main]

use skills_compiler::__private::{identity, split_at_fences};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(parts) = split_at_fences(text) {
        assert_eq!(text[..parts.yaml.start].trim_start_matches('\u{feff}').trim_end(), "---");
        assert_eq!(text[parts.yaml.end..parts.body].trim_end(), "---");
    }
    identity(text);
    identity(&format!("---\n{text}\n---\n"));
});
