//! What a `Terminal` is on every system: its modes, and the escape sequences that draw on it.

use std::io::{self, Write};

/// To the alternate screen and back. There the cursor is hidden, and long rows do not wrap.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Columns and rows, for a terminal that does not tell.
pub const USUAL_SIZE: (usize, usize) = (80, 24);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TerminalMode {
    /// As the shell left it.
    #[default]
    Lines,
    /// Keys arrive at once, with no echo.
    Keys,
    /// As `Keys`, on a screen of our own.
    Screen,
}

pub enum Typed {
    Bytes(Vec<u8>),
    /// Ctrl-C. While a `Terminal` exists, that cancels nothing by itself.
    Interrupt,
}

#[derive(Default)]
pub struct Screen {
    mode: TerminalMode,
    /// The size at which it was last drawn, if that is still on it.
    drawn: Option<(usize, usize)>,
}

impl Screen {
    pub fn mode(&self) -> TerminalMode {
        self.mode
    }

    /// To a mode other than the one that it is in.
    pub fn switch(&mut self, mode: TerminalMode) -> io::Result<()> {
        self.drawn = None;
        match (std::mem::replace(&mut self.mode, mode), mode) {
            (TerminalMode::Screen, _) => send(LEAVE),
            (_, TerminalMode::Screen) => send(ENTER),
            _ => Ok(()),
        }
    }

    pub fn draw(
        &mut self,
        size: (usize, usize),
        has_changed: bool,
        rows: impl FnOnce(usize, usize) -> Vec<String>,
    ) -> io::Result<()> {
        if self.mode != TerminalMode::Screen || (self.drawn == Some(size) && !has_changed) {
            return Ok(());
        }
        self.drawn = Some(size);
        let placed = |(row, number)| format!("\x1b[{number};1H\x1b[2K{row}");
        send(&rows(size.0, size.1).iter().zip(1..).map(placed).collect::<String>())
    }
}

fn send(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
}
