//! The real binary and the public libraries, as users meet them.
// Helpers that only the tests for Unix use.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

// These and `monorepo` move the cache and data folders, which no variable does on Windows.
#[cfg(unix)]
mod acting;
mod activity;
mod auto;
mod bundled;
mod catalog_pages;
mod check;
mod client;
#[cfg(unix)]
mod crossing;
mod diff;
mod drift;
mod drop_in;
mod footer;
mod gate;
mod gitignore;
mod groups;
mod guarded;
mod hosts;
mod http;
mod index;
mod init;
mod install;
mod lookup;
#[cfg(unix)]
mod monorepo;
mod pack;
mod pages;
mod past;
mod released;
mod routing;
mod scaffold;
mod stdio;
mod structure;
mod support;
mod together;
mod upgrades;
mod watch;
mod which_tree;
mod wrapper;
