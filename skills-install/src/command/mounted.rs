//! Keeps our flags apart from the global flags of the program that mounts them.

use clap::builder::Str;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, FromArgMatches, Subcommand};

/// The flags of a program that count for us too, each with the hidden argument that holds its id.
const SHARED: [(&str, &str); 3] =
    [("dry-run", "outer-dry-run"), ("force", "outer-force"), ("global", "outer-global")];

/// Subcommands whose flags win over global ones of the same name.
#[derive(Clone, Debug)]
pub(super) struct Mounted<A> {
    pub action: A,
    /// Those of the shared flags that the program was given.
    pub inherited: Vec<&'static str>,
}

fn inherited(matches: &ArgMatches) -> Vec<&'static str> {
    let is_set = |flag: &str, holder: &str| {
        let matches = matches.subcommand()?.1;
        let id = matches.try_get_one::<String>(holder).ok()??;
        Some(match matches.try_get_one::<bool>(id) {
            Ok(value) => value == Some(&true),
            // Whatever kind of dry run was asked for, nothing may be written.
            Err(_) => {
                flag == "dry-run" && matches.value_source(id) == Some(ValueSource::CommandLine)
            }
        })
    };
    SHARED
        .into_iter()
        .filter(|(flag, holder)| is_set(flag, holder) == Some(true))
        .map(|(flag, _)| flag)
        .collect()
}

impl<A: FromArgMatches> FromArgMatches for Mounted<A> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { action: A::from_arg_matches(matches)?, inherited: inherited(matches) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.inherited.extend(inherited(matches));
        self.action.update_from_arg_matches(matches)
    }
}

impl<A: Subcommand> Subcommand for Mounted<A> {
    fn augment_subcommands(command: Command) -> Command {
        mount(command, A::augment_subcommands)
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        mount(command, A::augment_subcommands_for_update)
    }

    fn has_subcommand(name: &str) -> bool {
        A::has_subcommand(name)
    }
}

fn mount(command: Command, augment: fn(Command) -> Command) -> Command {
    let actions = augment(Command::new("skills"));
    // clap hands the global flags down before it calls what was deferred.
    command
        .subcommands(actions.get_subcommands().map(|action| action.clone().defer(hide_namesakes)))
}

/// clap panics on two flags of one name. After the action ours is meant, and before it the program's.
fn hide_namesakes(action: Command) -> Command {
    let own = action.get_arguments().filter(|arg| !arg.is_global_set());
    let ours: Vec<String> = own.filter_map(|arg| arg.get_long().map(str::to_owned)).collect();
    let is_ours = |name: &str| ours.iter().any(|own| own == name);
    let mut spare =
        ["outer-1", "outer-2", "outer-3", "outer-4", "outer-5", "outer-6", "outer-7", "outer-8"]
            .into_iter();
    let holder = |(flag, holder): (&str, &'static str)| {
        let theirs = action
            .get_arguments()
            .find(|arg| arg.is_global_set() && arg.get_long() == Some(flag))?;
        Some(
            Arg::new(holder)
                .long(holder)
                .hide(true)
                .default_value(Str::from(theirs.get_id().clone())),
        )
    };
    let holders: Vec<_> = SHARED.into_iter().filter_map(holder).collect();
    action.args(holders).mut_args(|mut arg| {
        if arg.is_global_set() && arg.get_all_aliases().into_iter().flatten().any(is_ours) {
            arg = arg.alias(None);
        }
        if arg.is_global_set() && arg.get_long().is_some_and(is_ours) {
            // Without any name it would become a positional argument.
            arg = arg.long(spare.next()).hide(true);
        }
        arg
    })
}
