//! The real binary and the public libraries, as users meet them.
#![cfg(unix)]

mod acting;
mod activity;
mod auto;
mod bundled;
mod catalog_pages;
mod check;
mod client;
mod crossing;
mod diff;
mod drift;
mod drop_in;
mod footer;
mod gitignore;
mod groups;
mod hosts;
mod http;
mod index;
mod init;
mod install;
mod lookup;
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
