//! The hosts, and what each does with skills.

mod facts;
mod table;

pub use self::facts::{
    FIRST_LINE, Folders, Host, LARGE_RESULT, Limit, Listing, Mcp, Prompts, Shown,
};
pub use self::table::{HOSTS, LONGEST_TOOL_DESCRIPTION};
