//! On Windows a program's stack is a field of its header, which the linker fills in with 1 or 2 MiB.
//! Each linker has another flag for it, so the judge ends the linking by setting the field itself.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use judge_model::Bytes;

use super::files::patiently;

/// Only the pages that are touched take memory.
const STACK: Bytes = Bytes::mib(1024);
/// A 32-bit program has 2 GiB of addresses, and each of its threads takes this much of them.
const NARROW_STACK: Bytes = Bytes::mib(256);

/// The most stack that a program gets.
pub fn stack_ceiling() -> Option<Bytes> {
    Some(STACK)
}

/// Gives an executable that was just linked a deep stack. Any other file is left as it is.
pub fn reserve_stack(executable: &Path) -> io::Result<()> {
    let mut file = patiently(|| File::options().read(true).write(true).open(executable))?;
    let mut start = Vec::new();
    (&file).take(1 << 12).read_to_end(&mut start)?;
    let Some((at, field)) = change(&start) else { return Ok(()) };
    file.seek(SeekFrom::Start(at as u64))?;
    file.write_all(&field)
}

/// Where `SizeOfStackReserve` is in a file that begins with `start`, and its new bytes.
fn change(start: &[u8]) -> Option<(usize, Vec<u8>)> {
    let number = |at: usize, size: usize| {
        let bytes = start.get(at..)?.get(..size)?;
        Some(bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    };
    let header = number(0x3c, 4)? as usize;
    if !start.starts_with(b"MZ") || !start.get(header..)?.starts_with(b"PE\0\0") {
        return None;
    }
    let optional_header = header + 24;
    let (size, stack) = match number(optional_header, 2)? {
        0x10b => (4, NARROW_STACK),
        0x20b => (8, STACK),
        _ => return None,
    };
    let at = optional_header + 72;
    (number(at, size)? < stack.0).then(|| (at, stack.0.to_le_bytes()[..size].to_vec()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_executable_with_a_smaller_stack_is_changed() {
        let mut own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        let (at, field) = change(&own).unwrap();
        assert!((0..at + field.len()).all(|cut| change(&own[..cut]).is_none()));
        own[at..][..field.len()].copy_from_slice(&field);
        assert_eq!(change(&own), None);
        assert_eq!(change(&b"MZ, but no program".repeat(100)), None);
    }
}
