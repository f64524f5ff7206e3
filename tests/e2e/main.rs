//! The real binary and the public libraries, as users meet them.
#![cfg(unix)]

mod bundled;
mod check;
mod client;
mod hosts;
mod http;
mod install;
mod lookup;
mod monorepo;
mod pack;
mod pages;
mod released;
mod routing;
mod scaffold;
mod stdio;
mod support;
mod wrapper;
