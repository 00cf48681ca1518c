//! The judge on a pseudo-terminal, with a user who reads and types.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub struct Terminal {
    pub child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    /// A dumb terminal, which gets no progress bar.
    pub fn start(mut command: Command) -> Self {
        command.env("TERM", "dumb");
        Self::attach(command)
    }

    /// One that can move its cursor, and on which Ctrl-C and Ctrl-Z send their signals.
    pub fn full(mut command: Command) -> Self {
        let control = || {
            // SAFETY: neither call takes a pointer.
            match unsafe { libc::setsid() >= 0 && libc::ioctl(0, libc::TIOCSCTTY as _, 0) == 0 } {
                true => Ok(()),
                false => Err(std::io::Error::last_os_error()),
            }
        };
        // SAFETY: `control` makes only system calls, and allocates nothing.
        unsafe { command.env("TERM", "xterm").pre_exec(control) };
        Self::attach(command)
    }

    pub fn resize(&mut self, ws_col: u16, ws_row: u16) -> &mut Self {
        let size = libc::winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: this request reads a `winsize`, which outlives the call.
        assert_eq!(unsafe { libc::ioctl(self.keyboard.as_raw_fd(), libc::TIOCSWINSZ, &size) }, 0);
        self
    }

    /// Whether it echoes, and hands over whole lines, as at the start.
    pub fn reads_lines(&self) -> bool {
        // SAFETY: all zeros is a valid `termios`, and the pointer outlives the call.
        let settings = unsafe {
            let mut settings: libc::termios = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.keyboard.as_raw_fd(), &mut settings), 0);
            settings
        };
        settings.c_lflag & (libc::ECHO | libc::ICANON) == libc::ECHO | libc::ICANON
    }

    fn attach(mut command: Command) -> Self {
        let (keyboard, end) = open();
        let end = || end.try_clone().unwrap();
        // Under `CI` it would get colours.
        command.env("NO_COLOR", "1").stdin(end()).stdout(end()).stderr(end());
        let child = command.spawn().unwrap();

        let (sender, screen) = mpsc::channel();
        let mut display = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { child, keyboard, screen, unread: Vec::new() }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        self.read_to(text);
        self
    }

    /// What appears from the last such call up to `text`. The deadline only ends a failing test.
    #[track_caller]
    pub fn read_to(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = memchr::memmem::find(&self.unread, text.as_bytes()) {
                let read: Vec<u8> = self.unread.drain(..at + text.len()).collect();
                return String::from_utf8_lossy(&read).replace("\r\n", "\n");
            }
            match self.screen.recv_timeout(Duration::from_secs(120)) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(_) => panic!("no {text:?} in\n{}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    pub fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The user's end and the program's.
fn open() -> (File, File) {
    let (mut user, mut program) = (0, 0);
    // SAFETY: the two pointers outlive the call, the others may be null, and after a success
    // nothing else owns the descriptors.
    let ends = unsafe {
        assert_eq!(libc::openpty(&mut user, &mut program, null_mut(), null_mut(), null_mut()), 0);
        [File::from_raw_fd(user), File::from_raw_fd(program)]
    };
    // Unlike these, their copies are closed in other tests' children.
    ends.map(|end| end.try_clone().unwrap()).into()
}
