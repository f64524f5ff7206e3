//! What a phrase is routed by, and where it went.

/// What a pick may go by.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum RouteBy {
    /// What the MCP server shows and searches
    Served,
    /// Names and descriptions, which an installed skill routes on
    Descriptions,
}

/// Where a phrase was routed.
#[derive(Clone)]
pub(super) enum Pick {
    Skill(&'static str),
    Nothing,
    /// The judge's reply was of no use, for this reason.
    Unusable(String),
}
