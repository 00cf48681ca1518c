//! A program that crashes on Windows exits with the code of the exception, which stands for a signal.

use crate::run::Ending;

pub const SEGFAULT: i32 = 0xC000_0005_u32 as i32;

/// Any other code, such as the -1 that `main` may return, is the program's own choice.
pub fn ending(code: i32) -> Ending {
    let is_exception = code as u32 >> 24 == 0xC0 || words(code).is_some();
    if is_exception { Ending::Signalled(code) } else { Ending::Exited(code) }
}

pub fn describe_signal(code: i32) -> String {
    match words(code) {
        Some((name, cause)) => format!("{name} (0x{code:08X}: {cause})"),
        None => format!("exception 0x{code:08X}"),
    }
}

fn words(code: i32) -> Option<(&'static str, &'static str)> {
    Some(match code as u32 {
        0xC000_0005 => ("an access violation", "an invalid memory access"),
        0xC000_00FD => ("a stack overflow", "the recursion is endless, or too deep"),
        0xC000_0094 => ("an arithmetic error", "an integer division by zero"),
        0xC000_0095 => ("an arithmetic error", "an integer overflow, as in INT_MIN / -1"),
        0xC000_008D..=0xC000_0093 => ("an arithmetic error", "a floating-point trap"),
        0xC000_001D | 0xC000_0096 => ("an illegal instruction", "often a missing return value"),
        0x8000_0003 => ("a breakpoint", "often undefined behaviour that the compiler saw"),
        0x8000_0001 | 0x8000_0002 | 0xC000_0006 => ("a memory fault", "an invalid memory access"),
        0xC000_0409 | 0x4000_0015 => {
            ("an abort", "a failed assertion, an uncaught exception or an overrun, say")
        }
        0xC000_0374 => ("heap corruption", "often a write past the end of an array"),
        0xC000_0017 | 0xC000_012D => ("a lack of memory", "the system would commit no more"),
        // Those of Visual C++, GCC and .NET.
        0xE06D_7363 | 0x2047_4343 | 0xE043_4352 => ("an exception", "nothing caught it"),
        0xC000_0135 => ("a missing DLL", "put the compiler's folder on PATH, or link statically"),
        0xC000_0139 | 0xC000_007B | 0xC000_0142 => {
            ("a DLL that does not fit", "PATH may lead to that of another compiler")
        }
        0xC000_013A => ("an interrupt", "Ctrl-C or Ctrl-Break"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_code_of_an_exception_is_a_crash() {
        for code in [0, 3, 101, 256, -1, -1000] {
            assert_eq!(ending(code), Ending::Exited(code));
        }
        assert!(ending(SEGFAULT).is_segfault());
        let said = |code: u32| ending(code as i32).to_string();
        assert!(said(0xC000_00FD).starts_with("died of a stack overflow (0xC00000FD: "));
        assert_eq!(said(0xC000_0420), "died of exception 0xC0000420");
    }
}
