//! The real binary and the public libraries, as users meet them.
// Helpers that only the tests for Unix use.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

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
#[cfg(unix)]
mod diff;
mod drift;
#[cfg(unix)]
mod drop_in;
mod footer;
#[cfg(unix)]
mod gate;
#[cfg(unix)]
mod gitignore;
mod groups;
mod guarded;
mod hosts;
#[cfg(unix)]
mod http;
mod index;
#[cfg(unix)]
mod init;
mod install;
mod lookup;
#[cfg(unix)]
mod monorepo;
mod pack;
mod pages;
#[cfg(unix)]
mod past;
mod released;
mod routing;
mod scaffold;
mod stdio;
mod structure;
mod support;
mod together;
#[cfg(unix)]
mod upgrades;
mod watch;
mod which_tree;
mod wrapper;
