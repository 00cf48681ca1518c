//! Puts text on the clipboard, through whichever tool the desktop has.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};

/// For macOS, Wayland, X11 and WSL. One that finds no display fails, and the next is tried.
const TOOLS: [(&str, &[&str]); 5] = [
    ("pbcopy", &[]),
    ("wl-copy", &["--type", "text/plain"]),
    ("xclip", &["-selection", "clipboard"]),
    ("xsel", &["--clipboard", "--input"]),
    ("clip.exe", &[]),
];
const TIMEOUT: Duration = Duration::from_secs(10);

pub enum Copied {
    Yes,
    /// Not every terminal obeys, and none says whether it did.
    AskedTerminal,
    No,
}

pub fn copy(text: &str) -> Copied {
    if TOOLS.iter().any(|(tool, arguments)| run(tool, arguments, text).is_some()) {
        return Copied::Yes;
    }
    // OSC 52, which also reaches the user's own machine from an SSH session.
    let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
    match can_ask_terminal() && io::stderr().write_all(request.as_bytes()).is_ok() {
        true => Copied::AskedTerminal,
        false => Copied::No,
    }
}

pub enum Way {
    Tool(&'static str),
    Terminal,
}

/// How [`copy`] would go about it. To try would overwrite what the user has copied.
pub fn way() -> Option<Way> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = |tool: &&str| match *tool {
        "wl-copy" => is_set("WAYLAND_DISPLAY"),
        "xclip" | "xsel" => is_set("DISPLAY"),
        _ => true,
    };
    let mut tools = TOOLS.iter().map(|(tool, _)| *tool).filter(has_display);
    let tool = tools.find(|tool| judge_process::locate(tool).is_some());
    tool.map(Way::Tool).or(can_ask_terminal().then_some(Way::Terminal))
}

fn can_ask_terminal() -> bool {
    io::stderr().is_terminal() && std::env::var("TERM").is_ok_and(|it| it != "dumb")
}

/// Not through a launcher, which would kill the child that these tools leave to hold the text.
fn run(tool: &str, arguments: &[&str], text: &str) -> Option<()> {
    let bytes: Vec<u8> = match tool {
        // It would read UTF-8 in the console's code page.
        "clip.exe" if !text.is_ascii() => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into(),
    };
    let mut command = Command::new(judge_process::locate(tool)?);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let mut stdin = child.stdin.take()?;
    // If this fails, the tool gets an empty input, which is no copy.
    let writer = thread::Builder::new().spawn(move || stdin.write_all(&bytes));
    let deadline = Instant::now() + TIMEOUT;
    while Instant::now() < deadline && !judge_process::interrupted() {
        if let Some(status) = child.try_wait().ok()? {
            return (status.success() && writer.is_ok()).then_some(());
        }
        thread::sleep(Duration::from_millis(5));
    }
    _ = child.kill();
    _ = child.wait();
    None
}
