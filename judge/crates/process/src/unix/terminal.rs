//! The user's terminal, taken over for a view that fills it and reads single keys.

use std::ffi::{OsString, c_int};
use std::io::{self, ErrorKind, IsTerminal};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

use super::signals::{dispose, handle, interrupted, resumptions};
use super::system::own_executable;
use crate::screen::{Screen, TerminalMode, Typed, USUAL_SIZE};

static CTRL_C: AtomicBool = AtomicBool::new(false);
static CTRL_Z: AtomicBool = AtomicBool::new(false);

/// Dropping it leaves the terminal as it was found.
pub struct Terminal {
    found: libc::termios,
    handlers: [(c_int, libc::sighandler_t); 2],
    wanted: TerminalMode,
    /// In `Lines` while the judge is stopped or in the background.
    screen: Screen,
    resumptions: u32,
}

impl Terminal {
    /// `None` unless all three streams are a terminal that can move its cursor, and the judge is in
    /// its foreground. Call `catch_interrupts` first.
    pub fn open() -> Option<Self> {
        extern "C" fn note(signal: c_int) {
            if signal == libc::SIGINT { &CTRL_C } else { &CTRL_Z }.store(true, SeqCst);
        }
        let is_capable = std::env::var_os("TERM").is_some_and(|it| !it.is_empty() && it != "dumb");
        if !(is_capable && io::stdout().is_terminal() && io::stderr().is_terminal()) {
            return None;
        }
        // SAFETY: all zeros is a valid `termios`, and the pointer outlives the call.
        let found = unsafe {
            let mut found = std::mem::zeroed();
            (is_in_foreground() && libc::tcgetattr(0, &mut found) == 0).then_some(found)?
        };
        let handlers = [libc::SIGINT, libc::SIGTSTP].map(|signal| (signal, handle(signal, note)));
        let (wanted, screen) = (TerminalMode::Lines, Screen::default());
        Some(Self { found, handlers, wanted, screen, resumptions: resumptions() })
    }

    /// What was typed and not yet read is dropped: it was not meant for what comes next.
    pub fn set_mode(&mut self, mode: TerminalMode) -> io::Result<()> {
        self.wanted = mode;
        self.settle()
    }

    /// Does not wait. Call it often, since it also carries out Ctrl-Z.
    pub fn typed(&mut self) -> io::Result<Option<Typed>> {
        self.settle()?;
        if CTRL_C.swap(false, SeqCst) {
            return Ok(Some(Typed::Interrupt));
        }
        let (stdin, mut bytes) = (io::stdin(), [0; 256]);
        let is_ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&Timespec::default()));
        if self.screen.mode() == TerminalMode::Lines || is_ready != Ok(1) {
            return Ok(None);
        }
        match rustix::io::read(&stdin, &mut bytes)? {
            0 => Err(ErrorKind::UnexpectedEof.into()),
            length => Ok(Some(Typed::Bytes(bytes[..length].to_vec()))),
        }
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

    /// Runs another judge on the terminal, to its end. Ctrl-C stops only that one.
    pub fn run_judge(&mut self, arguments: &[OsString]) -> io::Result<()> {
        self.set_mode(TerminalMode::Lines)?;
        let mut child = Command::new(own_executable()?).arg0("judge").args(arguments).spawn()?;
        let mut is_told = false;
        while child.try_wait()?.is_none() {
            if interrupted() && !std::mem::replace(&mut is_told, true) {
                _ = kill_process(Pid::from_child(&child), Signal::TERM);
            }
            // There is nothing to restore, so nothing to fail.
            _ = self.settle();
            std::thread::sleep(Duration::from_millis(20));
        }
        CTRL_C.store(false, SeqCst);
        Ok(())
    }

    /// Stops if Ctrl-Z was pressed, and takes the wanted mode whenever the terminal is ours.
    fn settle(&mut self) -> io::Result<()> {
        if CTRL_Z.swap(false, SeqCst) {
            self.switch(TerminalMode::Lines)?;
            let ours = dispose(libc::SIGTSTP, libc::SIG_DFL);
            // SAFETY: `raise` takes no pointer.
            unsafe { libc::raise(libc::SIGTSTP) };
            dispose(libc::SIGTSTP, ours);
        }
        // After a stop that cannot be caught, the shell has put its own settings back.
        if std::mem::replace(&mut self.resumptions, resumptions()) != self.resumptions {
            self.switch(TerminalMode::Lines)?;
        }
        if is_in_foreground() { self.switch(self.wanted) } else { Ok(()) }
    }

    fn switch(&mut self, mode: TerminalMode) -> io::Result<()> {
        if self.screen.mode() == mode {
            return Ok(());
        }
        let mut settings = self.found;
        if mode != TerminalMode::Lines {
            settings.c_lflag &= !(libc::ICANON | libc::ECHO);
            (settings.c_cc[libc::VMIN], settings.c_cc[libc::VTIME]) = (1, 0);
            // Ctrl-\ would end the judge with no chance to restore anything.
            settings.c_cc[libc::VQUIT] = libc::_POSIX_VDISABLE;
        }
        // SAFETY: the pointer outlives the call.
        while is_in_foreground() && unsafe { libc::tcsetattr(0, libc::TCSAFLUSH, &settings) } != 0 {
            let cause = io::Error::last_os_error();
            if cause.kind() != ErrorKind::Interrupted {
                return Err(cause);
            }
        }
        self.screen.switch(mode)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.switch(TerminalMode::Lines);
        self.handlers.iter().for_each(|&(signal, handler)| _ = dispose(signal, handler));
    }
}

fn is_in_foreground() -> bool {
    // SAFETY: neither call takes a pointer.
    unsafe { libc::tcgetpgrp(0) == libc::getpgrp() }
}

fn size() -> (usize, usize) {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request fills in a `winsize`, which outlives the call.
    unsafe { libc::ioctl(1, libc::TIOCGWINSZ, &mut size) };
    match (size.ws_col, size.ws_row) {
        (0, _) | (_, 0) => USUAL_SIZE,
        (columns, rows) => (columns.into(), rows.into()),
    }
}
