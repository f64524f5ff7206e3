//! All that we know of each host. docs/hosts.md is generated from this table.

use super::facts::{FIRST_LINE, Folders, Host, LARGE_RESULT, Limit, Listing, Mcp, Prompts, Shown};
use crate::Limits;

const UNKNOWN: Host =
    Host { id: "", aliases: &[], title: "", mcp: None, folders: None, listing: None, limits: &[] };

/// A host of which only the folders are known.
const fn unmeasured(id: &'static str, title: &'static str, folders: Folders) -> Host {
    Host { id, title, folders: Some(folders), ..UNKNOWN }
}

const fn bytes(bytes: usize) -> Limits {
    Limits { bytes, ..Limits::NONE }
}

/// Every host.
pub const HOSTS: &[Host] = &[
    Host {
        id: "claude-code",
        aliases: &["claude"],
        title: "Claude Code",
        mcp: Some(Mcp {
            version: "2.1.358",
            client: "claude-code",
            description: Shown::IfAsked(LONGEST_TOOL_DESCRIPTION),
            instructions: Shown::UpTo(4096),
            result: Limits { units: LARGE_RESULT, ..Limits::NONE },
            prompts: Prompts::AsSent,
        }),
        folders: Some(Folders::new(".claude", ".claude").moved_by("CLAUDE_CONFIG_DIR", "")),
        listing: Some(Listing::FirstFit { columns: 23_683, longest: 1536 }),
        // It counts 25,000 tokens, which are about this many bytes of English.
        limits: &[
            Limit::SkipsName("synced"),
            Limit::ReplacesNumberedArguments,
            Limit::FileRead(bytes(100_000)),
        ],
    },
    Host {
        id: "codex",
        aliases: &[],
        title: "Codex",
        mcp: Some(Mcp {
            version: "0.177.3",
            client: "codex-mcp-client",
            description: Shown::Never,
            instructions: Shown::FirstLine(FIRST_LINE),
            result: Limits { json_bytes: 40_000, ..Limits::NONE },
            prompts: Prompts::AsSent,
        }),
        folders: Some(
            Folders::new(".agents", ".agents")
                .found_by(".codex")
                .found_through("CODEX_HOME", "")
                .which_it_reads(),
        ),
        listing: Some(Listing::NamesOnly { tokens: 5390, markup: 25 }),
        limits: &[
            Limit::ListsManualSkills(Some("agents/openai.yaml")),
            Limit::LoadsInnerSkills,
            Limit::InvokedInPortablePlugin(8000),
            Limit::EntryRead(bytes(40_000)),
            Limit::FileRead(bytes(40_000)),
        ],
    },
    Host {
        id: "gemini-cli",
        aliases: &["gemini"],
        title: "Gemini CLI",
        mcp: Some(Mcp {
            version: "0.72.0",
            client: "gemini-cli-mcp-client",
            description: Shown::Whole,
            instructions: Shown::Whole,
            result: Limits { bytes: 65_536, units: 40_000, ..Limits::NONE },
            prompts: Prompts::NeedsRequiredArgument,
        }),
        folders: Some(Folders::new(".agents", ".gemini").moved_by("GEMINI_CLI_HOME", ".gemini")),
        listing: Some(Listing::Whole),
        limits: &[
            Limit::ListsManualSkills(None),
            Limit::EntryRead(bytes(65_536)),
            Limit::FileRead(Limits { lines: 2000, ..bytes(65_536) }),
            Limit::LineRead(2000),
        ],
    },
    Host {
        id: "copilot-cli",
        aliases: &["github-copilot", "copilot"],
        title: "Copilot CLI",
        mcp: Some(Mcp {
            version: "1.0.102",
            client: "copilot-cli",
            description: Shown::Whole,
            instructions: Shown::Never,
            result: Limits { bytes: 20_000, ..Limits::NONE },
            prompts: Prompts::AsSent,
        }),
        folders: Some(Folders::new(".agents", ".copilot").moved_by("COPILOT_HOME", "")),
        listing: Some(Listing::UntilFull { units: 15_000, markup: 91, names: 5000 }),
        limits: &[Limit::FileRead(bytes(20_480))],
    },
    Host {
        id: "opencode",
        aliases: &[],
        title: "OpenCode",
        mcp: Some(Mcp {
            version: "1.19.5",
            client: "opencode",
            description: Shown::Whole,
            instructions: Shown::Whole,
            result: Limits { bytes: 51_200, lines: 2000, ..Limits::NONE },
            prompts: Prompts::Template,
        }),
        folders: Some(
            Folders::new(".agents", ".config/opencode").moved_by("XDG_CONFIG_HOME", "opencode"),
        ),
        listing: Some(Listing::Whole),
        limits: &[
            Limit::ListsManualSkills(None),
            Limit::EntryRead(Limits { lines: 2000, ..bytes(51_200) }),
            Limit::FileRead(Limits { lines: 2000, ..bytes(51_200) }),
            Limit::LineRead(2000),
        ],
    },
    unmeasured("cursor", "Cursor", Folders::new(".agents", ".cursor")),
    unmeasured("windsurf", "Windsurf", Folders::new(".windsurf", ".codeium/windsurf")),
    unmeasured(
        "amp",
        "Amp",
        Folders::new(".agents", ".config/agents")
            .moved_by("XDG_CONFIG_HOME", "agents")
            .found_by(".config/amp")
            .found_through("XDG_CONFIG_HOME", "amp"),
    ),
    unmeasured("antigravity", "Antigravity", Folders::new(".agents", ".gemini/antigravity")),
    unmeasured("augment", "Augment", Folders::new(".augment", ".augment")),
    unmeasured("cline", "Cline", Folders::new(".agents", ".agents").found_by(".cline")),
    unmeasured("continue", "Continue", Folders::new(".continue", ".continue")),
    unmeasured("crush", "Crush", Folders::new(".crush", ".config/crush")),
    unmeasured("droid", "Droid", Folders::new(".agents", ".factory")),
    unmeasured(
        "goose",
        "Goose",
        Folders::new(".goose", ".config/goose").moved_by("XDG_CONFIG_HOME", "goose"),
    ),
    unmeasured("junie", "Junie", Folders::new(".junie", ".junie")),
    unmeasured("kilo", "Kilo Code", Folders::new(".agents", ".kilo")),
    unmeasured("kiro-cli", "Kiro CLI", Folders::new(".kiro", ".kiro")),
    unmeasured("openhands", "OpenHands", Folders::new(".openhands", ".openhands")),
    unmeasured(
        "pi",
        "Pi",
        Folders::new(".agents", ".agents")
            .found_by(".pi/agent")
            .found_through("PI_CODING_AGENT_DIR", "")
            .which_it_reads(),
    ),
    unmeasured("qwen-code", "Qwen Code", Folders::new(".qwen", ".qwen")),
    unmeasured("roo", "Roo Code", Folders::new(".roo", ".roo")),
    unmeasured("trae", "Trae", Folders::new(".trae", ".trae")),
    unmeasured("warp", "Warp", Folders::new(".agents", ".agents").found_by(".warp")),
    unmeasured(
        "zed",
        "Zed",
        Folders::new(".agents", ".agents")
            .found_by(".config/zed")
            .found_through("XDG_CONFIG_HOME", "zed"),
    ),
    Host {
        id: "claude-upload",
        title: "claude.ai and the Claude Skills API",
        limits: &[
            Limit::ReservedWord("claude"),
            Limit::ReservedWord("anthropic"),
            Limit::SpecifiedKeysOnly,
            Limit::NoTags,
            Limit::OneEntry,
            Limit::Files(200),
            Limit::SkillBytes(30_000_000),
        ],
        ..UNKNOWN
    },
    Host {
        id: "openai-upload",
        title: "the OpenAI Skills API",
        limits: &[
            Limit::OneEntry,
            Limit::Files(500),
            Limit::SkillBytes(50_000_000),
            Limit::FileBytes(25_000_000),
        ],
        ..UNKNOWN
    },
    Host {
        id: "chatgpt-import",
        title: "ChatGPT's import over MCP",
        limits: &[
            Limit::Skills(5),
            Limit::Files(100),
            Limit::SkillBytes(5 << 20),
            Limit::EntryBytes(256 << 10),
            Limit::FileBytes(1 << 20),
        ],
        ..UNKNOWN
    },
];

impl Mcp {
    /// The host whose `clientInfo.name` this is.
    pub fn of_client(name: &str) -> Option<&'static Self> {
        HOSTS.iter().filter_map(|host| host.mcp.as_ref()).find(|mcp| mcp.client == name)
    }
}

/// The longest tool description that every host which shows one shows whole.
pub const LONGEST_TOOL_DESCRIPTION: usize = 4096;
