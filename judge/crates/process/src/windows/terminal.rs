//! The user's console, taken over for a view that fills it and reads single keys.

use std::ffi::OsString;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::Command;
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Console::{
    CONSOLE_SCREEN_BUFFER_INFO, ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT, ENABLE_PROCESSED_OUTPUT,
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, FlushConsoleInputBuffer, GetConsoleMode,
    GetConsoleScreenBufferInfo, GetNumberOfConsoleInputEvents, INPUT_RECORD, KEY_EVENT,
    KEY_EVENT_RECORD, ReadConsoleInputW, SetConsoleMode,
};

use super::events::check;
use super::interrupts::{Diversion, interrupted};
use crate::screen::{Screen, TerminalMode, Typed, USUAL_SIZE};

/// Dropping it leaves the console as it was found.
pub struct Terminal {
    /// The modes of input and output.
    found: [u32; 2],
    ctrl_c: Diversion,
    screen: Screen,
}

impl Terminal {
    /// `None` unless all three streams are a console that takes escape sequences, as those of
    /// Windows 10 do. Call `catch_interrupts` first.
    pub fn open() -> Option<Self> {
        let found = [mode(input())?, mode(output())?];
        mode(io::stderr().as_raw_handle())?;
        set_mode(output(), found[1] | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING)
            .ok()?;
        Some(Self { found, ctrl_c: Diversion::new(), screen: Screen::default() })
    }

    /// What was typed and not yet read is dropped: it was not meant for what comes next.
    pub fn set_mode(&mut self, mode: TerminalMode) -> io::Result<()> {
        if self.screen.mode() == mode {
            return Ok(());
        }
        let off =
            if mode == TerminalMode::Lines { 0 } else { ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT };
        set_mode(input(), self.found[0] & !off)?;
        // SAFETY: the call takes no pointer.
        unsafe { FlushConsoleInputBuffer(input()) };
        self.screen.switch(mode)
    }

    /// Does not wait.
    pub fn typed(&mut self) -> io::Result<Option<Typed>> {
        if self.ctrl_c.take() {
            return Ok(Some(Typed::Interrupt));
        }
        let (mut records, mut count) = ([INPUT_RECORD::default(); 64], 0);
        // SAFETY: the pointer outlives the call.
        check(unsafe { GetNumberOfConsoleInputEvents(input(), &mut count) })?;
        if self.screen.mode() == TerminalMode::Lines || count == 0 {
            return Ok(None);
        }
        // SAFETY: there is room for 64 records, and the pointers outlive the call.
        check(unsafe { ReadConsoleInputW(input(), records.as_mut_ptr(), 64, &mut count) })?;
        let keys = records[..count as usize].iter().filter(|it| it.EventType == KEY_EVENT as u16);
        // SAFETY: the type says that this is the field in use.
        let text = String::from_iter(keys.map(|it| sequence(unsafe { it.Event.KeyEvent })));
        Ok((!text.is_empty()).then(|| Typed::Bytes(text.into())))
    }

    /// Draws the rows that `rows` makes for a width and a height, if the view `has_changed`, or if
    /// the screen has been lost or resized.
    pub fn draw(
        &mut self,
        has_changed: bool,
        rows: impl FnOnce(usize, usize) -> Vec<String>,
    ) -> io::Result<()> {
        self.screen.draw(size(), has_changed, rows)
    }

    /// Runs another judge on the console, to its end. Ctrl-C stops only that one.
    pub fn run_judge(&mut self, arguments: &[OsString]) -> io::Result<()> {
        self.set_mode(TerminalMode::Lines)?;
        let mut child = Command::new(std::env::current_exe()?).args(arguments).spawn()?;
        // Whatever interrupts us comes from the console, and so reaches that judge too.
        while child.try_wait()?.is_none() && !interrupted() {
            std::thread::sleep(Duration::from_millis(20));
        }
        child.wait()?;
        self.ctrl_c.take();
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.set_mode(TerminalMode::Lines);
        // Colours may have come to rely on escape sequences meanwhile.
        _ = set_mode(output(), self.found[1] | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

/// What a terminal on Unix sends for the key.
fn sequence(key: KEY_EVENT_RECORD) -> String {
    // SAFETY: the record was read by the wide call.
    let unit = unsafe { key.uChar.UnicodeChar };
    let sequence = match key.wVirtualKeyCode {
        _ if key.bKeyDown == 0 => "",
        _ if unit != 0 => return String::from_utf16_lossy(&[unit]),
        // Page Up, Page Down, and the arrows left, up, right and down.
        0x21 => "\x1b[5~",
        0x22 => "\x1b[6~",
        0x25 => "\x1b[D",
        0x26 => "\x1b[A",
        0x27 => "\x1b[C",
        0x28 => "\x1b[B",
        _ => "",
    };
    sequence.to_owned()
}

fn input() -> HANDLE {
    io::stdin().as_raw_handle()
}

fn output() -> HANDLE {
    io::stdout().as_raw_handle()
}

fn mode(stream: HANDLE) -> Option<u32> {
    let mut mode = 0;
    // SAFETY: the pointer outlives the call, which fails on any handle but a console's.
    check(unsafe { GetConsoleMode(stream, &mut mode) }).ok().map(|()| mode)
}

fn set_mode(stream: HANDLE, mode: u32) -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    check(unsafe { SetConsoleMode(stream, mode) })
}

fn size() -> (usize, usize) {
    let mut about = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the pointer outlives the call.
    unsafe { GetConsoleScreenBufferInfo(output(), &mut about) };
    let window = about.srWindow;
    match (window.Right - window.Left, window.Bottom - window.Top) {
        (columns @ 1.., rows @ 1..) => (columns as usize + 1, rows as usize + 1),
        _ => USUAL_SIZE,
    }
}
