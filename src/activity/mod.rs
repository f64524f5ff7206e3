//! The activity log: what agents read, missed and searched for.

mod line;
mod recorder;
mod report;
mod tally;

pub(crate) use self::recorder::Recorder;
pub(crate) use self::report::Report;
pub(crate) use self::tally::Tally;
