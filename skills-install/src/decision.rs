//! Whether to replace what stands at a skill's place. It touches no file.

/// How the folder stands to the skill that is offered.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Standing {
    Absent,
    /// We installed it, and it has the offered files.
    Current,
    /// It has the offered files, and no record.
    Copy,
    /// Replacing it loses nobody's work.
    Outdated,
    /// An earlier release of this program wrote it, without a record.
    EarlierInstall,
    /// It is edited, or somebody else's, for this reason.
    Protected(String),
    /// A tree has its source here.
    Source {
        is_identical: bool,
    },
}

/// What is there has a later version than what is offered.
#[derive(Clone, Debug)]
pub(crate) struct Newer {
    pub installed: String,
    /// Only a version that the tree sets itself stops a downgrade, and not its crate's.
    pub offered: Option<String>,
    /// Another program installed it too.
    pub is_shared: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Decision {
    Install,
    Adopt,
    Keep,
    /// It stays, and gets no record.
    LeaveAlone,
    Update,
    /// Update it, and keep the old files.
    TakeOver,
    Refuse(String),
}

pub(crate) fn decide(standing: Standing, newer: Option<&Newer>, force: bool) -> Decision {
    let downgrade = newer.and_then(|Newer { installed, offered, .. }| {
        Some(format!("version {installed} is installed, and this is {}", offered.as_ref()?))
    });
    match (standing, downgrade) {
        (Standing::Absent, _) => Decision::Install,
        (Standing::Current, _) => Decision::Keep,
        (Standing::Copy, _) => Decision::Adopt,
        (Standing::Source { is_identical: true }, _) => Decision::LeaveAlone,
        (Standing::Source { .. }, _) => Decision::Refuse(
            "it is the source of a tree's skill, which not even force replaces".into(),
        ),
        _ if !force && newer.is_some_and(|newer| newer.is_shared) => Decision::Keep,
        (Standing::Protected(why), _) | (_, Some(why)) if !force => Decision::Refuse(why),
        (Standing::EarlierInstall, _) => Decision::TakeOver,
        (Standing::Outdated | Standing::Protected(_), _) => Decision::Update,
    }
}

#[test]
fn each_standing_has_its_decision_without_force_and_with_it() {
    use Decision::*;
    let newer = |offered: Option<&str>, is_shared| {
        Some(Newer { installed: "2".into(), offered: offered.map(Into::into), is_shared })
    };
    let edited = || Standing::Protected("edited".into());
    let downgrade = || Refuse("version 2 is installed, and this is 1".into());
    for (standing, newer, plain, forced) in [
        (Standing::Absent, None, Install, Install),
        (Standing::Copy, None, Adopt, Adopt),
        (Standing::Current, newer(Some("1"), false), Keep, Keep),
        (Standing::Outdated, None, Update, Update),
        (Standing::Outdated, newer(None, false), Update, Update),
        (Standing::Outdated, newer(Some("1"), false), downgrade(), Update),
        (Standing::Outdated, newer(Some("1"), true), Keep, Update),
        (Standing::EarlierInstall, None, TakeOver, TakeOver),
        (Standing::EarlierInstall, newer(Some("1"), false), downgrade(), TakeOver),
        (edited(), None, Refuse("edited".into()), Update),
        (edited(), newer(Some("1"), false), Refuse("edited".into()), Update),
        (edited(), newer(None, true), Keep, Update),
        (Standing::Source { is_identical: true }, None, LeaveAlone, LeaveAlone),
    ] {
        assert_eq!(decide(standing.clone(), newer.as_ref(), false), plain, "{standing:?}");
        assert_eq!(decide(standing.clone(), newer.as_ref(), true), forced, "{standing:?}");
    }
    assert!(matches!(decide(Standing::Source { is_identical: false }, None, true), Refuse(_)));
}
