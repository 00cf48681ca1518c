//! Writes tokens with one space between them.

#[derive(Default)]
pub struct Printer {
    pub bytes: Vec<u8>,
    /// Whether the line has a token.
    started: bool,
}

impl Printer {
    #[inline(always)]
    pub fn start_token(&mut self) {
        if self.started {
            self.bytes.push(b' ');
        }
        self.started = true;
    }

    pub fn word(&mut self, word: &[u8]) {
        if !word.is_empty() {
            self.start_token();
            self.bytes.extend_from_slice(word);
        }
    }

    pub fn number(&mut self, value: i128, decimals: u32) {
        if decimals > 0 || value.unsigned_abs() >> 64 != 0 {
            return self.word(shown(value, decimals).as_bytes());
        }
        let (mut text, mut start, mut rest) = ([b' '; 22], 22, value.unsigned_abs() as u64);
        loop {
            start -= 1;
            text[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
            if rest == 0 {
                break;
            }
        }
        if value < 0 {
            start -= 1;
            text[start] = b'-';
        }
        self.bytes.extend_from_slice(&text[start - self.started as usize..]);
        self.started = true;
    }

    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.started = false;
    }
}

/// `value` with its last `decimals` digits after a point.
pub fn shown(value: i128, decimals: u32) -> String {
    if decimals == 0 {
        return value.to_string();
    }
    let (sign, size, unit) = (if value < 0 { "-" } else { "" }, value.abs(), 10i128.pow(decimals));
    format!("{sign}{}.{:02$}", size / unit, size % unit, decimals as usize)
}
